/* SPDX-License-Identifier: MIT */

/* The full-screen view of `crocus-perf top`, drawn with ncurses. */

#pragma once

#include "common.h"

struct top_screen;

/* Starts the full-screen view. Returns NULL if standard output is not a
 * terminal that can show it.
 */
struct top_screen *top_screen_open(const struct crocus_perf_device *device,
                                   const struct crocus_perf_set *set);
void top_screen_close(struct top_screen *screen);

void top_screen_show(struct top_screen *screen,
                     const struct crocus_perf_sample *sample);

/* Handles the keys that were pressed since the last call, without waiting.
 * Returns false if the user asked to quit.
 */
bool top_screen_read_keys(struct top_screen *screen);
