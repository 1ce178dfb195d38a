/* SPDX-License-Identifier: MIT */

/*
 * Tracks the program's GL contexts, and the threads in which they are current.
 * It makes sure that a context's outstanding measurements are read before that
 * becomes impossible: when the context is destroyed, when its display is
 * closed, and when its thread or the process exits.
 */

#pragma once

#include "layers/gl/state/frame_tracker.h"
#include "intercept.h"

/* Starts tracking a GL context that the program has just created. "handle" is
 * that context, or NULL if creation failed. "shared" is the context that it
 * shares objects with, or NULL.
 */
void registry_after_create(const struct window_system *system, void *display,
                           void *handle, void *shared);

/* These keep current_context up to date. Call registry_before_bind() before
 * every call that makes the context "handle" (or NULL) current, and
 * registry_after_bind() after it. If that call failed,
 * registry_after_failed_bind() may be used instead. It makes no EGL or GLX
 * call, and so leaves the error for the program to read.
 */
void registry_before_bind(const struct window_system *system, void *handle);
void registry_after_bind(const struct window_system *system);
void registry_after_failed_bind(void);

/* Call this before the GL context "handle" is destroyed, to read the results of
 * the layer's outstanding queries in it while that is still possible. If
 * "handle" is NULL, all contexts of the display are being destroyed.
 */
void registry_before_destroy(const struct window_system *system, void *display,
                             void *handle);

/* Call this before a native display (X11, Wayland or GBM) is closed. It reads
 * the outstanding results of every context of this window system, since any of
 * them may depend on that display.
 */
void registry_before_disconnect(const struct window_system *system);

/* Call this with 1 for XLockDisplay() and with -1 for XUnlockDisplay(). To read
 * the remaining query results of a context that is not current, the layer binds
 * the context in a helper thread and waits for that thread. That would deadlock
 * while the waiting thread has locked the display, so the layer then leaves
 * those results unread.
 */
void registry_count_display_lock(int change);

/* Call this after a buffer swap, to complete the frame. With crocus-perf's
 * --stop option, it then ends the program once the last requested frame is
 * complete.
 */
void registry_after_swap(const struct swap *swap);
