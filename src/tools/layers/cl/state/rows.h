/* SPDX-License-Identifier: MIT */

/*
 * Writes a command's row to the spool. To save space, the call's name and the
 * kernel's details are omitted if they repeat those of an earlier row.
 */

#pragma once

#include "stream.h"

struct command {
   cl_event event; /* the layer has one reference to it */
   const char *call;
   const char *name; /* the kernel's name, or "" */
   bool uses_host_memory;
   bool has_false_times; /* the runtime is known to give it wrong timestamps */
   struct opencl_command record;
   struct opencl_launch launch;
};

/* Writes the row, and leaves it open so that its times can be filled in later.
 * Returns false if it could not be written. The caller holds the layer's lock.
 */
bool row_open(const struct command *command, struct open_record *row);

/* Call this in the child after a fork(). The child writes a new stream, so its
 * rows cannot refer to earlier ones.
 */
void rows_forget(void);
