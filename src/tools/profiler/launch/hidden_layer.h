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

/* Returns a message if the layer cannot be preloaded into this executable, and
 * otherwise NULL. That is so if it is static or setuid, or if it is 32-bit and
 * there are no 32-bit layers. The caller frees the message.
 */
char *hidden_layer_explain_file(const struct hiding_clues *clues,
                                const char *program);

/* Returns a message on why a process used a GPU without the layer. It is never
 * NULL, and the caller frees it.
 */
char *hidden_layer_explain_process(const struct hiding_clues *clues,
                                   const struct missed_process *missed);

/* Use this when a run measured nothing, and no process was seen to use a GPU.
 * It looks among the last programs that the run started for one that could not
 * load our layer. Returns a message on why, for the caller to free, or NULL if
 * there is none.
 */
char *hidden_layer_explain_starts(const struct hiding_clues *clues);
