/* SPDX-License-Identifier: MIT */

#include "page_rules.h"

#include "describe.h"
#include "profiler/analysis/verdict.h"

#define NET_TIME_NOTE(left_out)                                                \
   "A frame's time runs from swap to swap. Its net time leaves out " left_out  \
   ", also on the GPU, and adds GPU work that outlasts the frame. The graph "  \
   "and the causes use the net time."
#define TIMES_NOTE                                                             \
   NET_TIME_NOTE("other windows' frames and what measuring costs")
#define REPLAY_TIMES_NOTE NET_TIME_NOTE("what replaying and measuring cost")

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

static json_t *
describe_idle_reasons(void)
{
   static const char *const texts[QUEUE_ACTIVITY_COUNT] = {
      [IN_KERNELS] = "Another device runs a kernel",
      [IN_TRANSFERS] = "Another device transfers",
      [IN_BUILDING] = "A program is being built",
      [IN_OVERHEAD] = "A command is being enqueued, started or reported",
      [IN_HOST] = "The host works or sleeps",
   };
   json_t *reasons = json_array();
   for (unsigned i = 0; i < QUEUE_ACTIVITY_COUNT; i++)
      json_array_append_new(reasons, json_pack("{ss ss}", "name",
                                               queue_activity_names[i], "text",
                                               texts[i]));
   return reasons;
}

/* Returns a JSON object that maps the name of each enum cause (the activities
 * that a frame's time can be blamed on) to a short text that says what held
 * such a frame back, such as "GPU" or "files".
 */
static json_t *
describe_sides(void)
{
   json_t *sides = json_object();
   for (unsigned cause = 0; cause < CAUSE_COUNT; cause++)
      json_object_set_new(
         sides, cause_names[cause],
         json_string(cause == CAUSE_GPU       ? "GPU"
                     : cause == CAUSE_IDLE    ? "neither CPU nor GPU"
                     : cause == CAUSE_IO      ? "files"
                     : cause == CAUSE_STARVED ? "other processes"
                     : cause == CAUSE_UNKNOWN ? "unknown"
                                              : "CPU"));
   return sides;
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
      "{so so* so ss ss so so so ss ss}", "frames",
      describe_one_verdict(rules_of_frames(profile)), "queues",
      profile->queues->len ? describe_one_verdict(rules_of_queues(profile))
                           : NULL,
      "start_up", describe_sums(analysis->start_up_sums), "start_up_note",
      START_UP_NOTE, "stages_title", STAGES_TITLE, "advised_kernels", advised,
      "sides", describe_sides(), "idle_reasons", describe_idle_reasons(),
      "cause_note", CAUSE_NOTE, "times_note",
      profile->options.is_replay ? REPLAY_TIMES_NOTE : TIMES_NOTE);
}
