/* SPDX-License-Identifier: MIT */

/*
 * How a profile learns what our driver's compiler made of each shader.
 *
 * The driver reports only on what it compiles, and the program may get its
 * shaders from Mesa's cache. So the layer saves each shader program's binary in
 * the spool's folder. After the run, the program in shader_statistics.c loads
 * them with the cache off, and writes the driver's messages beside each, one on
 * a line.
 */

#pragma once

#include <stdint.h>

#define SHADER_STATISTICS_PATH                                                 \
   "layer/shader-statistics" /* in the private folder */

/* Each is followed by spool_program::key, as 16 hexadecimal digits. */
#define SHADER_BINARY_PREFIX   "binary-"
#define SHADER_MESSAGES_PREFIX "messages-"

/* The kind of context changes how Mesa lowers a shader. */
enum shader_profile {
   SHADER_PROFILE_COMPATIBILITY,
   SHADER_PROFILE_CORE,
   SHADER_PROFILE_ES,
   SHADER_PROFILE_COUNT,
};

struct shader_binary {
   uint32_t profile;
   uint32_t format;
   char bytes[];
};
