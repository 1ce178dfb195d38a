/* SPDX-License-Identifier: MIT */

#pragma once

#include <stdint.h>
#include <unistd.h>

extern _Thread_local uint32_t thread_known_id;

/* Like gettid(), but makes a system call only the first time in each thread. */
static inline uint32_t
thread_id(void)
{
   if (!thread_known_id)
      thread_known_id = gettid();
   return thread_known_id;
}
