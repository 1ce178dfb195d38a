/* SPDX-License-Identifier: MIT */

/* Judges the changes between two profiles, and whether they can be judged. */

#pragma once

#include "side.h"

/* As diff(1) has them. */
#define EXIT_WORSE   1
#define EXIT_TROUBLE 2

struct gate {
   const struct side *before;
   const struct side *after;
   double limit_percent; /* NaN without one: then nothing fails */
   bool judges_all;      /* the user has named the metrics */

   unsigned judged_count;
   unsigned failed_count;
   unsigned excused_count; /* above the limit, but within noise */
   GPtrArray *modelled;    /* the judged metrics that are */
   GPtrArray *troubles;    /* sentences: why the result cannot be trusted */
   GPtrArray *remarks;     /* sentences: mere warnings */
};

struct change {
   const struct series *before; /* always has a metric */
   const struct series *after;
   double percent;
   double noise_percent;
   double undisturbed_percent; /* NaN if either side lacks that figure */
   bool is_within_noise;
   bool fails;
};

/* Also warns of what differs between the two runs, or went wrong in them. */
void gate_init(struct gate *gate, const struct side *before,
               const struct side *after, double limit_percent, bool judges_all);

struct change gate_judge(struct gate *gate, const struct series *before,
                         const struct series *after);

/* Gives the reasons, and returns the exit status. */
int gate_conclude(struct gate *gate);
