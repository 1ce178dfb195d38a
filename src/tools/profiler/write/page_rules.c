/* SPDX-License-Identifier: MIT */

#include "page_rules.h"

#include "describe.h"
#include "profiler/analysis/verdict.h"

const char *
sum_name(unsigned sum)
{
   static const char *names[SUM_COUNT] = {
      [SUM_FRAMES] = "frames",
      [SUM_HITCHES] = "hitches",
      [SUM_UNTIMED_FRAMES] = "untimed_frames",
      [SUM_MEASURING] = "measuring_ns",
      [SUM_MEMORY_B] = "memory_bytes",
      [SUM_MEMORY_TIME] = "memory_ns",
      [SUM_COMMANDS] = "commands",
      [SUM_TIMED_COMMANDS] = "timed_commands",
      [SUM_WAITS] = "waits",
      [SUM_WAIT_TIME] = "wait_ns",
   };
   static const struct {
      unsigned first;
      const char *prefix;
      const char *const *names;
   } groups[] = {
      {SUM_ACTIVITY, "time_ns", queue_activity_names},
      {SUM_STAGE, "bottleneck_ns", bottleneck_names},
      {SUM_OF_HITCHES, "hitches_ns", cause_names},
      {SUM_OF_FRAMES, "frames_ns", cause_names},
      {SUM_CAUSE, "cause_ns", cause_names},
   };
   if (sum >= SUM_COUNT)
      return text_printf("busy_ns.%u", sum - SUM_COUNT);
   for (unsigned i = 0; !names[sum]; i++) {
      if (sum >= groups[i].first)
         names[sum] = text_printf("%s.%s", groups[i].prefix,
                                  groups[i].names[sum - groups[i].first]);
   }
   return names[sum];
}

static json_t *
describe_sums(const double *sums)
{
   json_t *object = json_object();
   for (unsigned i = 0; i < SUM_COUNT; i++) {
      if (sums[i])
         json_object_set_new(object, sum_name(i), json_from_value(sums[i]));
   }
   return object;
}

static json_t *
describe_one_verdict(struct rules rules)
{
   json_t *parts = json_array(), *findings = json_array(),
          *notes = json_array();
   for (unsigned i = 0; i < rules.part_count; i++)
      json_array_append_new(parts, json_string(sum_name(rules.first_part + i)));

   FOR_EACH(const struct finding, finding, rules.findings) {
      json_t *conditions = json_array();
      for (unsigned i = 0; i < G_N_ELEMENTS(finding->conditions); i++)
         json_array_append_new(
            conditions,
            json_pack("{sf so}", "least", finding->conditions[i].least,
                      "weights",
                      describe_sums(finding->conditions[i].weights)));
      json_array_append_new(
         findings,
         json_pack("{ss? ss ss so}", "largest",
                   finding->largest == NONE ? NULL : sum_name(finding->largest),
                   "bottleneck", finding->bottleneck, "reason", finding->reason,
                   "conditions", conditions));
   }
   FOR_EACH(const struct note, note, rules.notes)
      json_array_append_new(
         notes,
         json_pack("{ss ss? sI sf so so sb}", "before", note->before, "after",
                   note->after, "decimals", (json_int_t)note->decimals, "least",
                   note->least, "dividend", describe_sums(note->dividend),
                   "divisor", describe_sums(note->divisor), "caution",
                   note->is_caution));
   return json_pack("{so so so}", "parts", parts, "findings", findings, "notes",
                    notes);
}

json_t *
describe_rules(const struct analysis *analysis)
{
   const struct profile *profile = analysis->profile;
   json_t *advised = json_array();
   for (unsigned rank = 0;
        profile->queues->len && rank < analysis->queues.kernels->len; rank++) {
      if (verdict_advises_on(&analysis->queues, rank))
         json_array_append_new(advised, json_integer(rank));
   }
   return json_pack(
      "{so so* so ss ss so}", "frames",
      describe_one_verdict(rules_of_frames(profile)), "queues",
      profile->queues->len ? describe_one_verdict(rules_of_queues(profile))
                           : NULL,
      "start_up", describe_sums(analysis->start_up_sums), "start_up_note",
      START_UP_NOTE, "stages_title", STAGES_TITLE, "advised_kernels", advised);
}
