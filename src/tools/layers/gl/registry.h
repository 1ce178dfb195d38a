/* SPDX-License-Identifier: MIT */

/* Follows the program's contexts from thread to thread, and reads their last
 * rows before they go: when they are destroyed, when their display closes, and
 * when their thread or the process ends.
 */

#pragma once

#include "context.h"

union drawable {
   unsigned long id; /* GLX */
   void *surface;    /* EGL */
};

/* A context with what it is bound to. */
struct binding {
   void *display;
   void *context;
   union drawable draw;
   union drawable read;
};

/* GLX or EGL. */
struct window_system {
   gl_loader *load;
   bool (*bind)(const struct binding *binding);
   struct binding (*current)(void);
};

extern const struct window_system egl_window_system;

/* Around every call that changes the thread's context. */
void registry_before_bind(const struct window_system *system, void *handle);
void registry_after_bind(const struct window_system *system);
void registry_after_failed_bind(void);

/* A NULL handle stands for all of the display's contexts. */
void registry_before_destroy(const struct window_system *system, void *display,
                             void *handle);

/* A native display is closing, and the system's contexts may depend on it. */
void registry_before_disconnect(const struct window_system *system);

/* Around a call that ends a frame. Both do nothing without a context. */
struct swap {
   struct context *context;
   struct sample *frame_row;
};
struct swap registry_before_swap(enum spool_frame_end call);
void registry_after_swap(struct swap swap);
