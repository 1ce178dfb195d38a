/* SPDX-License-Identifier: MIT */

/*
 * A provider (a source of metric values) that reads the counters of any driver
 * through GL_AMD_performance_monitor.
 */

#include <math.h>

#include "capture/counter_list.h"
#include "monitors.h"
#include "providers.h"

struct group {
   GLuint id;
   GLuint first_counter;
   GLint max_active;
   bool is_usable;
   /* This group is one of a set of counter groups that the driver has accepted
    * together in one monitor. If the driver refuses to add a further group to
    * that monitor, the further group is tried with each member of the set, to
    * find which ones it conflicts with.
    */
   bool is_shared;
   bool is_exclusive;
};

static void
set_selected(const struct gl_api *gl, GLuint monitor, struct group *group,
             bool is_selected)
{
   gl->SelectPerfMonitorCountersAMD(monitor, is_selected, group->id, 1,
                                    &group->first_counter);
}

/* Returns whether the driver accepts a monitor with one counter from each of
 * the two groups. They may be the same group.
 */
static bool
work_together(struct context *context, struct group *first,
              struct group *second)
{
   const struct gl_api *gl = &context->gl;
   GLuint monitor;
   gl->GenPerfMonitorsAMD(1, &monitor);
   set_selected(gl, monitor, first, true);
   set_selected(gl, monitor, second, true);
   const bool works = monitor_try(context, monitor);
   gl->DeletePerfMonitorsAMD(1, &monitor);
   return works;
}

/* Sets is_exclusive on each group of counters that cannot be measured together
 * with some other group, so that crocus-perf never asks for two such groups at
 * once. For example, radeonsi can count for only one shader stage at a time.
 * GL_AMD_performance_monitor has no query for such conflicts, so this adds the
 * groups to a monitor one by one, and sees which the driver refuses.
 */
static void
find_exclusive_groups(struct context *context, struct group *groups,
                      unsigned count)
{
   const struct gl_api *gl = &context->gl;
   GLuint monitor;
   gl->GenPerfMonitorsAMD(1, &monitor);
   for (struct group *group = groups; group < groups + count; group++) {
      if (!group->is_usable)
         continue;
      set_selected(gl, monitor, group, true);
      group->is_shared = monitor_try(context, monitor);
      if (group->is_shared)
         continue;

      set_selected(gl, monitor, group, false);
      group->is_exclusive = true;
      group->is_usable = work_together(context, group, group);
      for (struct group *other = groups; group->is_usable && other < group;
           other++) {
         if (other->is_shared && !other->is_exclusive)
            other->is_exclusive = !work_together(context, group, other);
      }
   }
   gl->DeletePerfMonitorsAMD(1, &monitor);
}

static void
list_counter(GLuint group, GLuint id, const char *name, void *data)
{
   struct context *context = data;
   GLenum type = GL_NONE;
   context->gl.GetPerfMonitorCounterInfoAMD(group, id, GL_COUNTER_TYPE_AMD,
                                            &type);
   counter_list_add(
      &context->rows, name, "",
      &(struct spool_counter){
         .is_integer = type == GL_UNSIGNED_INT || type == GL_UNSIGNED_INT64_AMD,
         .is_percentage = type == GL_PERCENTAGE_AMD,
      });
}

void
provider_amd_monitor_list(struct context *context)
{
   const struct gl_api *gl = &context->gl;
   GLuint ids[MONITOR_MAX_GROUPS];
   struct group groups[MONITOR_MAX_GROUPS];
   const unsigned count = monitor_groups(gl, ids);

   /* On Intel's drivers, assume without testing that no two groups can be used
    * together. They accept a mix of groups without an error, but then return
    * wrong values.
    */
   const bool has_metric_sets = strstr(gl->renderer, "Intel") != NULL;
   for (unsigned i = 0; i < count; i++) {
      GLint counter_count = 0;
      groups[i] = (struct group){.id = ids[i]};
      gl->GetPerfMonitorCountersAMD(ids[i], &counter_count,
                                    &groups[i].max_active, 1,
                                    &groups[i].first_counter);
      groups[i].is_usable = counter_count > 0 && groups[i].max_active > 0;
      groups[i].is_exclusive = has_metric_sets;
   }
   if (count && !has_metric_sets)
      find_exclusive_groups(context, groups, count);

   for (unsigned i = 0; i < count; i++) {
      if (!groups[i].is_usable)
         continue;
      char name[SPOOL_MAX_NAME_B] = "";
      gl->GetPerfMonitorGroupStringAMD(ids[i], sizeof(name) - 1, NULL, name);
      counter_list_add_group(&context->rows, name,
                             &(struct spool_counter_group){
                                .provider = SPOOL_PROVIDER_AMD_MONITOR,
                                .max_active = groups[i].max_active,
                                .is_exclusive = groups[i].is_exclusive,
                             });
      monitor_visit_group(gl, ids[i], list_counter, context);
   }
}

static void
select_if_wanted(GLuint group, GLuint id, const char *name, void *data)
{
   struct monitors *monitors = data;
   for (int metric;
        (metric = counter_list_claim(&monitors->context->rows,
                                     SPOOL_PROVIDER_AMD_MONITOR, name)) >= 0;)
      monitors_select(monitors, group, id, metric);
}

/* Starts the monitor and hides any GL error from the program, because some
 * drivers refuse to start it while one of the program's monitors is running.
 */
static void
begin(struct provider *provider, struct sample *sample)
{
   struct context *context = ((struct monitors *)provider)->context;
   struct monitor_sample *state = provider_data(provider, sample);
   const struct error_trap trap = context_begin_error_trap(context);
   monitors_begin(provider, sample);
   if (!context_end_error_trap(context, trap))
      state->failure = SPOOL_NO_RESULT;
}

static void
read_values(struct provider *provider, struct sample *sample, double *values)
{
   const struct monitors *monitors = (struct monitors *)provider;
   monitors_read(provider, sample, values);
   for (unsigned i = 0; i < monitors->count; i++)
      sample_flag(sample, isnan(monitors->selected[i].value)
                             ? SPOOL_NO_RESULT
                             : SPOOL_UNVERIFIED);
}

void
provider_amd_monitor_add(struct context *context)
{
   static const struct provider_ops ops = {
      .sample_B = sizeof(struct monitor_sample),
      .begin = begin,
      .end = monitors_end,
      .yield = monitors_yield,
      .is_ready = monitors_is_ready,
      .read = read_values,
      .clear = monitors_clear,
   };
   struct monitors *monitors =
      counter_list_is_wanted(&context->rows, SPOOL_PROVIDER_AMD_MONITOR)
         ? monitors_new(context)
         : NULL;
   if (!monitors)
      return;

   monitor_visit_all(&context->gl, select_if_wanted, monitors);
   row_queue_add_provider(&context->rows, SPOOL_PROVIDER_AMD_MONITOR,
                          &monitors->base, &ops);
}
