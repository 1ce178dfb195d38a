/* SPDX-License-Identifier: MIT */

/*
 * Tracks the commands that have been enqueued but not yet seen to finish. A
 * command's record is written at once, with the status "unfinished", so that it
 * appears in the profile even after a crash. The times are filled in later. The
 * layer polls for them, because a runtime does not have to run an event
 * callback for a command that fails. No function here waits for the device.
 */

#pragma once

#include "layers/cl/state/queues.h"
#include "layers/cl/state/rows.h"

/* A call in which the program waited for the device. */
struct wait {
   uint64_t start_ns;
   uint64_t duration_ns;
};

/* Writes the record of a newly enqueued command, and keeps the command until it
 * is seen to finish. Takes over the reference to its event. Returns false if
 * the record could not be written; the caller then keeps the reference.
 */
bool pending_add(struct queue *queue, const struct command *command);

/* Reads the times of the commands that have finished, and stores them in their
 * records. If the program has just waited for the device, "wait" gives the
 * times of that wait, which are stored with one of those commands. Otherwise it
 * is NULL.
 */
void pending_collect(const struct wait *wait);

/* Reads and records the times of the commands that have finished, but only if
 * enough time has passed or enough commands were enqueued since that was last
 * done. "time_ns" is the current time. Returns the nanoseconds that it spent.
 */
uint64_t pending_collect_if_due(uint64_t time_ns);

/* Whether the layer holds a reference to the event, as it does until it has
 * read the command's times. That reference must be left out of the count that
 * the program sees.
 */
bool pending_has_reference(cl_event event);

struct pending_state {
   size_t count;
   /* At least one unfinished command is submitted or running. */
   bool is_progressing;

   /* At least one unfinished command reads or writes the program's memory. */
   bool uses_host_memory;
};

/* Records the times of the commands that have finished, and returns a summary
 * of the unfinished ones.
 */
struct pending_state pending_survey(void);

/* Calls clFlush() on each command queue in which the layer has not yet seen all
 * commands finish.
 */
void pending_flush(void);

/* Drops all pending commands in the child after a fork(), since they belong to
 * the parent. The caller holds the layer's lock.
 */
void pending_forget(void);
