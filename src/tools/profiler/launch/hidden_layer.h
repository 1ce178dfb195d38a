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

   /* The folder of the layers' libraries. */
   const char *layers;

   const char *spool;
};

/* Returns a message if the program's file keeps the layer out, and otherwise
 * NULL. The layer cannot be preloaded into a program that is static or setuid,
 * or that is 32-bit when there are no 32-bit layers. The caller frees the
 * message.
 */
char *hidden_layer_explain_file(const struct hiding_clues *clues,
                                const char *program);

/* Returns a message on why a process used a GPU without the layer. It is never
 * NULL, and the caller frees it.
 */
char *hidden_layer_explain_process(const struct hiding_clues *clues,
                                   const struct missed_process *missed);

/* Looks among the recently started programs for one that could not get the
 * layer. Returns a message for the caller to free, or NULL. Use it when no
 * process was seen to use a GPU.
 */
char *hidden_layer_explain_starts(const struct hiding_clues *clues);
