/* SPDX-License-Identifier: MIT */

/* Explains why a run measured nothing, or nothing in one of its processes. */

#pragma once

#include "hidden_layer.h"

/* What crocus-perf observed during a run, in addition to what the layers
 * recorded in struct spool_session.
 */
struct run_clues {
   struct hiding_clues hiding;
   const char *program;

   /* The name of a process that outlived the program, or NULL. */
   const char *survivor;

   struct missed_process missed;
};

/* Call this after the program has ended, to write two messages for the user.
 * session->why_process_missed says why a process used a GPU without our
 * measuring library, or is empty if none did. session->why_nothing gives the
 * most likely reason for an empty profile, and is shown only if the run turns
 * out to have measured nothing.
 */
void no_rows_explain(struct spool_session *session,
                     const struct run_clues *clues);
