/* SPDX-License-Identifier: MIT */

/*
 * What the driver says of each shader. It speaks through the one debug
 * callback, which is the program's. We borrow it for the length of a link,
 * inside a debug group of our own, whose end restores the program's message
 * filters.
 */

#pragma once

#include "context.h"

/* False if the callback cannot be borrowed; then do not call the second. */
bool compiler_messages_begin(struct context *context);
void compiler_messages_end(struct context *context);

/* Writes what was heard between the two. */
void compiler_messages_write(struct context *context, GLuint program,
                             uint64_t key);
