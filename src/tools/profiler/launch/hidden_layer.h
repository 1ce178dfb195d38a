/* SPDX-License-Identifier: MIT */

/*
 * Puts into words why a process ran without the layer, and what to do about it.
 * Each function returns sentences without a last full stop, which the caller
 * frees, or NULL if it has found no cause.
 */

#pragma once

#include "missed_processes.h"

struct hiding_clues {
   const struct spool_session *session;
   const char *layers; /* their folder */
   const char *spool;
};

/* From the program's file: it may be static, setuid or of the wrong width. */
char *hidden_layer_explain_file(const struct hiding_clues *clues,
                                const char *program);

/* For a process that was seen to use a GPU. This always gives a text. */
char *hidden_layer_explain_process(const struct hiding_clues *clues,
                                   const struct missed_process *missed);

/* From the programs that were started, none of which was seen to use a GPU. */
char *hidden_layer_explain_starts(const struct hiding_clues *clues);
