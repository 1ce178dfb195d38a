/* SPDX-License-Identifier: MIT */

/* The program's copy into mapped memory, or out of it, is part of a transfer.
 * Both functions need the thread's time to be charged up to now.
 */

#pragma once

#include "clock.h"
#include "thread_time.h"

/* A program that fills a mapping more slowly than this is also computing. */
#define COPYING_B_PER_US 100

struct mapped_copy {
   uint64_t size_B;     /* of the mapping; 0 if there is none */
   uint64_t program_ns; /* the frame's, when it was mapped */
};

static inline struct mapped_copy
mapped_copy_begin(uint64_t size_B)
{
   return (struct mapped_copy){size_B,
                               thread_time_sums()->ns[SPOOL_IN_PROGRAM]};
}

/* Takes the time of the copy out of the program's own, and returns it for the
 * caller to charge. Returns 0 if the program did more than copy.
 */
static inline uint64_t
mapped_copy_end(struct mapped_copy *copy)
{
   uint64_t *program_ns = &thread_time_sums()->ns[SPOOL_IN_PROGRAM];
   const uint64_t copy_ns = *program_ns - copy->program_ns;
   const bool has_copied =
      copy->size_B && *program_ns >= copy->program_ns &&
      copy_ns / NS_PER_US * COPYING_B_PER_US <= copy->size_B;
   copy->size_B = 0;
   if (!has_copied)
      return 0;
   *program_ns -= copy_ns;
   return copy_ns;
}
