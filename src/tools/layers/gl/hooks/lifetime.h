/* SPDX-License-Identifier: MIT */

/*
 * Creates and destroys the layer's state for a GL context, including its
 * providers (the sources of metric values).
 */

#pragma once

#include "layers/gl/state/context.h"

/* Creates the layer's state for the current GL context. Call this when that
 * context is first made current. Returns NULL if the context cannot be
 * profiled.
 */
struct context *context_create(const struct window_system *system,
                               struct share_group *share_group);

/* Frees the layer's state for a context. The GL objects that the layer created
 * are not deleted, since they go away with the GL context.
 */
void context_destroy(struct context *context);
