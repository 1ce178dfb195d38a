/* SPDX-License-Identifier: MIT */

/*
 * When a program maps a buffer, the real transfer is its own copy between the
 * map and unmap calls. These functions make that time count as an upload or
 * readback, and not as the program's own code. They read the thread's total
 * time in the program's own code, so call workers_leave_program() first to
 * bring that up to date.
 */

#pragma once

#include "clock.h"
#include "thread_time.h"

/* If a program fills a mapped buffer at fewer bytes per microsecond than this,
 * assume that it is computing the data and not only copying it.
 */
#define COPYING_B_PER_US 100

struct mapped_copy {
   /* The size of the mapped range, or 0 if nothing is mapped. */
   uint64_t size_B;

   /* How much of the frame the program had spent in its own code when it mapped
    * the buffer.
    */
   uint64_t program_ns;
};

static inline struct mapped_copy
mapped_copy_begin(uint64_t size_B)
{
   return (struct mapped_copy){size_B,
                               thread_time_sums()->ns[SPOOL_IN_PROGRAM]};
}

/* Call this when the program unmaps a buffer. The time in the program's own
 * code since the map call is taken to be its copying. This subtracts that time
 * from SPOOL_IN_PROGRAM, and returns it so that the caller can add it to the
 * upload or readback. If the time is too long for a plain copy of the mapped
 * bytes, this changes no total and returns 0.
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
