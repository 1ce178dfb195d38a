/* SPDX-License-Identifier: MIT */

/* Trial GL contexts, made by a small program under the layer. They tell before
 * the real run what the providers can take from the driver.
 */

#pragma once

#include "listing.h"
#include "profiler/model/profile.h"

/* What the trial contexts made of one metric. */
struct availability {
   bool in_gl;
   bool in_gles;
};

struct probe {
   char *path;
   const char *platform;
   struct spool_options options;
   char *renderer; /* NULL if no context could be made */
   bool has_gles;
   bool has_counters;
};

/* False after an error message. From here on, signals are held for a launch. */
bool probe_init(struct probe *probe, const struct spool_options *options);
void probe_clear(struct probe *probe);

/* Sets a finding for each of the metrics. False if we cannot go on. */
bool probe_metrics(struct probe *probe, const GPtrArray *metrics,
                   struct availability *findings);

/* Sets *listing to the counters of the system's driver, or to NULL if that gave
 * no context. False if we cannot go on.
 */
bool probe_listing(struct probe *probe, struct listing **listing);
