/* SPDX-License-Identifier: MIT */

#include "oa_share.h"

#include <stdlib.h>

#include "hw/oa_sum.h"

/* We work out how long our context ran in two ways, from its own clock
 * (CTX_TIMESTAMP) and from the times of the hardware's reports of context
 * switches. The two may differ by this much for each preemption, because we do
 * not know at which moment of a switch the clock stops or the report is
 * written. In logs of the kernel's selftests, a whole switch takes up to 42 us.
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

   /* The counters that are being measured, as a mask of enum oa_input. Two
    * consecutive hardware reports must be so close in time that none of these
    * counters can wrap all the way round between them.
    */
   uint32_t steps_for;

   /* The reports of the i915 perf stream from the measurement's begin to its
    * end, inclusive.
    */
   const struct oa_timed_report *reports;
   unsigned count;

   struct oa_totals ours;
   /* The total time and counts of the periods in which the GPU was probably
    * idle. Such a period follows a context switch whose report names no
    * context, and none of the hardware's main (A) counters changed during it.
    */
   struct oa_totals idle;
   /* how many of "reports" were written for a context switch */
   unsigned switches;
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

   /* The time from "from" to "to" follows a context switch whose report has no
    * context id. If the GPU did any work in that time, the work was our
    * context's, because another context would have started with a report that
    * has its id. If it did no work, count the time as idle.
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

      /* "user" is who has had the GPU since "from", and "next" is who has it
       * after this report. Skip the report if it does not change who is
       * running. There are three special cases.
       *
       * A context switch without a context id (UNIDENTIFIED) is not skipped
       * after another such switch, so that the time after each is judged
       * separately as work or idleness.
       *
       * A report without a context id is skipped while another context has the
       * GPU.
       *
       * A report in the same tick as the measurement's begin or end could lie
       * on either side of it. It is skipped unless it switches to another
       * context at the begin, or away from another context at the end.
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

/* walk->idle holds the periods in which the GPU looked idle, and our context
 * may or may not have been loaded during them. This adds them to our context's
 * totals (walk->ours) if that brings its total time closer to own_ticks, the
 * running time that the context's own clock (CTX_TIMESTAMP) counted. Returns
 * the difference, in ticks, that remains between the total time and own_ticks.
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

   /* off_ticks is the difference between two measures of how long our context
    * ran: by the reports of the context switches, and by its own clock
    * (CTX_TIMESTAMP). The kernel delivers a report only once the next one is
    * written, so the report of a last switch may still be missing. Tell the
    * caller to wait for it, unless off_ticks is so small that there cannot have
    * been another switch.
    */
   const int64_t off_ticks = assign_idle_stretches(&walk, interval->own_ticks);
   if (!has_all_reports(&walk) && (off_ticks > OA_CLOCK_SLACK_TICKS ||
                                   interval->residency == OA_MAY_HAVE_SWITCHED))
      return OA_COVERAGE_PENDING;

   /* Give up if our context's running time according to the reports differs too
    * much (by off_ticks) from the time that its own clock counted. The test of
    * left_out_ticks catches a mistake of walk_by_order(), which takes any two
    * context switches for one preemption and leaves out the time between them.
    * If both switches were really the kernel resubmitting our running context,
    * that time was ours, and most of it shows up in off_ticks.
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

   /* totals->ticks is our context's running time according to the reports of
    * the context switches, and own_ticks is that time by the context's own
    * clock (CTX_TIMESTAMP). The first may exceed the second by the clock's
    * error, plus one tick of rounding for each switch. A larger excess is time
    * that the GPU spent saving or restoring the context while CTX_TIMESTAMP was
    * stopped, so record it as switch_ticks.
    */
   interval->residency = OA_SWITCHED;
   if (totals->ticks >
       interval->own_ticks + interval->own_error_ticks + walk.switches)
      totals->switch_ticks = totals->ticks - interval->own_ticks;

   /* own_ticks is how long our context ran by its own clock. On Gen11 that
    * figure depends on a measured clock rate, so its error grows with the
    * length of the interval. For a long interval the time from the reports of
    * the context switches (totals->ticks) is more precise, so use it instead,
    * provided that the two agree to within that error.
    */
   if (interval->own_error_ticks > 2 * OA_CLOCK_SLACK_TICKS + walk.switches &&
       off_ticks <= (int64_t)interval->own_error_ticks)
      interval->own_ticks = totals->ticks;
   return OA_COVERAGE_COMPLETE;
}
