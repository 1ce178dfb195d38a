/* SPDX-License-Identifier: MIT */

/* Our driver's counters, through GL_AMD_performance_monitor. */

#include <crocus-perf.h>
#include <math.h>
#include <stdlib.h>

#include "provider.h"

#define STATUS_COUNTER "Result Status"
#define MAX_GROUPS     256
#define MAX_SELECTED   (SPOOL_MAX_METRICS + 1)

struct selected_counter {
   GLuint group;
   GLuint id;
   GLenum type;
   int metric; /* -1 for a status that nobody asked for */
   bool is_status;
};

struct monitor_selection {
   struct selected_counter counters[MAX_SELECTED];
   unsigned count;
   bool has_status;
   GLuint result[MAX_SELECTED * 4];
};

static void
consider_counter(struct context *context, GLuint group, GLuint id)
{
   struct monitor_selection *selection = context->selection;
   char name[SPOOL_MAX_NAME_B] = "";
   context->gl.GetPerfMonitorCounterStringAMD(group, id, sizeof(name) - 1, NULL,
                                              name);

   struct selected_counter counter = {
      .group = group,
      .id = id,
      .metric = -1,
      .is_status = !selection->has_status && strcmp(name, STATUS_COUNTER) == 0,
   };
   for (uint32_t i = 0; i < context->session->metric_count; i++) {
      if (context->provider_of[i] == SPOOL_PROVIDER_NONE &&
          strcmp(context->session->metrics[i].counter_name, name) == 0) {
         context->provider_of[i] = SPOOL_PROVIDER_COUNTERS;
         counter.metric = i;
         break;
      }
   }
   if (counter.metric < 0 && !counter.is_status)
      return;

   context->gl.GetPerfMonitorCounterInfoAMD(group, id, GL_COUNTER_TYPE_AMD,
                                            &counter.type);
   selection->has_status |= counter.is_status;
   selection->counters[selection->count++] = counter;
}

static void
find_counters(struct context *context)
{
   GLuint groups[MAX_GROUPS];
   GLint group_count = 0;
   context->gl.GetPerfMonitorGroupsAMD(&group_count, MAX_GROUPS, groups);

   for (GLint i = 0; i < group_count && i < MAX_GROUPS; i++) {
      GLuint ids[SPOOL_MAX_METRICS];
      GLint count = 0, max_active;
      context->gl.GetPerfMonitorCountersAMD(groups[i], &count, &max_active,
                                            SPOOL_MAX_METRICS, ids);
      for (GLint j = 0; j < count && j < SPOOL_MAX_METRICS; j++)
         consider_counter(context, groups[i], ids[j]);
   }
}

static void
begin(struct context *context, struct sample *sample)
{
   const struct gl_api *gl = &context->gl;
   if (!sample->monitor) {
      gl->GenPerfMonitorsAMD(1, &sample->monitor);
      for (unsigned i = 0; i < context->selection->count; i++) {
         struct selected_counter *counter = &context->selection->counters[i];
         gl->SelectPerfMonitorCountersAMD(sample->monitor, GL_TRUE,
                                          counter->group, 1, &counter->id);
      }
   }
   gl->BeginPerfMonitorAMD(sample->monitor);
}

static void
end(struct context *context, struct sample *sample)
{
   context->gl.EndPerfMonitorAMD(sample->monitor);
}

/* The context is new, so any error that we take from it is our own. */
static bool
driver_accepts_selection(struct context *context)
{
   begin(context, context->free_samples);
   if (context->gl.GetError() != GL_NO_ERROR)
      return false;
   end(context, context->free_samples);
   return true;
}

static void
claim(struct context *context)
{
   if (!context->gl.has_monitors ||
       !(context->selection = calloc(1, sizeof(*context->selection))))
      return;

   /* Other drivers have no status, and their names may mean other things. */
   find_counters(context);
   if (context->selection->has_status && driver_accepts_selection(context))
      return;

   memset(context->provider_of, SPOOL_PROVIDER_NONE,
          sizeof(context->provider_of));
}

static bool
is_ready(struct context *context, struct sample *sample)
{
   GLuint available = 0;
   context->gl.GetPerfMonitorCounterDataAMD(
      sample->monitor, GL_PERFMON_RESULT_AVAILABLE_AMD, sizeof(available),
      &available, NULL);
   return available;
}

/* Results come in the order of selection, so the search ends at its start. */
static const struct selected_counter *
find_selected(const struct monitor_selection *selection, unsigned start,
              GLuint group, GLuint id)
{
   for (unsigned i = 0; i < selection->count; i++) {
      const struct selected_counter *counter =
         &selection->counters[(start + i) % selection->count];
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

/* The other causes cost only the counters that need the OA unit. */
static bool
costs_all(uint32_t status)
{
   return status >= CROCUS_PERF_GPU_RESET;
}

static void
read_values(struct context *context, struct sample *sample, double *values)
{
   struct monitor_selection *selection = context->selection;
   GLint size_B = 0;
   context->gl.GetPerfMonitorCounterDataAMD(
      sample->monitor, GL_PERFMON_RESULT_AMD, sizeof(selection->result),
      selection->result, &size_B);

   uint32_t status = SPOOL_EXACT;
   const GLuint *cursor = selection->result;
   const GLuint *limit = cursor + size_B / sizeof(GLuint);
   for (unsigned i = 0; cursor < limit; i++) {
      const struct selected_counter *counter =
         find_selected(selection, i, cursor[0], cursor[1]);
      if (!counter)
         break;
      cursor += 2;
      const double value = take_value(counter->type, &cursor);
      if (counter->is_status)
         status = (uint32_t)value;
      if (counter->metric >= 0)
         values[counter->metric] = value;
   }

   /* What the driver could not measure reads 0, which is not a value. */
   sample_flag(sample, status);
   for (unsigned i = 0; status != SPOOL_EXACT && i < selection->count; i++) {
      const int metric = selection->counters[i].metric;
      if (metric >= 0 && !selection->counters[i].is_status &&
          (costs_all(status) || context->session->metrics[metric].needs_set))
         values[metric] = NAN;
   }
}

const struct provider provider_counters = {
   .claim = claim,
   .begin = begin,
   .end = end,
   .is_ready = is_ready,
   .read = read_values,
};
