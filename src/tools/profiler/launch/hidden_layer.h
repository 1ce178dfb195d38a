/* SPDX-License-Identifier: MIT */

/*
 * Explains why a process ran without the layer, and what to do about it. Each
 * function returns a message without a final full stop, which the caller frees,
 * or NULL if it found no cause.
 */

#pragma once

#include "missed_processes.h"

struct hiding_clues {
   const struct spool_session *session;
   const char *layers; /* the layers' folder */
   const char *spool;
};

/* Examines the program's file, which may be static, setuid, or 32-bit when
 * there are no 32-bit layers.
 */
char *hidden_layer_explain_file(const struct hiding_clues *clues,
                                const char *program);

/* Explains a process that was seen to use a GPU. This never returns NULL. */
char *hidden_layer_explain_process(const struct hiding_clues *clues,
                                   const struct missed_process *missed);

/* Examines the list of started programs. Use it when no process was seen to use
 * a GPU.
 */
char *hidden_layer_explain_starts(const struct hiding_clues *clues);
