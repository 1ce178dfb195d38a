/* SPDX-License-Identifier: MIT */

/* Whether a saved profile can be judged, and whether two of them are alike. */

#pragma once

#include "profiler/profile.h"

/* A trouble is a sentence that says why a result cannot be trusted. */
#define ADD_TROUBLE(troubles, ...)                                             \
   g_ptr_array_add(troubles, g_strdup_printf(__VA_ARGS__))

/* The last two arguments are what the reading of its runs has found. */
void note_troubles_of_profile(GPtrArray *troubles,
                              const struct profile *profile, const char *path,
                              const char *untimed_status, bool has_empty_run);

/* The same metrics in the same order, and OpenCL in both or in neither. */
bool have_same_columns(const struct profile *a, const struct profile *b);

/* Warns if they ran other commands, or on other devices or at other levels. */
void warn_of_unlike_profiles(const struct profile *a, const struct profile *b,
                             const char *subject);
