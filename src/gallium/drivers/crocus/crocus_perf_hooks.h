/* SPDX-License-Identifier: MIT */

/*
 * What the patched crocus calls. The batch hooks are declared in its
 * crocus_batch.h, and the monitor functions in its crocus_monitor.h.
 */

#ifndef CROCUS_PERF_HOOKS_H
#define CROCUS_PERF_HOOKS_H

struct crocus_context;
struct crocus_screen;

void crocus_perf_destroy_context(struct crocus_context *ice);
void crocus_perf_destroy_screen(struct crocus_screen *screen);

#endif
