/* SPDX-License-Identifier: MIT */

/* Explains a run that gave no rows, or gave none for one of its processes. */

#pragma once

#include "hidden_layer.h"

/* What the command saw of a run, beside what the layers noted in the session.
 */
struct run_clues {
   struct hiding_clues hiding;
   const char *program;
   const char *survivor; /* a process that outlived the program, or NULL */
   struct missed_process missed;
};

/* Sets the session's why_nothing, in case the run gave no rows, and its
 * why_process_missed.
 */
void no_rows_explain(struct spool_session *session,
                     const struct run_clues *clues);
