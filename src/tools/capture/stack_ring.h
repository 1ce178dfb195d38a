/* SPDX-License-Identifier: MIT */

/*
 * The memory through which one process hands copies of its stacks to the
 * command, which unwinds them.
 *
 * A stack may hold passwords, so this memory is not a file of the spool. The
 * process makes it with memfd_create(), and sends it through a socket in the
 * spool's folder. That works in any container that sees the folder, and the
 * kernel tells the command which process sent it.
 */

#pragma once

#include "spool.h"

#define STACK_SOCKET_FILE "stacks.socket"
#define STACK_RING_NAME   "crocus-perf-stacks" /* in /proc/PID/maps */

#define STACK_REGISTER_COUNT 17 /* by DWARF's numbers */
#define STACK_SLOT_COUNT     128
#define STACK_SLOT_B         (128 * 1024)
#define STACK_UNLOAD_COUNT   64

/* The reasons why a process gives a thread no timer. Each is one bit. */
enum stack_obstacle {
   STACK_UNSAFE_SIGNAL_STACK = 1,
   STACK_SANDBOX = 2,
   STACK_NO_TIMER = 4, /* the system refused the timer or its memory */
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
   uint32_t intervals; /* timer expiries since the thread's last slot */
   uint32_t stack_B;
   uint64_t time_ns;
   uint64_t registers[STACK_REGISTER_COUNT];
};

struct SPOOL_LAYOUT stack_ring {
   _Atomic uint32_t is_paused; /* the command wants no stacks at present */
   _Atomic uint32_t obstacles;

   /* The times of the latest dlclose() calls that unloaded a library. The
    * command needs them because another library may then take its addresses.
    */
   _Atomic uint64_t unload_count;
   uint64_t unload_ns[STACK_UNLOAD_COUNT];

   struct stack_slot slots[STACK_SLOT_COUNT];

   /* For each slot, the bytes from the stack pointer upwards. A process without
    * timers has none.
    */
   uint8_t stacks[][STACK_SLOT_B];
};

static inline uint64_t
stack_ring_size_B(bool has_timers)
{
   return sizeof(struct stack_ring) +
          (has_timers ? STACK_SLOT_COUNT * STACK_SLOT_B : 0);
}
