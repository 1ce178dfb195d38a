/* SPDX-License-Identifier: MIT */

/* Shares out the time from the first build or command to the last. */

#pragma once

#include "command.h"
#include "coverage.h"

/* Each moment goes to the first of these that is going on. */
enum activity {
   IN_KERNELS,
   IN_TRANSFERS, /* with maps and fills */
   IN_BUILDING,
   IN_OVERHEAD, /* the runtime enqueues, starts or reports a command */
   IN_HOST,     /* the program's own work or sleep */
   ACTIVITY_COUNT,
};

struct timeline {
   double first_ns;
   double last_ns;
   struct coverage up_to[IN_HOST]; /* an activity and those before it */
};

void timeline_init(struct timeline *timeline);
void timeline_add_build(struct timeline *timeline, double start_ns,
                        double duration_ns);

/* is_first: the first launch of a kernel with these work groups. */
void timeline_add_command(struct timeline *timeline,
                          const struct command *command, bool is_first);

/* Returns the whole span, and frees all that it holds. */
double timeline_finish(struct timeline *timeline,
                       double times_ns[ACTIVITY_COUNT]);
