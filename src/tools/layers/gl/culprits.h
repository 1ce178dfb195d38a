/* SPDX-License-Identifier: MIT */

/* The calls that took the most of the thread's time in its current frame. */

#pragma once

#include "context.h"

struct timed_call {
   const char *name;
   enum spool_activity activity;
   uint64_t number;
   uint64_t size_B;
   GLuint program;
   GLuint shader;
};

/* Charges the time to the call's activity, and remembers the call if it is
 * among the longest.
 */
void culprits_charge(const struct timed_call *call, uint64_t ns);

/* Adds more time to a transfer that was charged with `charged_ns`. */
void culprits_extend(const struct timed_call *call, uint64_t charged_ns,
                     uint64_t more_ns);

/* The time spent compiling these shaders now counts for the program. */
void culprits_link(GLuint program, const GLuint *shaders, unsigned count);

/* Attaches the thread's times and culprits to the frame's row. */
void culprits_attach(struct context *context, struct sample *frame_row);

/* Starts the thread's next frame. */
void culprits_restart(void);
