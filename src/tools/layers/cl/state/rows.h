/* SPDX-License-Identifier: MIT */

/* Writes a command's row, leaving out what an earlier row has said. */

#pragma once

#include "stream.h"

struct command {
   cl_event event; /* we hold one reference */
   const char *call;
   const char *name; /* the kernel's, or "" */
   bool uses_host_memory;
   bool has_false_times; /* its runtime is known to stamp it wrongly */
   struct opencl_command record;
   struct opencl_launch launch;
};

/* Needs the lock. False if the row is lost. */
bool row_open(const struct command *command, struct open_record *row);

/* In a forked child, whose stream has no earlier rows. */
void rows_forget(void);
