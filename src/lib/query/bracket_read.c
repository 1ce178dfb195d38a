/* SPDX-License-Identifier: MIT */

/*
 * Computes the results of one measurement with a query (a "bracket") from the
 * memory that the GPU filled.
 */

#include "query.h"

#include "util/os_time.h"

#include "hw/oa_mdapi.h"
#include "hw/oa_ticks.h"
#include "i915/oa_access.h"

struct bracket {
   const struct bracket_head *head;
   struct oa_snapshot begin, end;
   struct oa_interval interval;
};

/* The GPU writes a measurement's results to memory in several parts. If a part
 * is still missing this long after the GPU ran the commands that end the
 * measurement, we stop waiting for that part.
 */
#define LANDING_DEADLINE_NS (2 * ONE_SECOND_IN_NS)

/* Returns whether there is no point in waiting longer for the results of one
 * measurement ("bracket"). That is so if the GPU has stored all the begin and
 * end values, or if it ran the end commands more than LANDING_DEADLINE_NS ago.
 * This is for callers that do not know whether the batch has finished.
 */
static bool
has_landed(const struct crocus_perf_query *query, const struct bracket *bracket)
{
   const struct oa_device *core = &query->device->core;
   uint64_t now_ticks;

   if (oa_snapshot_landed(&bracket->end) && oa_snapshot_landed(&bracket->begin))
      return true;
   return oa_snapshot_has_values(&bracket->end) &&
          oa_kernel_read_ticks(&query->device->kernel, &now_ticks) &&
          oa_ticks_wrap(now_ticks - oa_snapshot_ticks(&bracket->end, false)) >
             oa_ns_to_ticks(core, LANDING_DEADLINE_NS);
}

static void
note_possible_reset(const struct crocus_perf_query *query,
                    const struct bracket *bracket)
{
   if (query->reader)
      oa_reader_note_possible_reset(query->reader, bracket->head->issued_ticks);
}

/* Fills in *bracket, which describes one measurement with the query, from the
 * memory that the GPU wrote. Fails unless the GPU has stored the counters at
 * both the begin and the end, and the timestamp cannot have wrapped unnoticed
 * between them.
 */
static enum crocus_perf_status
open_bracket(const struct crocus_perf_query *query, const void *memory,
             uint32_t flags, struct bracket *bracket)
{
   if (flags & ~CROCUS_PERF_READ_FINISHED)
      return lib_fail(CROCUS_PERF_INVALID, "unknown flags 0x%x", flags);
   const enum crocus_perf_status status = bracket_check(query, memory);
   if (status)
      return status;

   bracket->head = memory;
   bracket->begin = bracket_snapshot(query, memory, BRACKET_BEGIN);
   bracket->end = bracket_snapshot(query, memory, BRACKET_END);
   bracket->interval = (struct oa_interval){
      .begin = &bracket->begin, .end = &bracket->end, .wanted = query->layout};
   /* A "gauge" is a register that the GPU stores at both ends of the
    * measurement, and whose values are used without subtracting them.
    * oa_sum_add() later treats the first gauge as the GPU's frequency. So
    * declare one gauge if the query stores the frequency, and none otherwise.
    */
   bracket->interval.wanted.gauge_count =
      !!(query->extras & CROCUS_PERF_EXTRA_FREQUENCY);

   if (!(flags & CROCUS_PERF_READ_FINISHED) && !has_landed(query, bracket))
      return CROCUS_PERF_NOT_READY;
   if (!oa_snapshot_has_values(&bracket->end) ||
       !oa_snapshot_has_values(&bracket->begin)) {
      if (!(flags & CROCUS_PERF_READ_FINISHED))
         return CROCUS_PERF_NOT_READY;
      note_possible_reset(query, bracket);
      return lib_explain(CROCUS_PERF_GPU_RESET);
   }

   const int64_t wrap_ns =
      oa_ticks_to_ns(&query->device->core, BITFIELD64_BIT(OA_TICK_BITS));
   if (os_time_get_nano() - bracket->head->prepared_ns >
          MIN2(BRACKET_LIFETIME_NS, wrap_ns) ||
       oa_ticks_between(oa_snapshot_ticks(&bracket->begin, false),
                        oa_snapshot_ticks(&bracket->end, false)) < 0)
      return lib_fail(CROCUS_PERF_REPORTS_LOST,
                      "the bracket began over 45 minutes ago, or its begin ran "
                      "after its end, so the GPU's timestamp may have wrapped "
                      "unnoticed; measure again, and read the result sooner");
   return CROCUS_PERF_OK;
}

/* Checks one measurement ("bracket") against the reports, which are copies of
 * the counters, that the kernel's i915 perf stream has delivered. If the
 * measurement's hardware counters cannot be trusted, it marks them as lost in
 * *outcome. If reports that it needs have not arrived yet, it waits for them if
 * "flags" has CROCUS_PERF_READ_FINISHED, and otherwise returns false.
 */
static bool
check_reports(const struct crocus_perf_query *query, struct bracket *bracket,
              uint32_t flags, struct oa_outcome *outcome,
              struct oa_totals *stream_counts)
{
   const bool may_wait = flags & CROCUS_PERF_READ_FINISHED;
   int64_t pending_ns = 0;

   for (;; os_time_sleep(OA_STREAM_WAIT_US)) {
      if (oa_interval_needs_stream(&query->device->core, &bracket->interval))
         oa_reader_read(query->reader);
      if (oa_reader_check(query->reader, bracket->head->issued_ticks,
                          &bracket->interval, may_wait ? &pending_ns : NULL,
                          outcome, stream_counts))
         return true;
      if (!may_wait)
         return false;
   }
}

/* Returns whether the status belongs to a finished measurement, good or failed,
 * so that there are values to give the caller. Returns false if the status says
 * that the call was invalid or that the result is not ready.
 */
static bool
is_outcome(enum crocus_perf_status status)
{
   return (unsigned)status < OA_STATUS_COUNT;
}

static struct oa_outcome
first_outcome(const struct crocus_perf_query *query,
              const struct bracket_head *head)
{
   const struct oa_perf_params stream = {
      .set = head->set,
      .without_samples = head->without_samples,
   };
   return oa_access_outcome(
      query->inputs | oa_selection_inputs(&query->device->core.metrics,
                                          head->set, query->request.selection),
      &stream);
}

/* Computes how much each raw counter grew during the measurement that is stored
 * in "memory", and puts the results in *sum. *outcome records which of them
 * could not be measured. If the data of the GPU's counter hardware (the OA
 * unit) is missing, the pipeline statistics and the time are still valid.
 */
static enum crocus_perf_status
measure(const struct crocus_perf_query *query, const void *memory,
        uint32_t flags, struct oa_outcome *outcome, struct oa_sum *sum)
{
   const struct oa_device *core = &query->device->core;
   struct bracket bracket;
   struct oa_totals stream_counts;
   struct oa_preemption *preemption = &query->device->gpu->preemption;

   *sum = (struct oa_sum){0};
   const enum crocus_perf_status status =
      open_bracket(query, memory, flags, &bracket);
   if (status) {
      *outcome = (struct oa_outcome){(enum oa_status)status, OA_ALL_INPUTS,
                                     OA_ALL_INPUTS};
      return status;
   }

   *outcome = first_outcome(query, bracket.head);

   const bool lacks_report =
      query->reader && !(oa_snapshot_has_report(&bracket.begin) &&
                         oa_snapshot_has_report(&bracket.end));
   if (lacks_report)
      oa_outcome_flag(outcome, oa_reader_note_possible_reset(
                                  query->reader, bracket.head->issued_ticks));

   oa_interval_drop_lost_inputs(&bracket.interval, outcome);
   oa_preemption_check(preemption, &bracket.interval, outcome);
   if (bracket.interval.wanted.report &&
       !check_reports(query, &bracket, flags, outcome, &stream_counts))
      return CROCUS_PERF_NOT_READY;
   oa_preemption_learn(preemption, &bracket.interval);
   oa_interval_drop_lost_inputs(&bracket.interval, outcome);
   oa_sum_add(sum, core, &bracket.interval, &stream_counts);

   if (lacks_report && outcome->status == OA_STATUS_REPORTS_LOST)
      return lib_fail(
         CROCUS_PERF_REPORTS_LOST,
         "the GPU wrote no OA report for the bracket: a reset had stopped the "
         "OA unit, or the query was disabled by then, or enabled for another "
         "context; keep it enabled for the batch's context, and measure again");
   return lib_core_status(outcome->status);
}

enum crocus_perf_status
crocus_perf_query_read(struct crocus_perf_query *query, const void *memory,
                       uint32_t flags, union crocus_perf_value *values,
                       size_t value_capacity)
{
   if (value_capacity < query->choice.count)
      return lib_fail(CROCUS_PERF_TOO_SMALL,
                      "value_capacity is %zu, but %u are needed",
                      value_capacity, query->choice.count);

   struct oa_sum sum;
   struct oa_outcome outcome;
   const enum crocus_perf_status status =
      measure(query, memory, flags, &outcome, &sum);

   if (is_outcome(status)) {
      oa_selection_evaluate(&query->device->core.metrics,
                            ((const struct bracket_head *)memory)->set,
                            query->request.selection, &outcome, &sum.totals,
                            lib_core_values(values));
   }
   return status;
}

enum crocus_perf_status
crocus_perf_query_read_mdapi(struct crocus_perf_query *query,
                             const void *memory, uint32_t flags, void *report,
                             size_t *report_B)
{
   const size_t room_B = *report_B, needed_B = query->info.mdapi_report_B;

   if (needed_B == 0)
      return lib_fail(CROCUS_PERF_INVALID,
                      "the query was created without the option mdapi; set it "
                      "in crocus_perf_query_options");
   *report_B = needed_B;
   if (!report)
      return CROCUS_PERF_OK;
   if (room_B < needed_B)
      return lib_fail(CROCUS_PERF_TOO_SMALL,
                      "report_B is %zu, but %zu are needed", room_B, needed_B);

   struct oa_sum sum;
   struct oa_outcome outcome;
   const enum crocus_perf_status status =
      measure(query, memory, flags, &outcome, &sum);

   if (is_outcome(status))
      oa_mdapi_write(&query->device->core, status ? &(struct oa_sum){0} : &sum,
                     report);
   return status;
}

enum crocus_perf_status
crocus_perf_query_read_extra(struct crocus_perf_query *query,
                             const void *memory, enum crocus_perf_extra extra,
                             uint64_t *begin, uint64_t *end)
{
   if (util_bitcount(extra) != 1 || !(query->extras & extra))
      return lib_fail(CROCUS_PERF_INVALID,
                      "0x%x is not one of the query's extras; pass a single "
                      "extra that the query was created with",
                      extra);

   struct bracket bracket;
   const enum crocus_perf_status status =
      open_bracket(query, memory, 0, &bracket);
   return status ? status
                 : query_extra(query, &bracket.interval, extra, begin, end);
}

enum crocus_perf_status
crocus_perf_query_read_register(struct crocus_perf_query *query,
                                const void *memory, size_t index,
                                uint32_t *begin, uint32_t *end)
{
   if (index >= query->layout.gauge_count - query->extra_gauge_count)
      return lib_fail(CROCUS_PERF_INVALID, "the query has no registers[%zu]",
                      index);

   struct bracket bracket;
   const enum crocus_perf_status status =
      open_bracket(query, memory, 0, &bracket);
   if (status == CROCUS_PERF_OK) {
      *begin =
         oa_snapshot_gauge(&bracket.begin, query->extra_gauge_count + index);
      *end = oa_snapshot_gauge(&bracket.end, query->extra_gauge_count + index);
   }
   return status;
}
