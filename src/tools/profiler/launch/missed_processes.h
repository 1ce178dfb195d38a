/* SPDX-License-Identifier: MIT */

/*
 * Watches for a process of the profiled program that uses a GPU without our
 * layer, the library that we preload to measure it.
 *
 * A process without the layer is usually harmless, because launchers start many
 * helpers with a cleared environment, and those never draw. So a thread of
 * crocus-perf inspects each such process through /proc, and reports it only if
 * it has started a GPU driver. The thread also finds out at once why the layer
 * was not loaded, while the process's container still exists.
 */

#pragma once

#include "capture/spool.h"
#include "process_tree.h"

struct missed_process {
   /* The path of the process's executable, or NULL if no process was missed. */
   char *path;

   /* Why our measuring library (the layer) was not loaded into the process, as
    * bits of enum obstacle, or 0 if no cause was found.
    */
   uint32_t obstacles;

   bool is_32_bit;
   bool is_in_flatpak;

   /* Some APIs are measured by a separate library of ours, which the API's own
    * loader must start. This mask has the bit 1 << api for each enum layer_api
    * whose loader did not do so, although the process does have the library
    * that we load through LD_PRELOAD.
    */
   uint32_t hidden_apis;

   /* True if the process lacks the library that we load through LD_PRELOAD, but
    * an API's loader has started another of our measuring libraries in it. The
    * process may then have been measured after all, so the profile is not
    * marked as incomplete.
    */
   bool has_other_layer;
};

struct process_watch;

/* Starts a thread that looks for processes that use a GPU without our layer.
 * Call this after forking the program. "session" is the memory that crocus-perf
 * shares with the layers, and "folder" is the temporary folder that has the
 * file behind that memory. Both must stay valid until process_watch_finish().
 */
struct process_watch *process_watch_start(const struct process_tree *tree,
                                          const struct spool_session *session,
                                          const char *folder);

/* Ends the thread and frees the watch. Returns a process that used a GPU
 * without our layer. The result's path is NULL if there was none. The caller
 * frees the path.
 */
struct missed_process process_watch_finish(struct process_watch *watch);
