/* SPDX-License-Identifier: MIT */

#pragma once

#include <stdint.h>
#include <unistd.h>

extern _Thread_local uint32_t thread_known_id;

/* As gettid(), but only a thread's first call enters the kernel. */
static inline uint32_t
thread_id(void)
{
   if (!thread_known_id)
      thread_known_id = gettid();
   return thread_known_id;
}
