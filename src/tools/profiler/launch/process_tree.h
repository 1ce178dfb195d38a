/* SPDX-License-Identifier: MIT */

/* The processes of the profiled program: our child and all that it starts, also
 * those that lose their parent.
 */

#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

struct process_tree {
   GHashTable *strangers; /* children that we had before */
   pid_t child;
   bool child_has_ended;
   int wait_status;
};

/* Before the child is forked. */
void process_tree_init(struct process_tree *tree);
void process_tree_clear(struct process_tree *tree);

/* Takes in those that have ended, without waiting. */
void process_tree_reap(struct process_tree *tree);

/* The name of one that is still alive, or NULL. The caller frees it. */
char *process_tree_survivor(const struct process_tree *tree);

/* Ends them all, with a moment to clean up for all but `parked`, which may be
 * 0.
 */
void process_tree_stop(struct process_tree *tree, pid_t parked);
