/* SPDX-License-Identifier: MIT */

/* Infers what a blocked thread waits for from its system call. */

#pragma once

#include <sys/types.h>

#include "profiler/model/sample.h"

/* The content of /proc/PID/task/TID/syscall. */
struct system_call {
   /* The system call's number. It is negative if the thread is blocked outside
    * any system call, as in a page fault.
    */
   int64_t number;

   uint64_t arguments[6];
   uint64_t stack_pointer;
   uint64_t program_counter;
};

struct wait {
   enum wait_kind kind;

   /* For WAIT_LOCK the id of the lock's owner, and for WAIT_JOIN that of the
    * joined thread, in the process's own PID namespace. It is guessed from
    * glibc's private data, so trust it only if the process has such a thread.
    */
   pid_t other;
};

/* Parses the text of /proc/PID/task/TID/syscall. Returns false if it says that
 * the thread is running.
 */
bool system_call_parse(const char *text, struct system_call *call);

struct wait wait_of(pid_t thread, bool is_32_bit,
                    const struct system_call *call);
