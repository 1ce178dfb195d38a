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

   /* "program" and "shader" are the API's object names for the shader program
    * and the shader that the call compiles or links, or 0. These two members,
    * "name_space" and "is_question" are set only if "activity" is
    * SPOOL_IN_COMPILE.
    */
   uint32_t program;
   uint32_t shader;

   /* Identifies the share group or device in which "program" and "shader" are
    * unique.
    */
   const void *name_space;

   /* True if the call compiles nothing itself, but asks for the result of a
    * compile or link, and so may have to wait for that work. The call's time is
    * then added to the shader or program that the thread compiled last.
    */
   bool is_question;
};

#define MAX_COMPILES 16

struct culprit {
   /* "ns" below can be the sum of several API calls. This is the longest of
    * those calls, and call_ns is its duration.
    */
   struct timed_call call;
   uint64_t call_ns;

   /* How much of the frame's time the profiler attributes to "call". For a
    * compile, this is the sum of all calls for the same shader program.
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

/* Records that a call took "ns". This adds to the calling thread's total for
 * that sort of call (call->activity) in the current frame. The longest call of
 * each sort is remembered, to be named if the frame is slow.
 */
void culprits_charge(const struct timed_call *call, uint64_t ns);

/* Makes an upload or readback count as "more_ns" longer, without counting
 * another call. This is for the time that the program spent copying through a
 * buffer that the call mapped. culprits_charge() must already have recorded the
 * call, with the duration "charged_ns".
 */
void culprits_extend(const struct timed_call *call, uint64_t charged_ns,
                     uint64_t more_ns);

/* Moves the time that was spent compiling these shaders to the shader program
 * that they are being linked into, so that a slow frame is blamed on the
 * program's whole cost.
 */
void culprits_link(const struct timed_call *link, const uint32_t *shaders,
                   unsigned count);

/* A callback that each API's code supplies, to say what the API call "call"
 * compiled. It fills in the members of "record" that identify the shader
 * program and the shader, and returns the shader program's label.
 */
typedef const char *culprit_namer(struct row_queue *queue,
                                  const struct timed_call *call,
                                  struct spool_culprit *record);

/* Attaches two things to "frame_row", the measurement of a whole frame, so that
 * they are written to the file with it: the calling thread's time in each
 * activity (compiling, uploading and so on), and its longest call of each.
 */
void culprits_attach(struct row_queue *queue, struct sample *frame_row,
                     culprit_namer *name);

/* Clears the calling thread's time totals and longest calls for its next frame.
 */
void culprits_restart(void);
