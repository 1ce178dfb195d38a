/* SPDX-License-Identifier: MIT */

/* The hooks of transfers, maps and fills differ only in their arguments. */

#pragma once

#include "enqueue.h"

#define UNPARENTHESIZED(...) __VA_ARGS__

/* Defines hook_CALL(), which calls the function real. The parameters and
 * arguments, in parentheses, are those between the queue and the wait list.
 * The last three are those of enqueue_commit_memory(), as expressions of the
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
