/* SPDX-License-Identifier: MIT */

#include "oa_share.h"

#include <stdlib.h>

#include "hw/oa_sum.h"

/* For each preemption, we allow this much difference between two measures of
 * how long our context ran: by its own clock (CTX_TIMESTAMP), and by the
 * reports of the context switches. We do not know at which moment of a switch
 * the clock stops, or the report is written. In the kernel's selftest logs a
 * whole switch takes up to 42 us.
 */
#define SWITCH_NS 50000

enum user {
   OURS,
   OTHER,
   /* Our context was running, and then came a context switch whose report has
    * no valid context id. Either the GPU went idle, or the kernel resubmitted
    * our context while it was running (a "lite restore").
    */
   UNIDENTIFIED,
};

struct walk {
   const struct oa_history *history;
   const struct oa_device *device;
   const struct oa_timed_report *begin, *end;

   /* The counters that must not wrap between two reports, as a mask of enum
    * oa_input.
    */
   uint32_t steps_for;

   /* The reports of the i915 perf stream from the measurement's begin to its
    * end, inclusive.
    */
   const struct oa_timed_report *reports;
   unsigned count;

   struct oa_totals ours;
   /* The time and counts of the periods after a context switch whose report
    * names no context, and in which no A counter changed. The GPU was probably
    * idle then.
    */
   struct oa_totals idle;
   unsigned switches; /* how many of the reports a context switch caused */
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

   /* If the GPU did any work between "from" and "to", the work was ours:
    * another context would have started with a report that has its id.
    */
   struct oa_totals *sum = has_work ? &walk->ours : &walk->idle;
   sum->ticks += stretch.ticks;
   oa_add_report_counts(sum, &stretch);
}

/* Adds up the counts of the stretches between context switches in which our
 * context ran, recognizing them by the context id in each report. This works
 * only for the context that the i915 perf stream was opened for.
 */
static enum oa_coverage
walk_by_id(struct walk *walk)
{
   const struct oa_timed_report *from = walk->begin;
   enum user user = OURS;

   for (unsigned i = 0; i < walk->count; i++) {
      const struct oa_timed_report *report = &walk->reports[i];
      const enum user next = user_after(walk, &report->report);

      /* Skip the reports at which the running context does not change. A
       * context switch without an id counts as a change even after another such
       * switch, so that the time after each is classified separately. A report
       * in the same tick as "begin" or "end" could lie on either side of it, so
       * it counts only if it leaves our context at the beginning, or returns to
       * it at the end.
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

/* Adds up the counts of the stretches of time in which our context ran, when
 * the reports of context switches do not have its id. Our context runs at both
 * ends of the interval. So if there are two context switches, the first
 * preempts it and the second resumes it. With more switches, we cannot tell
 * whose the stretches in the middle are, and give up.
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

/* Counts the times in which the GPU looked idle (walk->idle) as our context's,
 * if that brings its total time closer to own_ticks, the time that
 * CTX_TIMESTAMP counted. Returns the difference that remains between the two
 * times.
 */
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

   /* The kernel delivers a report only once the next one is written, so a last
    * context switch may still be missing. Wait for it, unless the time that the
    * reports give our context matches CTX_TIMESTAMP's so closely that no
    * further switch fits in.
    */
   const int64_t off_ticks = assign_idle_stretches(&walk, interval->own_ticks);
   if (!has_all_reports(&walk) && (off_ticks > OA_CLOCK_SLACK_TICKS ||
                                   interval->residency == OA_MAY_HAVE_SWITCHED))
      return OA_COVERAGE_PENDING;

   /* Give up if the time that the reports give our context does not match
    * CTX_TIMESTAMP's. The second test catches a mistake of walk_by_order(): if
    * the kernel resubmits our running context twice, that looks like one
    * preemption, and the time in between is wrongly left out.
    */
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

   /* The time that the reports give our context may exceed CTX_TIMESTAMP's
    * (own_ticks) by one tick for each report, through rounding. Anything more
    * is time that the GPU spent saving or restoring the context, while
    * CTX_TIMESTAMP was stopped.
    */
   interval->residency = OA_SWITCHED;
   if (totals->ticks >
       interval->own_ticks + interval->own_error_ticks + walk.switches)
      totals->switch_ticks = totals->ticks - interval->own_ticks;

   /* On Gen11 own_ticks depends on a measured clock rate, whose error grows
    * with the interval. For a long interval the reports give the more precise
    * time, so use that.
    */
   if (interval->own_error_ticks > 2 * OA_CLOCK_SLACK_TICKS + walk.switches &&
       off_ticks <= (int64_t)interval->own_error_ticks)
      interval->own_ticks = totals->ticks;
   return OA_COVERAGE_COMPLETE;
}
