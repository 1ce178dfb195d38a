/* SPDX-License-Identifier: MIT */

/*
 * Remembers each thread's longest API calls in its current frame, so that a
 * slow frame can be blamed on a particular call: its "culprit".
 */

#pragma once

#include "row_queue.h"

struct timed_call {
   const char *name;
   enum spool_activity activity;
   uint64_t number;
   uint64_t size_B;

   /* "program", "shader", "name_space" and "is_question" are set only for
    * SPOOL_IN_COMPILE.
    */
   uint32_t program;
   uint32_t shader;

   /* Identifies the share group or device in which "program" and "shader" are
    * unique.
    */
   const void *name_space;

   /* The call only queries a result, so its time belongs to the previous
    * compile.
    */
   bool is_question;
};

#define MAX_COMPILES 16

struct culprit {
   struct timed_call call; /* the longest single call */
   uint64_t call_ns;

   /* The time to blame on the call. For a compile, it is the sum of all calls
    * for the same shader program.
    */
   uint64_t ns;
};

struct culprits {
   struct culprit longest[SPOOL_ACTIVITY_COUNT];
   struct culprit compiles[MAX_COMPILES];
   unsigned compile_count;
   unsigned last_compile;
};

struct culprits *culprits_of_thread(void);

/* Adds the time to the frame's total for the call's activity, and remembers the
 * call if it is the longest of that activity so far.
 */
void culprits_charge(const struct timed_call *call, uint64_t ns);

/* Adds "more_ns" to an upload or readback that culprits_charge() has already
 * recorded with "charged_ns".
 */
void culprits_extend(const struct timed_call *call, uint64_t charged_ns,
                     uint64_t more_ns);

/* Moves the time that was spent compiling these shaders to the shader program
 * that they are being linked into.
 */
void culprits_link(const struct timed_call *link, const uint32_t *shaders,
                   unsigned count);

/* A layer's callback, which identifies what "call" compiled. It sets the shader
 * program and the shader in "record", and returns the shader program's label.
 */
typedef const char *culprit_namer(struct row_queue *queue,
                                  const struct timed_call *call,
                                  struct spool_culprit *record);

/* Has the calling thread's time totals and longest calls written just before
 * "frame_row", the measurement of the whole frame.
 */
void culprits_attach(struct row_queue *queue, struct sample *frame_row,
                     culprit_namer *name);

/* Clears the calling thread's time totals and longest calls for its next frame.
 */
void culprits_restart(void);
