/* SPDX-License-Identifier: MIT */

#include "oa_share.h"

#include <stdlib.h>

#include "hw/oa_sum.h"

/* A context's clock stops, and the report is written, at unknown moments of a
 * switch. In the kernel's selftest logs a whole switch takes up to 42 us.
 */
#define SWITCH_NS 50000

enum user {
   OURS,
   OTHER,
   /* A report without a valid id, after one of ours. Either the GPU went idle,
    * or the kernel loaded our running context again: a lite restore.
    */
   UNIDENTIFIED,
};

struct walk {
   const struct oa_history *history;
   const struct oa_device *device;
   const struct oa_timed_report *begin, *end;
   uint32_t steps_for; /* enum oa_input: what must not wrap within a step */

   /* The history's reports from the begin's tick to the end's. */
   const struct oa_timed_report *reports;
   unsigned count;

   struct oa_totals ours;
   /* The unnamed stretches in which no A counter moved. */
   struct oa_totals idle;
   unsigned switches; /* reports that a context switch caused */
   int64_t left_out_ticks;
};

static bool
has_all_reports(const struct walk *walk)
{
   return walk->history->newest_ticks > walk->end->ticks;
}

static bool
is_switch(const struct walk *walk, const struct oa_report *report)
{
   return report->dw[OA_REPORT_ID_DW] &
          walk->device->format->context_switch_bit;
}

static enum user
user_after(const struct walk *walk, const struct oa_report *report)
{
   const uint32_t id = report->dw[OA_REPORT_CONTEXT_DW];

   if (!(report->dw[OA_REPORT_ID_DW] & OA_REPORT_CONTEXT_IS_VALID))
      return UNIDENTIFIED;
   return id != OA_HIDDEN_CONTEXT_ID &&
                (id == walk->begin->report.dw[OA_REPORT_CONTEXT_DW] ||
                 id == walk->end->report.dw[OA_REPORT_CONTEXT_DW])
             ? OURS
             : OTHER;
}

static enum oa_coverage
add_stretch(const struct walk *walk, const struct oa_timed_report *from,
            const struct oa_timed_report *to, struct oa_totals *totals)
{
   totals->ticks += to->ticks - from->ticks;
   return oa_history_add_steps(walk->history, walk->device, walk->steps_for,
                               from, to, totals);
}

static void
add_unidentified_stretch(struct walk *walk, const struct oa_timed_report *from,
                         const struct oa_timed_report *to)
{
   struct oa_totals stretch = {0};
   bool has_work = false;

   if (add_stretch(walk, from, to, &stretch) != OA_COVERAGE_COMPLETE)
      return;
   for (unsigned i = 0; i < OA_MAX_A_COUNTERS; i++)
      has_work |= stretch.a[i] != 0;

   /* Another context's work would have begun with a report that names it. */
   struct oa_totals *sum = has_work ? &walk->ours : &walk->idle;
   sum->ticks += stretch.ticks;
   oa_add_report_counts(sum, &stretch);
}

/* For the context that the stream is filtered on. */
static enum oa_coverage
walk_by_id(struct walk *walk)
{
   const struct oa_timed_report *from = walk->begin;
   enum user user = OURS;

   for (unsigned i = 0; i < walk->count; i++) {
      const struct oa_timed_report *report = &walk->reports[i];
      const enum user next = user_after(walk, &report->report);

      /* One unnamed stretch may follow another, and each is judged by itself.
       * Within the tick of either end, only what the report says can tell on
       * which side of that end it lies.
       */
      if ((next == user &&
           !(next == UNIDENTIFIED && is_switch(walk, &report->report))) ||
          (next == UNIDENTIFIED && user == OTHER) ||
          (report->ticks == walk->begin->ticks && next != OTHER) ||
          (report->ticks == walk->end->ticks && user != OTHER))
         continue;

      if (user == UNIDENTIFIED)
         add_unidentified_stretch(walk, from, report);
      else if (user == OURS && add_stretch(walk, from, report, &walk->ours) !=
                                  OA_COVERAGE_COMPLETE)
         return OA_COVERAGE_LOST;
      from = report;
      user = next;
   }
   if (user != OTHER)
      return add_stretch(walk, from, walk->end, &walk->ours);
   return has_all_reports(walk) ? OA_COVERAGE_LOST : OA_COVERAGE_PENDING;
}

/* For any other context. It runs at both ends, so of two switches the first
 * takes it out and the second brings it back. With more, the stretches in the
 * middle could be anyone's.
 */
static enum oa_coverage
walk_by_order(struct walk *walk)
{
   const struct oa_timed_report *switches[2];
   unsigned count = 0;

   for (unsigned i = 0; i < walk->count; i++) {
      const struct oa_timed_report *report = &walk->reports[i];
      if (report->ticks == walk->begin->ticks ||
          !is_switch(walk, &report->report) ||
          user_after(walk, &report->report) == UNIDENTIFIED)
         continue;
      if (count == ARRAY_SIZE(switches))
         return OA_COVERAGE_LOST;
      switches[count++] = report;
   }

   if (count < 2)
      return add_stretch(walk, walk->begin, walk->end, &walk->ours);
   walk->left_out_ticks = switches[1]->ticks - switches[0]->ticks;
   if (add_stretch(walk, walk->begin, switches[0], &walk->ours) !=
       OA_COVERAGE_COMPLETE)
      return OA_COVERAGE_LOST;
   return add_stretch(walk, switches[1], walk->end, &walk->ours);
}

/* Returns by how much the share's time then differs from the context's own. */
static int64_t
assign_idle_stretches(struct walk *walk, int64_t own_ticks)
{
   const int64_t missing_ticks = own_ticks - (int64_t)walk->ours.ticks;

   if (2 * missing_ticks > (int64_t)walk->idle.ticks) {
      walk->ours.ticks += walk->idle.ticks;
      oa_add_report_counts(&walk->ours, &walk->idle);
   }
   return llabs(own_ticks - (int64_t)walk->ours.ticks);
}

enum oa_coverage
oa_share_add_up(const struct oa_history *history,
                const struct oa_device *device,
                const struct oa_timed_report *begin,
                const struct oa_timed_report *end, struct oa_interval *interval,
                struct oa_totals *totals)
{
   struct walk walk = {history, device, begin, end, interval->inputs};
   bool has_our_id = false;

   if (oa_history_may_lack_reports(history, begin->ticks, end->ticks))
      return OA_COVERAGE_LOST;

   walk.reports =
      oa_history_range(history, begin->ticks, end->ticks, &walk.count);
   for (unsigned i = 0; i < walk.count; i++) {
      has_our_id |= user_after(&walk, &walk.reports[i].report) == OURS;
      walk.switches += is_switch(&walk, &walk.reports[i].report);
   }

   const enum oa_coverage coverage =
      has_our_id ? walk_by_id(&walk) : walk_by_order(&walk);
   if (coverage != OA_COVERAGE_COMPLETE)
      return coverage;

   /* The kernel holds the newest report back. There is no need to wait for it
    * if the times agree so closely that no further switch fits in.
    */
   const int64_t off_ticks = assign_idle_stretches(&walk, interval->own_ticks);
   if (!has_all_reports(&walk) && (off_ticks > OA_CLOCK_SLACK_TICKS ||
                                   interval->residency == OA_MAY_HAVE_SWITCHED))
      return OA_COVERAGE_PENDING;

   /* Two reloads of our own context look like a switch to walk_by_order(). */
   if (off_ticks > (int64_t)(interval->own_error_ticks +
                             oa_ns_to_ticks(device, SWITCH_NS) *
                                (1 + walk.switches / 2)) ||
       (walk.left_out_ticks && 2 * off_ticks > walk.left_out_ticks))
      return OA_COVERAGE_LOST;

   *totals = walk.ours;
   if ((int64_t)totals->ticks == end->ticks - begin->ticks) {
      interval->residency = walk.switches || interval->residency == OA_SWITCHED
                               ? OA_STAYED
                               : OA_UNDISTURBED;
      return OA_COVERAGE_COMPLETE;
   }

   /* Each report's time is rounded to a tick. Any more is time that the GPU
    * spent on saving or restoring the context, with the context's clock
    * stopped.
    */
   interval->residency = OA_SWITCHED;
   if (totals->ticks >
       interval->own_ticks + interval->own_error_ticks + walk.switches)
      totals->switch_ticks = totals->ticks - interval->own_ticks;

   /* Over a long time, Gen11's measured rate is less precise than the reports.
    */
   if (interval->own_error_ticks > 2 * OA_CLOCK_SLACK_TICKS + walk.switches &&
       off_ticks <= (int64_t)interval->own_error_ticks)
      interval->own_ticks = totals->ticks;
   return OA_COVERAGE_COMPLETE;
}
