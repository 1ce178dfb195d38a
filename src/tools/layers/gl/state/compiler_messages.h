/* SPDX-License-Identifier: MIT */

/*
 * Collects the debug messages in which a driver's compiler gives statistics
 * about each shader. They arrive through the debug callback, of which a context
 * has only one, and the program may be using it. So the layer installs its own
 * callback only for the duration of a link. It also pushes a debug group before
 * it enables these messages, because popping the group restores the program's
 * glDebugMessageControl() settings.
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
