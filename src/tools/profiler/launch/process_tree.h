/* SPDX-License-Identifier: MIT */

/* The processes of the profiled program: our child and all that it starts, also
 * those that lose their parent.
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
   uint64_t stack_address; /* it changes when the process calls exec */
};

struct process_tree {
   GHashTable *strangers; /* IDs of processes that are not the program's */
   pid_t child;
   bool child_has_ended;
   int wait_status;
};

/* Before the child is forked. */
void process_tree_init(struct process_tree *tree);
void process_tree_clear(struct process_tree *tree);

/* Takes in those that have ended, without waiting. */
void process_tree_reap(struct process_tree *tree);

/* Returns the program's living processes, parents first, as an array of struct
 * process. It brings `strangers` up to date, so that the next call need not
 * read those again.
 */
GArray *process_tree_list(GHashTable *strangers);

/* For a thread that lists the processes by itself. */
GHashTable *process_tree_copy_strangers(const struct process_tree *tree);

/* The ID by which a process knows itself. It differs from ours in a container
 * that has its own process IDs, as a Flatpak's has.
 */
pid_t process_inner_id(pid_t id);

/* The name of one that is still alive, or NULL. The caller frees it. */
char *process_tree_survivor(const struct process_tree *tree);

/* Ends them all. Each gets a moment to clean up, except the process that is
 * waiting in the layer to be killed. `parked` is that one's inner ID, or 0.
 */
void process_tree_stop(struct process_tree *tree, pid_t parked);
