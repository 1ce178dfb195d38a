/* SPDX-License-Identifier: MIT */

/* Macros for the hooks that EGL and GLX have in common. */

#pragma once

#include "layers/gl/state/call_time.h"
#include "numbers.h"
#include "registry.h"

/* Defines the hook of a buffer swap, which ends the frame. The function's
 * parameter for the window or surface must be named "drawable".
 */
#define SWAP_HOOK(type, function, ...) SWAP_HOOK_(type, function, __VA_ARGS__)
#define SWAP_HOOK_(type, function, parameters, arguments)                      \
   HOOK(type, function, parameters, arguments)                                 \
   {                                                                           \
      __attribute__((cleanup(registry_after_swap), unused))                    \
      const struct swap swap =                                                 \
         frame_tracker_before_swap(SPOOL_END_SWAP, (uintptr_t)drawable,        \
                                   TRACE_NUMBER(TRACE_LIST_SWAPS, false));     \
      return FORWARD(function, arguments);                                     \
   }

/* Defines the hook of a window system call that waits for the GPU. */
#define WAIT_HOOK(type, function, ...) WAIT_HOOK_(type, function, __VA_ARGS__)
#define WAIT_HOOK_(type, function, parameters, arguments)                      \
   HOOK(type, function, parameters, arguments)                                 \
   {                                                                           \
      call_time_begin(SPOOL_IN_WAIT);                                          \
      __attribute__((cleanup(call_time_end_scope), unused))                    \
      const struct timed_call call = {.name = #function,                       \
                                      .activity = SPOOL_IN_WAIT,               \
                                      .number = SPOOL_NO_CALL_NUMBER};         \
      return FORWARD(function, arguments);                                     \
   }
