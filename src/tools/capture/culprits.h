/* SPDX-License-Identifier: MIT */

/* The calls that took the most of the thread's time in its current frame. */

#pragma once

#include "row_queue.h"

struct timed_call {
   const char *name;
   enum spool_activity activity;
   uint64_t number;
   uint64_t size_B;

   /* Of a compile. */
   uint32_t program;
   uint32_t shader;
   const void *name_space; /* in which those two are unique */
   bool is_question;       /* it waits for the result of the last compile */
};

#define MAX_COMPILES 16

struct culprit {
   struct timed_call call; /* the longest */
   uint64_t call_ns;
   uint64_t ns; /* with the other calls for the same program */
};

struct culprits {
   struct culprit longest[SPOOL_ACTIVITY_COUNT];
   struct culprit compiles[MAX_COMPILES];
   unsigned compile_count;
   unsigned last_compile;
};

/* The calling thread's. */
struct culprits *culprits_of_thread(void);

/* Charges the time to the call's activity, and remembers the call if it is
 * among the longest.
 */
void culprits_charge(const struct timed_call *call, uint64_t ns);

/* Adds more time to a transfer that was charged with `charged_ns`. */
void culprits_extend(const struct timed_call *call, uint64_t charged_ns,
                     uint64_t more_ns);

/* The time spent compiling these shaders now counts for the link's program. */
void culprits_link(const struct timed_call *link, const uint32_t *shaders,
                   unsigned count);

/* Fills in the record's program and shader. Returns the program's label. */
typedef const char *culprit_namer(struct row_queue *queue,
                                  const struct timed_call *call,
                                  struct spool_culprit *record);

/* Attaches the thread's times and culprits to the frame's row. */
void culprits_attach(struct row_queue *queue, struct sample *frame_row,
                     culprit_namer *name);

/* Starts the thread's next frame. */
void culprits_restart(void);
