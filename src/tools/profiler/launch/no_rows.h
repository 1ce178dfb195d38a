/* SPDX-License-Identifier: MIT */

/* Explains a run that gave no rows, or gave none for one of its processes. */

#pragma once

#include "hidden_layer.h"

/* What crocus-perf observed during a run, in addition to what the layers
 * recorded in the session.
 */
struct run_clues {
   struct hiding_clues hiding;
   const char *program;
   const char *survivor; /* a process that outlived the program, or NULL */
   struct missed_process missed;
};

/* Sets the session's why_process_missed, and also its why_nothing, which is
 * shown only if the run turns out to have no rows.
 */
void no_rows_explain(struct spool_session *session,
                     const struct run_clues *clues);
