/* SPDX-License-Identifier: MIT */

/*
 * How a profile gets the compiler's statistics for each shader on our driver.
 *
 * The driver reports statistics only when it compiles a shader, which it skips
 * if the shader is in Mesa's cache. So the layer saves the binary of each
 * shader program in the folder of its results. After the run, the helper
 * program in shader_statistics.c loads each binary with the cache disabled, and
 * writes the driver's messages to a second file, one message on each line.
 */

#pragma once

#include <stdint.h>

/* The helper program's path, relative to crocus-perf's own folder of libraries.
 */
#define SHADER_STATISTICS_PATH "layer/shader-statistics"

/* The prefixes of the files that hold a shader program's binary and the
 * compiler's messages about it. They are followed by the hash of its sources
 * (spool_program::key) as 16 hexadecimal digits.
 */
#define SHADER_BINARY_PREFIX   "binary-"
#define SHADER_MESSAGES_PREFIX "messages-"

/* Mesa compiles a shader differently in each of these types of GL context, so
 * the helper program that recompiles it must use the same type as the profiled
 * program did.
 */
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
