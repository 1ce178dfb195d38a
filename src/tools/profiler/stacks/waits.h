/* SPDX-License-Identifier: MIT */

/* What a blocked thread waits for, by its system call and the arguments. */

#pragma once

#include <sys/types.h>

#include "profiler/model/sample.h"

/* The content of /proc/PID/task/TID/syscall. */
struct system_call {
   int64_t number; /* negative if the thread is blocked outside one */
   uint64_t arguments[6];
   uint64_t stack_pointer;
   uint64_t program_counter;
};

struct wait {
   enum wait_kind kind;

   /* For WAIT_LOCK and WAIT_JOIN, the other thread's id in the process's own
    * PID namespace. It comes from glibc's private data, so it counts only if
    * the process has such a thread.
    */
   pid_t other;
};

/* Returns false if the text says that the thread is running. */
bool system_call_parse(const char *text, struct system_call *call);

struct wait wait_of(pid_t thread, bool is_32_bit,
                    const struct system_call *call);
