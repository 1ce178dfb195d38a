/* SPDX-License-Identifier: MIT */

/* top's view for a terminal. */

#pragma once

#include "common.h"

struct top_screen;

/* NULL if standard output is no terminal that can show it. */
struct top_screen *top_screen_open(const struct crocus_perf_device *device,
                                   const struct crocus_perf_set *set);
void top_screen_close(struct top_screen *screen);

void top_screen_show(struct top_screen *screen,
                     const struct crocus_perf_sample *sample);

/* Handles the keys pressed so far. False if one of them means "quit". */
bool top_screen_read_keys(struct top_screen *screen);
