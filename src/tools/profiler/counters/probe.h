/* SPDX-License-Identifier: MIT */

/*
 * Finds out before the real run which metrics the driver can supply. It does so
 * by running a small helper program, which only creates GL contexts, with the
 * layer loaded.
 */

#pragma once

#include "listing.h"
#include "profiler/model/profile.h"

/* Whether a metric is available in a desktop GL context, and in a GLES context.
 */
struct availability {
   bool in_gl;
   bool in_gles;
};

struct probe {
   char *path;
   const char *platform;
   struct spool_options options;
   char *renderer; /* NULL if no context could be created */
   bool has_gles;
   bool has_counters;
};

/* On failure, prints an error and returns false. It also calls
 * launch_hold_signals(), to prepare for starting the helper program.
 */
bool probe_init(struct probe *probe, const struct spool_options *options);
void probe_clear(struct probe *probe);

/* Sets findings[i] for each metric i. Returns false if the helper program could
 * not be started, or a signal interrupted it.
 */
bool probe_metrics(struct probe *probe, const GPtrArray *metrics,
                   struct availability *findings);

/* Sets *listing to the counters of the system's driver, or to NULL if no
 * context could be created. Returns false in the same cases as probe_metrics().
 */
bool probe_listing(struct probe *probe, struct listing **listing);
