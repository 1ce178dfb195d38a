/* SPDX-License-Identifier: MIT */

/*
 * Writes a command's record (its "row") to the output file. To save space, the
 * call's name and the kernel's details are omitted if they repeat those of an
 * earlier row.
 */

#pragma once

#include "stream.h"

struct command {
   /* The command's event, from which the layer reads its timestamps. The layer
    * holds one reference to it.
    */
   cl_event event;
   const char *call;
   const char *name; /* the kernel's name, or "" */
   bool uses_host_memory;
   /* The runtime is known to give this command wrong timestamps, so they are
    * not read, and it is reported without times.
    */
   bool has_false_times;
   struct opencl_command record;
   struct opencl_launch launch;
};

/* Writes the command's record to the output file, and makes "row" point to it,
 * so that its times can be filled in later. Returns false if it could not be
 * written. The caller holds the layer's lock.
 */
bool row_open(const struct command *command, struct open_record *row);

/* Call this in the child after a fork(). A command's record omits the names
 * that an earlier record in the same file gave. The child writes a new file, so
 * this forgets which names have been written.
 */
void rows_forget(void);
