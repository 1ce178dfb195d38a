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

/* Call these before and after a link, to collect the shader compiler's debug
 * messages. If compiler_messages_begin() returns false, none are collected, and
 * compiler_messages_end() must not be called.
 */
bool compiler_messages_begin(struct context *context);
void compiler_messages_end(struct context *context);

/* Writes the compiler's messages from the latest link to the output file. "key"
 * is the hash of the shader program's sources.
 */
void compiler_messages_write(struct context *context, GLuint program,
                             uint64_t key);
