/* SPDX-License-Identifier: MIT */

/*
 * A provider (a source of metric values) that reads the counters of our own
 * driver through GL_AMD_performance_monitor.
 */

#include <crocus-perf.h>
#include <math.h>

#include "monitors.h"
#include "providers.h"

/* The index of the counter "Result Status" in monitors::selected. It tells
 * whether a measurement is valid, so it is always selected first, even if the
 * user did not ask for it.
 */
#define STATUS_INDEX 0

static void
select_status(GLuint group, GLuint id, const char *name, void *data)
{
   struct monitors *monitors = data;
   if (!monitors->count && strcmp(name, MONITOR_STATUS_COUNTER) == 0)
      monitors_select(monitors, group, id, -1);
}

static void
select_if_wanted(GLuint group, GLuint id, const char *name, void *data)
{
   struct monitors *monitors = data;
   struct context *context = monitors->context;
   int metric = -1;
   for (uint32_t i = 0; metric < 0 && i < context->session->metric_count; i++) {
      const struct spool_metric *wanted = &context->session->metrics[i];
      if (strcmp(wanted->counter_name, name) == 0)
         metric = row_queue_claim(&context->rows, SPOOL_PROVIDER_COUNTERS,
                                  wanted->symbol);
   }

   if (metric >= 0 && strcmp(name, MONITOR_STATUS_COUNTER) == 0)
      monitors->selected[STATUS_INDEX].metric = metric;
   else if (metric >= 0)
      monitors_select(monitors, group, id, metric);
}

/* Our driver returns 0 for a counter that it could not measure, and reports the
 * problem in "status". This returns whether that problem may have affected this
 * metric, so that a value of 0 is not to be trusted. Most problems affect only
 * the counters for which the GPU's counter hardware must be configured
 * (needs_set). In doubt this returns true, because it differs between GPU
 * generations which counters still work after a preemption or without
 * permission.
 */
static bool
may_be_lost(uint32_t status, const struct spool_metric *metric)
{
   switch (status) {
   case CROCUS_PERF_BUSY:
   case CROCUS_PERF_HELD:
   case CROCUS_PERF_DENIED:
   case CROCUS_PERF_REFUSED:
   case CROCUS_PERF_REPORTS_LOST:
   case CROCUS_PERF_COMPUTE_UNCOUNTED:
   case CROCUS_PERF_NO_DESCRIPTORS:
   case CROCUS_PERF_UNREADABLE:
      return metric->needs_set;
   case CROCUS_PERF_SUSPENDED:
      return metric->needs_set || strcmp(metric->symbol, "WallTime") == 0;
   case CROCUS_PERF_PREEMPTED:
      return metric->needs_set || strcmp(metric->symbol, "gpu_time") == 0;
   default:
      return true;
   }
}

/* Called when the program starts a performance monitor of its own. "open" is
 * the layer's measurement in progress, or NULL. The GPU's counter hardware can
 * run only one configuration (a "metric set") at a time. So if any of the
 * layer's counters needs one (needs_set), the layer stops its monitor.
 * Otherwise both monitors can run together.
 */
static void
yield(struct provider *provider, struct sample *open)
{
   const struct monitors *monitors = (struct monitors *)provider;
   const struct spool_metric *metrics = monitors->context->session->metrics;
   for (unsigned i = STATUS_INDEX + 1; i < monitors->count; i++) {
      if (metrics[monitors->selected[i].metric].needs_set) {
         monitors_yield(provider, open);
         return;
      }
   }
}

static void
read_values(struct provider *provider, struct sample *sample, double *values)
{
   const struct monitors *monitors = (struct monitors *)provider;
   monitors_read(provider, sample, values);

   const double reported = monitors->selected[STATUS_INDEX].value;
   const uint32_t status =
      isnan(reported) ? SPOOL_NO_RESULT : (uint32_t)reported;
   sample_flag(sample, status);

   /* The driver returns 0 for a counter that it could not measure. Turn such
    * zeros into missing values.
    */
   for (unsigned i = STATUS_INDEX + 1;
        status != SPOOL_EXACT && i < monitors->count; i++) {
      const int metric = monitors->selected[i].metric;
      if (values[metric] == 0 &&
          may_be_lost(status, &monitors->context->session->metrics[metric]))
         values[metric] = NAN;
   }
}

void
provider_counters_add(struct context *context)
{
   static const struct provider_ops ops = {
      .sample_B = sizeof(struct monitor_sample),
      .begin = monitors_begin,
      .end = monitors_end,
      .yield = yield,
      .is_ready = monitors_is_ready,
      .read = read_values,
      .clear = monitors_clear,
   };

   /* Only Intel's drivers can have our counters, so do not search the counters
    * of other vendors' drivers, where listing them can be slow.
    */
   struct monitors *monitors =
      strstr(context->gl.renderer, "Intel") ? monitors_new(context) : NULL;
   if (!monitors)
      return;

   /* Continue only if the driver has the counter "Result Status", which only
    * our driver offers. On other drivers, the same counter names may mean
    * something else.
    */
   monitor_visit_all(&context->gl, select_status, monitors);
   context->has_module = monitors->count > 0;
   if (context->has_module) {
      monitor_visit_all(&context->gl, select_if_wanted, monitors);
      if (!monitors_try(monitors))
         row_queue_unclaim(&context->rows, SPOOL_PROVIDER_COUNTERS);
   }
   row_queue_add_provider(&context->rows, SPOOL_PROVIDER_COUNTERS,
                          &monitors->base, &ops);
}
