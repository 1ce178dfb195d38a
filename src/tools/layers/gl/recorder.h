/* SPDX-License-Identifier: MIT */

/* Cuts a context's calls into frames, passes and draws. */

#pragma once

#include "context.h"

enum work_kind {
   WORK_ARRAYS,
   WORK_ELEMENTS,
   WORK_HIDDEN_VERTICES, /* a draw whose arguments do not give the count */
   WORK_DISPATCH,
   WORK_PIXELS, /* a clear, blit or copy: it uses no program */
};

/* One call that gives the GPU work. */
struct work {
   const char *call;
   enum work_kind kind;
   GLenum mode;
   const GLsizei *counts; /* vertices, for each of `draws` */
   GLsizei draws;
   GLsizei instances;
   const GLuint *framebuffer; /* NULL: the bound one */
};

/* For the context that has just become current. NULL if it cannot be profiled.
 */
struct context *recorder_create(gl_loader *load);
void recorder_destroy(struct context *context);

void recorder_before_work(struct context *context, const struct work *work);
void recorder_after_work(struct context *context);

/* Around the call that ends a frame. The first returns what the second needs.
 */
struct sample *recorder_before_swap(struct context *context);
void recorder_after_swap(struct context *context, struct sample *frame_row);

/* Ends a frame that no swap will end, and waits for every row. */
void recorder_finish(struct context *context);

/* Whether recorder_finish() has anything to do. */
bool recorder_has_rows(const struct context *context);

/* Whether the frames that the user asked for are all over. */
bool recorder_is_past_last_frame(const struct context *context);

void recorder_push_group(struct context *context, const char *name,
                         size_t length);
void recorder_pop_group(struct context *context);
