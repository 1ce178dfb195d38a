/* SPDX-License-Identifier: MIT */

/*
 * Watches for a process of the program that uses a GPU without our layer.
 *
 * That a process lacks the layer says little, because launchers start many
 * helpers with a cleared environment, and those never draw. So a thread of the
 * command looks at each such process through /proc, and reports only one that
 * has started a GPU driver. It also finds out at once what kept the layer out,
 * while the process's container still exists.
 */

#pragma once

#include "capture/spool.h"
#include "process_tree.h"

struct missed_process {
   /* The path of the process's executable, or NULL if no process was missed. */
   char *path;

   /* What kept the layer out, as bits of enum obstacle, or 0 if no cause was
    * found.
    */
   uint32_t obstacles;

   bool is_32_bit;
   bool is_in_flatpak;

   /* The APIs whose loader did not start our layer, although the process has
    * the preloaded layer. There is one bit for each enum layer_api.
    */
   uint32_t hidden_apis;

   /* The process lacks the preloaded layer, but an API's loader has started
    * another of our layers. It may have been measured after all, so it does not
    * make the profile incomplete.
    */
   bool has_other_layer;
};

struct process_watch;

/* Starts a thread that looks for processes that use a GPU without our layer.
 * Call this after forking the program. "session" and "folder", which holds the
 * session's file, must outlive the watch.
 */
struct process_watch *process_watch_start(const struct process_tree *tree,
                                          const struct spool_session *session,
                                          const char *folder);

/* Ends the thread and frees the watch. Returns a process that used a GPU
 * without our layer. The result's path is NULL if there was none. The caller
 * frees the path.
 */
struct missed_process process_watch_finish(struct process_watch *watch);
