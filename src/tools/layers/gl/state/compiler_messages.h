/* SPDX-License-Identifier: MIT */

/*
 * Collects the messages in which a driver's compiler reports on each shader.
 * They arrive through the debug callback, and a context has only one, which
 * belongs to the program. So the layer installs its own callback for the
 * duration of a link. It also pushes a debug group, because popping that
 * restores the program's message filters.
 */

#pragma once

#include "context.h"

/* Call these before and after a link. If the first returns false, the callback
 * could not be replaced, and the second must not be called.
 */
bool compiler_messages_begin(struct context *context);
void compiler_messages_end(struct context *context);

/* Writes the messages that were collected during the link to the spool. */
void compiler_messages_write(struct context *context, GLuint program,
                             uint64_t key);
