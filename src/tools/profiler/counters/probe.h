/* SPDX-License-Identifier: MIT */

/*
 * Finds out before the real run which metrics the driver can supply. It does so
 * by running a small helper program, which only creates GL contexts, with our
 * measuring library (the GL layer) loaded into it.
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

   /* GL_RENDERER, or NULL if no context could be created. */
   char *renderer;

   bool has_gles;
   bool has_counters;
};

/* Prepares for starting the helper program that tries out the driver. This
 * blocks the signals that would end crocus-perf, until the caller calls
 * launch_release_signals(). On failure, prints an error and returns false.
 */
bool probe_init(struct probe *probe, const struct spool_options *options);
void probe_clear(struct probe *probe);

/* Runs a helper program to find out which of the metrics the driver can
 * measure, and stores the answer for metric i in findings[i]. Returns false if
 * the helper program could not be started, or a signal interrupted it.
 */
bool probe_metrics(struct probe *probe, const GPtrArray *metrics,
                   struct availability *findings);

/* Runs a helper program, and sets *listing to the counters of the system's
 * driver, or to NULL if no context could be created. Returns false if the
 * helper program could not be started, or a signal interrupted it.
 */
bool probe_listing(struct probe *probe, struct listing **listing);
