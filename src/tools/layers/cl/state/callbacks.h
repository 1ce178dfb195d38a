/* SPDX-License-Identifier: MIT */

/*
 * Tracks the events for which one of the program's callbacks is running, so
 * that the layer does not query them meanwhile. A runtime may hold the event's
 * lock during the callback, as rusticl does in Mesa 22.3. If the callback
 * enqueued a command, and the layer then queried that event's status, the
 * program would deadlock.
 */

#pragma once

#include "runtime.h"

typedef void(CL_CALLBACK *event_callback)(cl_event event, cl_int status,
                                          void *data);

/* The hook of clSetEventCallback(). It wraps the program's function, so that
 * callback_is_running() can tell when that runs.
 */
cl_int callbacks_set(cl_event event, cl_int status, event_callback function,
                     void *data);

bool callback_is_running(cl_event event);

/* Clears the list of running callbacks in the child after a fork(), since the
 * callbacks run in the parent's threads. The caller holds the layer's lock.
 */
void callbacks_forget(void);
