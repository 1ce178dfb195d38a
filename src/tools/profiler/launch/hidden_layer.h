/* SPDX-License-Identifier: MIT */

/*
 * Explains why a process ran without the layer (the library that we preload to
 * measure it), and what to do about it. Each function returns a message without
 * a final full stop, which the caller frees, or NULL if it found no cause.
 */

#pragma once

#include "missed_processes.h"

struct hiding_clues {
   const struct spool_session *session;

   /* The folder of the layers' libraries. */
   const char *layers;

   const char *spool;
};

/* Checks whether our measuring library (the layer) can be preloaded into the
 * executable "program". It cannot if the executable is static, setuid or
 * setgid, or if it is 32-bit and we have no 32-bit layers. Returns a message
 * that gives the reason, for the caller to free, or NULL if none of these
 * applies.
 */
char *hidden_layer_explain_file(const struct hiding_clues *clues,
                                const char *program);

/* The process "missed" used a GPU without our measuring library (the layer).
 * Returns a message that tells the user why the library was not loaded. The
 * message is never NULL, and the caller frees it.
 */
char *hidden_layer_explain_process(const struct hiding_clues *clues,
                                   const struct missed_process *missed);

/* Use this when a run measured nothing, and no process was seen to use a GPU.
 * It looks among the programs that were started most recently during the run
 * for one that could not load our measuring library. Returns a message that
 * gives the reason, for the caller to free, or NULL if there is no such
 * program.
 */
char *hidden_layer_explain_starts(const struct hiding_clues *clues);
