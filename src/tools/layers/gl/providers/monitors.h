/* SPDX-License-Identifier: MIT */

/* GL_AMD_performance_monitor, as the providers of our driver's counters and of
 * other drivers' both use it.
 */

#pragma once

#include "layers/gl/probe.h"
#include "layers/gl/state/context.h"

#define MONITOR_MAX_GROUPS 1024

struct monitor_counter {
   GLuint group;
   GLuint id;
   GLenum type;
   int metric;   /* or -1 */
   double value; /* of the latest read; NaN if the driver left it out */
};

/* A counter is selected once for each metric that it gives. */
struct monitors {
   struct provider base;
   struct context *context;
   GLuint *result;
   GLuint trial_monitor; /* until a sample takes it */
   unsigned count;
   struct monitor_counter selected[];
};

/* The start of the provider's room in a sample. */
struct monitor_sample {
   GLuint monitor;
   uint32_t failure; /* why it has no result, or SPOOL_EXACT */
};

/* Returns how many of the driver's groups it has put there. */
unsigned monitor_groups(const struct gl_api *gl,
                        GLuint groups[MONITOR_MAX_GROUPS]);

typedef void monitor_counter_visitor(GLuint group, GLuint id, const char *name,
                                     void *data);
void monitor_visit_group(const struct gl_api *gl, GLuint group,
                         monitor_counter_visitor *visit, void *data);
void monitor_visit_all(const struct gl_api *gl, monitor_counter_visitor *visit,
                       void *data);

/* Begins and ends the monitor. False if the driver refuses its counters. */
bool monitor_try(struct context *context, GLuint monitor);

/* With room for each metric and one more counter. NULL without the extension.
 */
struct monitors *monitors_new(struct context *context);
void monitors_select(struct monitors *monitors, GLuint group, GLuint id,
                     int metric);

/* Whether the driver takes the selection. */
bool monitors_try(struct monitors *monitors);

/* For struct provider_ops. The read flags only the sample's failure. */
void monitors_begin(struct provider *provider, struct sample *sample);
void monitors_end(struct provider *provider, struct sample *sample);
void monitors_yield(struct provider *provider, struct sample *open);
bool monitors_is_ready(struct provider *provider, struct sample *sample);
void monitors_read(struct provider *provider, struct sample *sample,
                   double *values);
void monitors_clear(struct provider *provider);
