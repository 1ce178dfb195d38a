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

   /* The start of the process's stack. A change shows that it has called exec.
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
 * program's orphans, and notes earlier children as not being the program's.
 */
void process_tree_init(struct process_tree *tree);
void process_tree_clear(struct process_tree *tree);

/* Reaps the processes that have exited, without blocking. */
void process_tree_reap(struct process_tree *tree);

/* Returns the program's living processes, parents first, as an array of struct
 * process. It adds the other processes to "unrelated", so that the next call
 * can skip them.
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
 * SIGKILL. With --stop, our layer may be holding one process until it is
 * killed, so that one gets SIGKILL at once. "waiting" is what getpid() returns
 * in that process, or 0 if there is none.
 */
void process_tree_stop(struct process_tree *tree, pid_t waiting);
