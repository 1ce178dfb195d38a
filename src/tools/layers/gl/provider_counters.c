/* SPDX-License-Identifier: MIT */

/* Our driver's counters, through GL_AMD_performance_monitor. */

#include <crocus-perf.h>
#include <math.h>

#include "providers.h"

#define STATUS_COUNTER     "Result Status"
#define MAX_GROUPS         256
#define MAX_GROUP_COUNTERS 1024

/* A result holds the group, the counter and at most 64 bits. */
#define RESULT_WORDS 4

struct selected_counter {
   GLuint group;
   GLuint id;
   GLenum type;
   int metric; /* -1 for a status that nobody asked for */
   bool is_status;
   bool needs_set;
   bool is_gpu_time;
};

struct counters {
   struct provider base;
   struct context *context;
   GLuint *result;
   GLuint trial_monitor; /* until a sample takes it */
   bool has_status;
   unsigned count;
   struct selected_counter selected[];
};

static void
consider_counter(struct counters *counters, GLuint group, GLuint id)
{
   struct context *context = counters->context;
   char name[SPOOL_MAX_NAME_B] = "";
   context->gl.GetPerfMonitorCounterStringAMD(group, id, sizeof(name) - 1, NULL,
                                              name);

   struct selected_counter counter = {
      .group = group,
      .id = id,
      .metric = -1,
      .is_status = !counters->has_status && strcmp(name, STATUS_COUNTER) == 0,
   };
   for (uint32_t i = 0;
        counter.metric < 0 && i < context->session->metric_count; i++) {
      const struct spool_metric *metric = &context->session->metrics[i];
      if (strcmp(metric->counter_name, name) == 0) {
         counter.metric = row_queue_claim(
            &context->rows, SPOOL_PROVIDER_COUNTERS, metric->symbol);
         counter.needs_set = metric->needs_set;
         counter.is_gpu_time = strcmp(metric->symbol, "gpu_time") == 0;
      }
   }
   if (counter.metric < 0 && !counter.is_status)
      return;

   context->gl.GetPerfMonitorCounterInfoAMD(group, id, GL_COUNTER_TYPE_AMD,
                                            &counter.type);
   counters->has_status |= counter.is_status;
   counters->selected[counters->count++] = counter;
}

static void
find_counters(struct counters *counters)
{
   const struct gl_api *gl = &counters->context->gl;
   GLuint groups[MAX_GROUPS];
   GLint group_count = 0;
   gl->GetPerfMonitorGroupsAMD(&group_count, MAX_GROUPS, groups);

   for (GLint i = 0; i < group_count && i < MAX_GROUPS; i++) {
      GLuint ids[MAX_GROUP_COUNTERS];
      GLint count = 0, max_active;
      gl->GetPerfMonitorCountersAMD(groups[i], &count, &max_active,
                                    MAX_GROUP_COUNTERS, ids);
      for (GLint j = 0; j < count && j < MAX_GROUP_COUNTERS; j++)
         consider_counter(counters, groups[i], ids[j]);
   }
}

static GLuint
make_monitor(struct counters *counters)
{
   const struct gl_api *gl = &counters->context->gl;
   GLuint monitor = counters->trial_monitor;
   counters->trial_monitor = 0;
   if (monitor)
      return monitor;

   gl->GenPerfMonitorsAMD(1, &monitor);
   for (unsigned i = 0; i < counters->count; i++) {
      struct selected_counter *counter = &counters->selected[i];
      gl->SelectPerfMonitorCountersAMD(monitor, GL_TRUE, counter->group, 1,
                                       &counter->id);
   }
   return monitor;
}

static bool
driver_accepts_selection(struct counters *counters)
{
   struct context *context = counters->context;
   const GLuint monitor = make_monitor(counters);
   counters->trial_monitor = monitor;

   const struct hushed hushed = context_hush(context);
   context->gl.BeginPerfMonitorAMD(monitor);
   context->gl.EndPerfMonitorAMD(monitor);
   return context_unhush(context, hushed);
}

static void
begin(struct provider *provider, struct sample *sample)
{
   struct counters *counters = (struct counters *)provider;
   GLuint *monitor = provider_data(provider, sample);
   if (!*monitor)
      *monitor = make_monitor(counters);
   counters->context->gl.BeginPerfMonitorAMD(*monitor);
}

static void
end(struct provider *provider, struct sample *sample)
{
   const GLuint *monitor = provider_data(provider, sample);
   ((struct counters *)provider)->context->gl.EndPerfMonitorAMD(*monitor);
}

static bool
is_ready(struct provider *provider, struct sample *sample)
{
   const GLuint *monitor = provider_data(provider, sample);
   GLuint available = 0;
   ((struct counters *)provider)
      ->context->gl.GetPerfMonitorCounterDataAMD(
         *monitor, GL_PERFMON_RESULT_AVAILABLE_AMD, sizeof(available),
         &available, NULL);
   return available;
}

/* Results come in the order of selection, so the search ends at its start. */
static const struct selected_counter *
find_selected(const struct counters *counters, unsigned start, GLuint group,
              GLuint id)
{
   for (unsigned i = 0; i < counters->count; i++) {
      const struct selected_counter *counter =
         &counters->selected[(start + i) % counters->count];
      if (counter->group == group && counter->id == id)
         return counter;
   }
   return NULL;
}

static double
take_value(GLenum type, const GLuint **cursor)
{
   union {
      uint64_t u64;
      uint32_t u32;
      float f32;
   } value;
   const unsigned words = type == GL_UNSIGNED_INT64_AMD ? 2 : 1;
   memcpy(&value, *cursor, words * sizeof(GLuint));
   *cursor += words;

   if (type == GL_UNSIGNED_INT64_AMD)
      return (double)value.u64;
   return type == GL_UNSIGNED_INT ? (double)value.u32 : (double)value.f32;
}

/* What the driver could not measure reads 0, which is not a value. */
static bool
is_voided_by(uint32_t status, const struct selected_counter *counter)
{
   switch (status) {
   case CROCUS_PERF_OK:
      return false;
   case CROCUS_PERF_BUSY:
   case CROCUS_PERF_HELD:
   case CROCUS_PERF_DENIED:
   case CROCUS_PERF_REFUSED:
   case CROCUS_PERF_REPORTS_LOST:
   case CROCUS_PERF_COMPUTE_UNCOUNTED:
   case 11: /* out of descriptors */
      return counter->needs_set;
   case 10: /* preempted */
      return counter->needs_set || counter->is_gpu_time;
   default:
      return true;
   }
}

static void
read_values(struct provider *provider, struct sample *sample, double *values)
{
   const struct counters *counters = (struct counters *)provider;
   const GLuint *monitor = provider_data(provider, sample);
   GLint size_B = 0;
   counters->context->gl.GetPerfMonitorCounterDataAMD(
      *monitor, GL_PERFMON_RESULT_AMD,
      counters->count * RESULT_WORDS * sizeof(GLuint), counters->result,
      &size_B);

   uint32_t status = SPOOL_EXACT;
   const GLuint *cursor = counters->result;
   const GLuint *limit = cursor + size_B / sizeof(GLuint);
   for (unsigned i = 0; cursor < limit; i++) {
      const struct selected_counter *counter =
         find_selected(counters, i, cursor[0], cursor[1]);
      if (!counter)
         break;
      cursor += 2;
      const double value = take_value(counter->type, &cursor);
      if (counter->is_status)
         status = (uint32_t)value;
      provider_set(values, counter->metric, value);
   }

   sample_flag(sample, status);
   for (unsigned i = 0; status != SPOOL_EXACT && i < counters->count; i++) {
      const struct selected_counter *counter = &counters->selected[i];
      if (!counter->is_status && is_voided_by(status, counter))
         provider_set(values, counter->metric, NAN);
   }
}

static void
clear(struct provider *provider)
{
   free(((struct counters *)provider)->result);
}

void
provider_counters_add(struct context *context)
{
   static const struct provider_ops ops = {
      .sample_B = sizeof(GLuint),
      .begin = begin,
      .end = end,
      .is_ready = is_ready,
      .read = read_values,
      .clear = clear,
   };
   const size_t most = context->session->metric_count + 1;
   struct counters *counters =
      context->gl.has_monitors
         ? calloc(1, sizeof(*counters) + most * sizeof(counters->selected[0]))
         : NULL;
   if (!counters)
      return;

   counters->context = context;
   counters->result = calloc(most * RESULT_WORDS, sizeof(GLuint));
   find_counters(counters);

   /* Other drivers have no status, and their names may mean other things. */
   if (!counters->result || !counters->has_status ||
       !driver_accepts_selection(counters))
      row_queue_unclaim(&context->rows, SPOOL_PROVIDER_COUNTERS);
   row_queue_add_provider(&context->rows, SPOOL_PROVIDER_COUNTERS,
                          &counters->base, &ops);
}
