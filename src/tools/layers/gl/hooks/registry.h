/* SPDX-License-Identifier: MIT */

/* Follows the program's contexts from thread to thread, and has their last rows
 * read before they go: when they are destroyed, when their display closes, and
 * when their thread or the process ends.
 */

#pragma once

#include "layers/gl/state/frame_tracker.h"
#include "intercept.h"

/* `handle` is NULL if the call failed, and `shared` if it shares with none. */
void registry_after_create(const struct window_system *system, void *display,
                           void *handle, void *shared);

/* Around every call that changes the thread's context. */
void registry_before_bind(const struct window_system *system, void *handle);
void registry_after_bind(const struct window_system *system);
void registry_after_failed_bind(void);

/* A NULL handle stands for all of the display's contexts. */
void registry_before_destroy(const struct window_system *system, void *display,
                             void *handle);

/* A native display is closing, and the system's contexts may depend on it. */
void registry_before_disconnect(const struct window_system *system);

/* While the thread holds Xlib's lock, a thread of ours could not bind. */
void registry_count_display_lock(int change);

/* frame_tracker_after_swap(), and then --stop if it is due. */
void registry_after_swap(const struct swap *swap);
