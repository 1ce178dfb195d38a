/* SPDX-License-Identifier: MIT */

/*
 * Tracks the profiled program's processes: our child and all its descendants,
 * including those whose parent has exited.
 */

#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct process {
   pid_t id;
   pid_t parent;
   char name[32];
   unsigned thread_count;

   /* The address at which the process's stack starts. If this differs between
    * two readings, the process has called exec in between.
    */
   uint64_t stack_address;
};

struct process_tree {
   GHashTable *unrelated; /* IDs of processes that are not the program's */
   pid_t child;
   bool child_has_ended;
   int wait_status;
};

/* Call this before forking the program. It makes this process adopt the
 * program's orphans, and records any children that this process already has in
 * tree->unrelated, so that they are not mistaken for the program's.
 */
void process_tree_init(struct process_tree *tree);
void process_tree_clear(struct process_tree *tree);

/* Reaps the processes that have exited, without blocking. */
void process_tree_reap(struct process_tree *tree);

/* Returns the program's living processes, parents first, as an array of struct
 * process. "unrelated" is a set of the IDs of processes that are known not to
 * be the program's. The function skips those, and adds any further ones that it
 * finds, to speed up the next call.
 */
GArray *process_tree_list(GHashTable *unrelated);

/* Returns a copy of tree->unrelated, for another thread to use with
 * process_tree_list().
 */
GHashTable *process_tree_copy_unrelated(const struct process_tree *tree);

/* Returns the ID that a process gets from getpid(). That differs from "id" if
 * it has its own PID namespace, as in a Flatpak.
 */
pid_t process_inner_id(pid_t id);

/* Returns the name of one of the program's processes that is still alive, or
 * NULL. The caller frees it.
 */
char *process_tree_survivor(const struct process_tree *tree);

/* Ends all of the program's processes with SIGTERM, and after a second with
 * SIGKILL. With the option --stop, the library that we load into the program
 * may be blocking one process after its last measured frame, until it is
 * killed. That process gets SIGKILL at once. "waiting" is its ID as its own
 * getpid() returns it, or 0 if no process is blocked.
 */
void process_tree_stop(struct process_tree *tree, pid_t waiting);
