/* SPDX-License-Identifier: MIT */

/*
 * The commands that were enqueued and not yet seen to end. Each has its row
 * from the start, marked unfinished, so that a crash leaves it in the profile.
 * They are polled for their times, since a runtime need not call back for a
 * command that fails. Nothing here waits.
 */

#pragma once

#include "layers/cl/state/queues.h"
#include "layers/cl/state/rows.h"

/* A call in which the program waited for the device. */
struct wait {
   uint64_t start_ns;
   uint64_t duration_ns;
};

/* Writes the command's row, and takes over its event. False if that fails. */
bool pending_add(struct queue *queue, const struct command *command);

/* Fills in the rows of finished commands. wait is NULL, or has just ended. */
void pending_collect(const struct wait *wait);

/* The same, but only if a while has passed or many commands were added.
 * Returns how long it took.
 */
uint64_t pending_collect_if_due(uint64_t time_ns);

/* Whether the layer holds a reference to the event. */
bool pending_has_reference(cl_event event);

struct pending_state {
   size_t count;
   bool is_progressing;   /* one of them is submitted or running */
   bool uses_host_memory; /* one of them reads or writes the program's memory */
};

/* Collects what has finished, and looks at all that is left. */
struct pending_state pending_survey(void);

/* Sends the pending commands to their devices. */
void pending_flush(void);

/* In a forked child, with the lock held: the commands are the parent's. */
void pending_forget(void);
