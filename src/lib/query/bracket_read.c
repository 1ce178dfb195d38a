/* SPDX-License-Identifier: MIT */

/* From a bracket's memory to its results. */

#include "query.h"

#include "util/os_time.h"

#include "hw/oa_mdapi.h"
#include "hw/oa_ticks.h"

struct bracket {
   const struct bracket_head *head;
   struct oa_snapshot begin, end;
   struct oa_interval interval;
};

/* Whether both ends are there, and the time between them is certain. */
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
   /* The core takes the first gauge for the frequency. */
   bracket->interval.wanted.gauge_count =
      !!(query->extras & CROCUS_PERF_EXTRA_FREQUENCY);

   if (!oa_snapshot_landed(&bracket->end) ||
       !oa_snapshot_landed(&bracket->begin))
      return flags & CROCUS_PERF_READ_FINISHED
                ? lib_explain(CROCUS_PERF_GPU_RESET)
                : CROCUS_PERF_NOT_READY;

   if (os_time_get_nano() - bracket->head->prepared_ns > OA_LOOKBACK_NS ||
       oa_ticks_between(oa_snapshot_ticks(&bracket->begin, false),
                        oa_snapshot_ticks(&bracket->end, false)) < 0)
      return lib_fail(CROCUS_PERF_REPORTS_LOST,
                      "the bracket began over 45 minutes ago, or ran after its "
                      "end, so the GPU's timestamp may have wrapped unseen");
   return CROCUS_PERF_OK;
}

static enum crocus_perf_status
add_up(const struct crocus_perf_query *query, const struct bracket *bracket,
       uint32_t flags, struct oa_sum *sum)
{
   struct oa_unit *unit = query->device->unit;

   if (!query->layout.report) {
      oa_sum_add(sum, &unit->device, NULL, &bracket->interval);
      return CROCUS_PERF_OK;
   }
   if (!oa_snapshot_has_report(&bracket->begin) ||
       !oa_snapshot_has_report(&bracket->end))
      return lib_fail(CROCUS_PERF_REPORTS_LOST,
                      "the GPU wrote no OA report for the bracket: the query "
                      "was disabled by then, or enabled for another context");

   const int64_t deadline_ns = os_time_get_nano() + OA_STREAM_DEADLINE_NS;
   for (;; os_time_sleep(OA_STREAM_WAIT_US)) {
      const bool overdue = os_time_get_nano() > deadline_ns;

      simple_mtx_lock(&unit->lock);
      const enum oa_bridge bridge =
         oa_lookback_add(unit, bracket->head->era, &bracket->interval, sum);
      simple_mtx_unlock(&unit->lock);

      if (bridge == OA_BRIDGE_COMPLETE)
         return CROCUS_PERF_OK;
      if (bridge == OA_BRIDGE_BROKEN || overdue)
         return lib_explain(CROCUS_PERF_REPORTS_LOST);
      if (!(flags & CROCUS_PERF_READ_FINISHED))
         return CROCUS_PERF_NOT_READY;
   }
}

/* Leaves *sum empty, and *set as OA_NO_SET, unless it succeeds. */
static enum crocus_perf_status
measure(const struct crocus_perf_query *query, const void *memory,
        uint32_t flags, struct oa_sum *sum, int *set)
{
   struct bracket bracket;

   *sum = (struct oa_sum){0};
   *set = OA_NO_SET;
   enum crocus_perf_status status =
      open_bracket(query, memory, flags, &bracket);
   if (status || (status = add_up(query, &bracket, flags, sum)))
      return status;

   *set = bracket.head->set;
   return CROCUS_PERF_OK;
}

/* As opposed to a call that was wrong or early. */
static bool
is_outcome(enum crocus_perf_status status)
{
   return (unsigned)status < OA_STATUS_COUNT;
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
   int set;
   const enum crocus_perf_status status =
      measure(query, memory, flags, &sum, &set);

   if (is_outcome(status)) {
      sum.totals.status = status;
      lib_evaluate(query->device, set, query->request.selection, &sum.totals,
                   values);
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
                      "the query was created without the option mdapi");
   *report_B = needed_B;
   if (!report)
      return CROCUS_PERF_OK;
   if (room_B < needed_B)
      return lib_fail(CROCUS_PERF_TOO_SMALL,
                      "report_B is %zu, but %zu are needed", room_B, needed_B);

   struct oa_sum sum;
   int set;
   const enum crocus_perf_status status =
      measure(query, memory, flags, &sum, &set);

   if (is_outcome(status))
      oa_mdapi_write(&query->device->core, &sum, report);
   return status;
}

enum crocus_perf_status
crocus_perf_query_read_extra(struct crocus_perf_query *query,
                             const void *memory, enum crocus_perf_extra extra,
                             uint64_t *begin, uint64_t *end)
{
   if (util_bitcount(extra) != 1 || !(query->extras & extra))
      return lib_fail(CROCUS_PERF_INVALID,
                      "0x%x is not one of the query's extras", extra);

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
