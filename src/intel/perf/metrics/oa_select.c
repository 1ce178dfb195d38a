/* SPDX-License-Identifier: MIT */

#include "oa_select.h"

#include <string.h>

static union oa_value
evaluate_constant(const struct oa_metrics *metrics, oa_equation_id id)
{
   return oa_equations[id].evaluate(&metrics->variables, NULL);
}

static bool
is_available(const struct oa_metrics *metrics, oa_equation_id availability)
{
   return availability == OA_NO_EQUATION ||
          evaluate_constant(metrics, availability).u64 != 0;
}

bool
oa_counter_available(const struct oa_metrics *metrics, unsigned counter)
{
   return is_available(metrics,
                       metrics->platform->counters[counter].availability);
}

bool
oa_counter_maximum(const struct oa_metrics *metrics, unsigned counter,
                   union oa_value *maximum)
{
   const oa_equation_id id = metrics->platform->counters[counter].maximum;
   if (id == OA_NO_EQUATION)
      return false;
   *maximum = evaluate_constant(metrics, id);
   return true;
}

const struct oa_equation *
oa_counter_equation(const struct oa_metrics *metrics, int set, unsigned counter)
{
   const struct oa_platform *platform = metrics->platform;
   oa_equation_id id = platform->counters[counter].without_set;
   if (id == OA_NO_EQUATION && set != OA_NO_SET)
      id = platform->supply[set * platform->counter_count + counter];
   return id == OA_NO_EQUATION ? NULL : &oa_equations[id];
}

const struct oa_write_list *
oa_set_mux_writes(const struct oa_metrics *metrics, int set)
{
   static const struct oa_write_list no_writes;
   const struct oa_set *entry = &metrics->platform->sets[set];

   for (unsigned i = 0; i < entry->mux_count; i++) {
      const struct oa_mux_config *mux = &oa_mux_configs[entry->first_mux + i];
      if (is_available(metrics, mux->availability))
         return &mux->writes;
   }
   return entry->mux_count == 0 ? &no_writes : NULL;
}

bool
oa_set_supplies(const struct oa_metrics *metrics, int set,
                struct oa_selection selection)
{
   for (unsigned i = 0; i < selection.count; i++) {
      if (!oa_counter_equation(metrics, set, selection.counters[i]))
         return false;
   }
   return true;
}

int
oa_next_set(const struct oa_metrics *metrics, int after,
            struct oa_selection selection)
{
   for (int set = after + 1; set < metrics->platform->set_count; set++) {
      if (oa_set_supplies(metrics, set, selection) &&
          oa_set_mux_writes(metrics, set))
         return set;
   }
   return OA_NO_SET;
}

struct oa_request
oa_request_mdapi(const struct oa_metrics *metrics)
{
   /* Intel's Metrics Discovery library normally uploads the metric set to
    * measure with. If it has not done so yet, we fall back on the set "TestOa",
    * as stock Mesa does.
    */
   int fallback = 0;
   for (int set = 0; set < metrics->platform->set_count; set++) {
      if (strcmp(oa_string(metrics->platform->sets[set].symbol), "TestOa") == 0)
         fallback = set;
   }
   return (struct oa_request){
      .preferred_set = fallback, .exact_set = true, .mdapi = true};
}

bool
oa_request_needs_set(const struct oa_metrics *metrics,
                     const struct oa_request *request)
{
   return request->mdapi ||
          !oa_set_supplies(metrics, OA_NO_SET, request->selection);
}

int
oa_choose_set(const struct oa_metrics *metrics,
              const struct oa_request *request, oa_accept_set_fn accept,
              void *data)
{
   const int preferred = request->preferred_set;

   if (preferred != OA_NO_SET &&
       oa_set_supplies(metrics, preferred, request->selection) &&
       (!accept || accept(data, preferred)))
      return preferred;
   if (request->exact_set)
      return OA_NO_SET;

   int set = OA_NO_SET;
   do {
      set = oa_next_set(metrics, set, request->selection);
   } while (set != OA_NO_SET &&
            (set == preferred || (accept && !accept(data, set))));
   return set;
}

static bool
some_set_supplies(const struct oa_metrics *metrics, const uint16_t *counters,
                  unsigned count)
{
   return oa_next_set(metrics, OA_NO_SET,
                      (struct oa_selection){counters, count}) != OA_NO_SET;
}

struct oa_conflict
oa_find_conflict(const struct oa_metrics *metrics,
                 struct oa_selection selection)
{
   const uint16_t *counters = selection.counters;
   unsigned last = 0, first = 0;

   while (last + 1 < selection.count &&
          some_set_supplies(metrics, counters, last + 1))
      last++;

   for (unsigned second = last; second < selection.count; second++) {
      for (unsigned i = 0; i < second; i++) {
         const uint16_t pair[] = {counters[i], counters[second]};
         if (!some_set_supplies(metrics, pair, 2))
            return (struct oa_conflict){i, second, .is_pair = true};
      }
   }

   while (first + 1 < last &&
          !some_set_supplies(metrics, counters + first + 1, last - first))
      first++;
   return (struct oa_conflict){first, last};
}

static unsigned
counter_inputs(const struct oa_metrics *metrics, int set, unsigned counter)
{
   const struct oa_equation *equation =
      oa_counter_equation(metrics, set, counter);
   const bool needs_set =
      metrics->platform->counters[counter].without_set == OA_NO_EQUATION;

   return (equation ? equation->inputs : 0) | (needs_set ? OA_INPUT_SET : 0);
}

unsigned
oa_selection_inputs(const struct oa_metrics *metrics, int set,
                    struct oa_selection selection)
{
   unsigned inputs = 0;
   for (unsigned i = 0; i < selection.count; i++)
      inputs |= counter_inputs(metrics, set, selection.counters[i]);
   return inputs;
}

uint32_t
oa_selection_registers(const struct oa_metrics *metrics, int set,
                       struct oa_selection selection)
{
   uint32_t mask = 0;
   for (unsigned i = 0; i < selection.count; i++) {
      const struct oa_equation *equation =
         oa_counter_equation(metrics, set, selection.counters[i]);
      if (equation)
         mask |= equation->register_mask;
   }
   return mask;
}

void
oa_selection_compute(const struct oa_metrics *metrics, int set,
                     struct oa_selection selection,
                     const struct oa_totals *totals, union oa_value *values)
{
   for (unsigned i = 0; i < selection.count; i++) {
      const struct oa_equation *equation =
         oa_counter_equation(metrics, set, selection.counters[i]);
      values[i] = equation ? equation->evaluate(&metrics->variables, totals)
                           : (union oa_value){0};
   }
}

/* Recomputes those of the selected counters that are frequencies, for a
 * measurement that was preempted. A frequency is a count of GPU cycles divided
 * by the time totals.ticks. The count includes the cycles spent on context
 * switches, but totals.ticks leaves their time out, so the frequency would be
 * too high. We therefore add that time (totals.switch_ticks) first.
 */
static void
correct_frequencies(const struct oa_metrics *metrics, int set,
                    struct oa_selection selection, struct oa_totals totals,
                    union oa_value *values)
{
   totals.ticks += totals.switch_ticks;
   for (unsigned i = 0; i < selection.count; i++) {
      const uint16_t *counter = &selection.counters[i];
      if (metrics->platform->counters[*counter].unit_kind == OA_UNIT_HZ)
         oa_selection_compute(metrics, set, (struct oa_selection){counter, 1},
                              &totals, &values[i]);
   }
}

void
oa_selection_evaluate(const struct oa_metrics *metrics, int set,
                      struct oa_selection selection, struct oa_outcome *outcome,
                      struct oa_totals *totals, union oa_value *values)
{
   if (totals->ticks > OA_MAX_MEASUREMENT_S * metrics->variables.timestamp_hz)
      oa_outcome_flag(outcome, OA_STATUS_TOO_LONG);
   if (oa_status_voids_all(outcome->status))
      *totals = (struct oa_totals){0};
   /* wall_ticks is the time from the measurement's start to its end. It is
    * meaningless if the machine was suspended in between, because the GPU's
    * timestamp then restarts.
    */
   if (outcome->status == OA_STATUS_SUSPENDED)
      totals->wall_ticks = 0;
   totals->status = outcome->status;

   oa_selection_compute(metrics, set, selection, totals, values);
   if (totals->switch_ticks)
      correct_frequencies(metrics, set, selection, *totals, values);
   for (unsigned i = 0; outcome->lost && i < selection.count; i++) {
      if (counter_inputs(metrics, set, selection.counters[i]) & outcome->lost)
         values[i] = (union oa_value){0};
   }
}
