/* SPDX-License-Identifier: MIT */

/*
 * Watches for a process of the program that uses a GPU without our layer.
 *
 * That a process lacks the layer says little, because launchers start many
 * helpers with a cleared environment, and those never draw. So a thread of the
 * command looks at each such process through /proc, and reports only one that
 * has started a GPU driver. It reads the obstacles from that process too, while
 * the process's container still exists.
 */

#pragma once

#include "capture/spool.h"
#include "process_tree.h"

struct missed_process {
   char *path;         /* of its executable; NULL if no process was missed */
   uint32_t obstacles; /* enum obstacle; 0 if none was found */
   bool is_32_bit;
   bool is_in_flatpak;

   /* The APIs whose loader did not start our layer, although the process has
    * the preloaded layer. There is one bit for each enum layer_api.
    */
   uint32_t hidden_apis;

   /* The process lacks the preloaded layer, but an API's loader has started
    * another of our layers. So the process may have been measured after all.
    */
   bool has_other_layer;
};

struct process_watch;

/* Call this after forking the program. The session and its folder must outlive
 * the watch.
 */
struct process_watch *process_watch_start(const struct process_tree *tree,
                                          const struct spool_session *session,
                                          const char *folder);

/* Frees the watch. The caller frees the result's path. */
struct missed_process process_watch_finish(struct process_watch *watch);
