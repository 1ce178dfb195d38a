/* SPDX-License-Identifier: MIT */

/*
 * Code that reads counters through GL_AMD_performance_monitor. counters.c uses
 * it for our driver, and amd_monitor.c for other drivers.
 */

#pragma once

#include "layers/gl/probe.h"
#include "layers/gl/state/context.h"

#define MONITOR_MAX_GROUPS 1024

struct monitor_counter {
   GLuint group;
   GLuint id;
   GLenum type;
   /* The index in spool_session::metrics of the metric that this counter
    * supplies, or -1 if it supplies none.
    */
   int metric;
   double value; /* from the latest read; NaN if the driver did not return it */
};

/* The state with which one context reads counters through
 * GL_AMD_performance_monitor. "selected" has the "count" counters that are
 * enabled in each monitor. If a counter supplies several of the metrics that
 * the user requested, it appears there once for each.
 */
struct monitors {
   struct provider base;
   struct context *context;
   GLuint *result;

   /* The monitor that was created to test whether the driver accepts the
    * selected counters. The first measurement takes it over, and this is 0 from
    * then on.
    */
   GLuint trial_monitor;

   unsigned count;
   struct monitor_counter selected[];
};

/* The GL performance monitor that counts during the measurement of one draw,
 * render pass or frame.
 */
struct monitor_sample {
   GLuint monitor;

   /* A status code that says why this monitor has no result, or SPOOL_EXACT (0)
    * if it has not failed.
    */
   uint32_t failure;
};

/* Stores the ids of the driver's counter groups, and returns their number. */
unsigned monitor_groups(const struct gl_api *gl,
                        GLuint groups[MONITOR_MAX_GROUPS]);

typedef void monitor_counter_visitor(GLuint group, GLuint id, const char *name,
                                     void *data);
void monitor_visit_group(const struct gl_api *gl, GLuint group,
                         monitor_counter_visitor *visit, void *data);
void monitor_visit_all(const struct gl_api *gl, monitor_counter_visitor *visit,
                       void *data);

/* Begins and ends the monitor, and returns whether the driver accepted its
 * counters.
 */
bool monitor_try(struct context *context, GLuint monitor);

/* Allocates a struct monitors with room for one counter for each requested
 * metric, plus one for our driver's "Result Status" counter. Returns NULL if
 * GL_AMD_performance_monitor is missing, or if out of memory.
 */
struct monitors *monitors_new(struct context *context);
void monitors_select(struct monitors *monitors, GLuint group, GLuint id,
                     int metric);

/* Returns whether the driver accepts the selected counters together. */
bool monitors_try(struct monitors *monitors);

/* The callbacks of struct provider_ops that measure a draw, render pass or
 * frame with a GL performance monitor. monitors_read() marks the measurement as
 * failed if its monitor could not start or was stopped early. Any further check
 * of the values is up to its caller.
 */
void monitors_begin(struct provider *provider, struct sample *sample);
void monitors_end(struct provider *provider, struct sample *sample);
void monitors_yield(struct provider *provider, struct sample *open);
bool monitors_is_ready(struct provider *provider, struct sample *sample);
void monitors_read(struct provider *provider, struct sample *sample,
                   double *values);
void monitors_clear(struct provider *provider);
