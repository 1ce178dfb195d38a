/* SPDX-License-Identifier: MIT */

#include "monitors.h"

#include <math.h>

/* Each counter's result is at most this many GLuints: the group id, the counter
 * id, and a value of up to 64 bits.
 */
#define RESULT_WORDS 4

unsigned
monitor_groups(const struct gl_api *gl, GLuint groups[MONITOR_MAX_GROUPS])
{
   GLint count = 0;
   if (gl->has_monitors)
      gl->GetPerfMonitorGroupsAMD(&count, MONITOR_MAX_GROUPS, groups);
   return count < MONITOR_MAX_GROUPS ? count : MONITOR_MAX_GROUPS;
}

void
monitor_visit_group(const struct gl_api *gl, GLuint group,
                    monitor_counter_visitor *visit, void *data)
{
   GLint count = 0, max_active;
   gl->GetPerfMonitorCountersAMD(group, &count, &max_active, 0, NULL);
   GLuint *ids = calloc(count + 1, sizeof(GLuint));
   if (!ids)
      return;

   gl->GetPerfMonitorCountersAMD(group, &(GLint){0}, &max_active, count, ids);
   for (GLint i = 0; i < count; i++) {
      char name[SPOOL_MAX_NAME_B] = "";
      gl->GetPerfMonitorCounterStringAMD(group, ids[i], sizeof(name) - 1, NULL,
                                         name);
      visit(group, ids[i], name, data);
   }
   free(ids);
}

void
monitor_visit_all(const struct gl_api *gl, monitor_counter_visitor *visit,
                  void *data)
{
   GLuint groups[MONITOR_MAX_GROUPS];
   const unsigned count = monitor_groups(gl, groups);
   for (unsigned i = 0; i < count; i++)
      monitor_visit_group(gl, groups[i], visit, data);
}

bool
monitor_try(struct context *context, GLuint monitor)
{
   const struct error_trap trap = context_begin_error_trap(context);
   context->gl.BeginPerfMonitorAMD(monitor);
   context->gl.EndPerfMonitorAMD(monitor);
   return context_end_error_trap(context, trap);
}

struct monitors *
monitors_new(struct context *context)
{
   const size_t most = context->session->metric_count + 1;
   struct monitors *monitors =
      context->gl.has_monitors
         ? calloc(1, sizeof(*monitors) + most * sizeof(monitors->selected[0]))
         : NULL;
   if (!monitors)
      return NULL;

   monitors->context = context;
   monitors->result = calloc(most * RESULT_WORDS, sizeof(GLuint));
   if (monitors->result)
      return monitors;
   free(monitors);
   return NULL;
}

void
monitors_select(struct monitors *monitors, GLuint group, GLuint id, int metric)
{
   struct monitor_counter *counter = &monitors->selected[monitors->count++];
   *counter = (struct monitor_counter){group, id, .metric = metric};
   monitors->context->gl.GetPerfMonitorCounterInfoAMD(
      group, id, GL_COUNTER_TYPE_AMD, &counter->type);
}

static GLuint
make_monitor(struct monitors *monitors)
{
   const struct gl_api *gl = &monitors->context->gl;
   GLuint monitor = monitors->trial_monitor;
   monitors->trial_monitor = 0;
   if (monitor)
      return monitor;

   gl->GenPerfMonitorsAMD(1, &monitor);
   for (unsigned i = 0; i < monitors->count; i++) {
      struct monitor_counter *counter = &monitors->selected[i];
      gl->SelectPerfMonitorCountersAMD(monitor, GL_TRUE, counter->group, 1,
                                       &counter->id);
   }
   return monitor;
}

bool
monitors_try(struct monitors *monitors)
{
   monitors->trial_monitor = make_monitor(monitors);
   return monitor_try(monitors->context, monitors->trial_monitor);
}

void
monitors_begin(struct provider *provider, struct sample *sample)
{
   struct monitors *monitors = (struct monitors *)provider;
   struct monitor_sample *state = provider_data(provider, sample);
   state->failure = SPOOL_EXACT;
   if (!state->monitor)
      state->monitor = make_monitor(monitors);
   monitors->context->gl.BeginPerfMonitorAMD(state->monitor);
}

void
monitors_end(struct provider *provider, struct sample *sample)
{
   const struct monitors *monitors = (struct monitors *)provider;
   const struct monitor_sample *state = provider_data(provider, sample);
   if (!state->failure)
      monitors->context->gl.EndPerfMonitorAMD(state->monitor);
}

/* Ends the layer's performance monitor, because the program is starting one of
 * its own. "open" is the measurement in progress, which then gets no values, or
 * NULL. The flush is needed because the layer's monitors, even those that have
 * ended, keep the GPU's counters in use until their commands are submitted.
 */
void
monitors_yield(struct provider *provider, struct sample *open)
{
   if (open) {
      monitors_end(provider, open);
      ((struct monitor_sample *)provider_data(provider, open))->failure =
         SPOOL_PROGRAM_QUERY;
   }
   ((struct monitors *)provider)->context->gl.Flush();
}

bool
monitors_is_ready(struct provider *provider, struct sample *sample)
{
   const struct monitors *monitors = (struct monitors *)provider;
   const struct monitor_sample *state = provider_data(provider, sample);
   GLuint available = state->failure;
   if (!available)
      monitors->context->gl.GetPerfMonitorCounterDataAMD(
         state->monitor, GL_PERFMON_RESULT_AVAILABLE_AMD, sizeof(available),
         &available, NULL);
   return available;
}

static bool
is_counter(const struct monitor_counter *counter, const GLuint *result)
{
   return counter->group == result[0] && counter->id == result[1];
}

/* "result" points to the group id and counter id that precede a value in GL's
 * result data. Returns that counter's index in monitors->selected, or
 * monitors->count if it is not there. The search begins at "start", where it
 * usually succeeds at once, because Mesa returns results in the order of
 * selection.
 */
static unsigned
find_selected(const struct monitors *monitors, unsigned start,
              const GLuint *result)
{
   for (unsigned i = 0; i < monitors->count; i++) {
      const unsigned index = (start + i) % monitors->count;
      if (is_counter(&monitors->selected[index], result))
         return index;
   }
   return monitors->count;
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

void
monitors_read(struct provider *provider, struct sample *sample, double *values)
{
   struct monitors *monitors = (struct monitors *)provider;
   const struct monitor_sample *state = provider_data(provider, sample);
   GLint size_B = 0;
   sample_flag(sample, state->failure);
   if (!state->failure)
      monitors->context->gl.GetPerfMonitorCounterDataAMD(
         state->monitor, GL_PERFMON_RESULT_AMD,
         monitors->count * RESULT_WORDS * sizeof(GLuint), monitors->result,
         &size_B);

   for (unsigned i = 0; i < monitors->count; i++)
      monitors->selected[i].value = NAN;

   const GLuint *cursor = monitors->result;
   const GLuint *limit = cursor + size_B / sizeof(GLuint);
   for (unsigned index = 0; cursor + 2 < limit;) {
      const GLuint *result = cursor;
      index = find_selected(monitors, index, result);
      if (index == monitors->count)
         break;

      cursor += 2;
      const double value = take_value(monitors->selected[index].type, &cursor);
      for (; index < monitors->count &&
             is_counter(&monitors->selected[index], result);
           index++) {
         monitors->selected[index].value = value;
         provider_set(values, monitors->selected[index].metric, value);
      }
   }
}

void
monitors_clear(struct provider *provider)
{
   free(((struct monitors *)provider)->result);
}
