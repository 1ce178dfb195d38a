/* SPDX-License-Identifier: MIT */

/*
 * A frame's time when nothing else gets in its way. Other work on the machine
 * only ever makes frames longer, so the fast ones vary far less than the mean.
 */

#pragma once

#include <glib.h>

/* A run is cut into so many stretches, since its scenes may differ in cost. */
#define STRETCHES 10

/* One metric's values, as doubles. */
struct frame_times {
   GArray *run;                  /* of the run that is being read */
   GArray *stretches[STRETCHES]; /* of all runs before it */
};

struct frame_times *frame_times_new(void);
void frame_times_free(struct frame_times *times);

/* Takes the frames in their order. NaN is left out. */
void frame_times_add(struct frame_times *times, double value);
void frame_times_end_run(struct frame_times *times);

/* The mean of each stretch's fast frames; 0 if there are too few to tell. */
double frame_times_undisturbed(struct frame_times *times);
