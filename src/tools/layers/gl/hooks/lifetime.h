/* SPDX-License-Identifier: MIT */

/* Puts a context's state and providers together, and takes them apart. */

#pragma once

#include "layers/gl/state/context.h"

/* For the context that has just become current. NULL if it cannot be profiled.
 */
struct context *context_create(const struct window_system *system,
                               struct share_group *share_group);

/* The GL objects are left to the context's destruction. */
void context_destroy(struct context *context);
