/* SPDX-License-Identifier: MIT */

/* The memory (the "ring") through which one process hands copies of its stacks
 * to the crocus-perf command, which unwinds them.
 *
 * A stack may hold passwords, so this memory is not a file in the run's
 * temporary folder, as the other measurements are. The process makes it with
 * memfd_create(), and sends it through a socket in that folder. That works in
 * any container that sees the folder, and the kernel tells the command which
 * process sent it.
 */

#pragma once

#include "spool.h"

#define STACK_SOCKET_FILE "stacks.socket"

/* The name of the memfd in which a profiled process passes copies of its stacks
 * to crocus-perf. crocus-perf looks for this name in /proc/PID/maps.
 */
#define STACK_RING_NAME "crocus-perf-stacks"

#define STACK_REGISTER_COUNT 17 /* x86-64's DWARF registers 0 to 16 */
#define STACK_SLOT_COUNT     128
#define STACK_SLOT_B         (128 * 1024)
#define STACK_UNLOAD_COUNT   64

/* The reasons why a thread may get no stack-sampling timer. Each is one bit. */
enum stack_obstacle {
   STACK_UNSAFE_SIGNAL_STACK = 1,
   STACK_SANDBOX = 2,

   /* The kernel refused to create the timer, or to map the memory for its
    * signal handler.
    */
   STACK_NO_TIMER = 4,

   STACK_PROGRAM_TIMER = 8,
   STACK_SIGNAL_TAKEN = 16,
};

enum stack_slot_state {
   STACK_SLOT_FREE,
   STACK_SLOT_WRITING,
   STACK_SLOT_FULL,
};

struct SPOOL_LAYOUT stack_slot {
   _Atomic uint32_t state;
   uint32_t thread_id; /* in the process's own PID namespace */

   /* The weight of this copy of the stack, as a number of intervals of the
    * thread's CPU-time timer. It is normally 1, and is higher if the timer
    * expired again before its signal was delivered.
    */
   uint32_t intervals;

   uint32_t stack_B;
   uint64_t time_ns;
   uint64_t registers[STACK_REGISTER_COUNT];
};

struct SPOOL_LAYOUT stack_ring {
   /* The crocus-perf command sets this while it needs no stack samples. The
    * program's threads then do not copy their stacks.
    */
   _Atomic uint32_t is_paused;

   /* The bits of enum stack_obstacle, which say why some of the process's
    * threads have no timer for stack sampling.
    */
   _Atomic uint32_t obstacles;

   /* The number of dlclose() calls that unloaded a library, and the times of
    * the latest ones, in a circular array. The profiler needs them because
    * another library may then be loaded at the same addresses.
    */
   _Atomic uint64_t unload_count;
   uint64_t unload_ns[STACK_UNLOAD_COUNT];

   struct stack_slot slots[STACK_SLOT_COUNT];

   /* stacks[i] is the copy of a thread's stack that slots[i] describes, from
    * the stack pointer upwards. No memory is allocated for this array if the
    * process does not use timers to sample its stacks.
    */
   uint8_t stacks[][STACK_SLOT_B];
};

static inline uint64_t
stack_ring_size_B(bool has_timers)
{
   return sizeof(struct stack_ring) +
          (has_timers ? STACK_SLOT_COUNT * STACK_SLOT_B : 0);
}
