/* SPDX-License-Identifier: MIT */

/*
 * A macro for the hooks of transfers, maps and fills, which differ only in
 * their arguments.
 */

#pragma once

#include "enqueue.h"

#define UNPARENTHESIZED(...) __VA_ARGS__

/* Defines hook_CALL(), the hook of a clEnqueue*() function that transfers, maps
 * or fills memory. It forwards to "real" and records the command. "parameters"
 * and "arguments" are parenthesized lists of what comes between the queue and
 * the wait list. "kind" (enum opencl_kind), "size_B" and "flags" (enum
 * enqueue_flags) describe the command, and may be expressions that use the
 * parameters.
 */
#define DEFINE_MEMORY_HOOK(call, real, parameters, arguments, kind, size_B,    \
                           flags)                                              \
   static cl_int hook_##call(cl_command_queue queue,                           \
                             UNPARENTHESIZED parameters, cl_uint wait_count,   \
                             const cl_event *wait_list, cl_event *event)       \
   {                                                                           \
      struct enqueue enqueue;                                                  \
      event = enqueue_begin(&enqueue, #call, queue, event);                    \
      const cl_int result = (real)(queue, UNPARENTHESIZED arguments,           \
                                   wait_count, wait_list, event);              \
      if (enqueue_end(&enqueue, result))                                       \
         enqueue_commit_memory(&enqueue, kind, size_B, flags);                 \
      return result;                                                           \
   }

static inline enum opencl_kind
migration_kind(cl_mem_migration_flags flags)
{
   return flags & CL_MIGRATE_MEM_OBJECT_HOST ? OPENCL_FROM_DEVICE
                                             : OPENCL_TO_DEVICE;
}
