/* SPDX-License-Identifier: MIT */

/*
 * Knows the events whose callbacks are running. A runtime may hold an event's
 * lock meanwhile, as Mesa 22.3's rusticl does. If the callback enqueues, and we
 * then asked for that event's status, the program would hang.
 */

#pragma once

#include "runtime.h"

typedef void(CL_CALLBACK *event_callback)(cl_event event, cl_int status,
                                          void *data);

/* Stands in for clSetEventCallback(). */
cl_int callbacks_set(cl_event event, cl_int status, event_callback function,
                     void *data);

bool callback_is_running(cl_event event);

/* In a forked child, with the lock held: they run in the parent's threads. */
void callbacks_forget(void);
