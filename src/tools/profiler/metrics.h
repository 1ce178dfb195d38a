/* SPDX-License-Identifier: MIT */

/* The profiler's view of libcrocus-perf: names, meanings and plans. */

#pragma once

#include "profile.h"

typedef struct catalog catalog_t;

/* That of the machine's GPU, if crocus can drive it. */
struct catalog *catalog_open(void);
void catalog_close(struct catalog *catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(catalog_t, catalog_close)

bool catalog_has_gpu(const struct catalog *catalog);

/* For when the program will run on another driver all the same. */
void catalog_forget_gpu(struct catalog *catalog);

/* Makes the profile's columns from the names, or the default ones if there are
 * none. False after a message about an unknown name.
 */
bool catalog_select(struct catalog *catalog, const GPtrArray *names,
                    struct profile *profile);

/* Sets each metric::round. Returns the fewest rounds, at least one. */
unsigned catalog_plan(struct catalog *catalog, GPtrArray *metrics);

/* As inputs_add(), where there is a GPU of ours. */
void catalog_add_inputs(const struct catalog *catalog, struct profile *profile);
