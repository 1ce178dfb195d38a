/* SPDX-License-Identifier: MIT */

/*
 * Takes samples, by adding up the differences between consecutive reports of
 * the GPU's counters from the i915 perf stream.
 */

#include "sampler.h"

#include "util/os_time.h"

/* While waiting for data from the i915 perf stream, sleep at most this long at
 * a time. Another sampler or query in this process may read the data first, and
 * then poll() would not wake us.
 */
#define LONGEST_POLL_MS 20

/* How long to wait for the next report of the i915 perf stream: the time that
 * we allow the kernel to deliver it, plus 100 ms, which covers two of the
 * longest intervals between reports.
 */
#define REPORT_DEADLINE_NS (OA_STREAM_DEADLINE_NS + 100000000)

/* When a sample should end. The GPU writes a copy of its counters (a report)
 * periodically, and the sample ends at the first report that is at or after
 * both of these times. A time of 0 sets no condition.
 */
struct goal {
   /* In ticks of the GPU's timestamp, counted from the start of the sampler's
    * first sample.
    */
   uint64_t elapsed_ticks;

   int64_t gpu_ticks;
};

static bool
take_reports(struct crocus_perf_sampler *sampler, struct goal goal)
{
   const struct oa_device *core = &sampler->device->core;
   struct oa_timed_report next;
   bool continuous;

   while (oa_reader_next_report(sampler->reader, sampler->cursor.ticks, &next,
                                &continuous)) {
      const uint64_t step_ticks = next.ticks - sampler->cursor.ticks;

      if (sampler->has_report && continuous &&
          step_ticks <= sampler->longest_step_ticks)
         tally_add(&sampler->pending, core, &sampler->cursor.report,
                   &next.report);
      else
         tally_skip(&sampler->pending, step_ticks);
      sampler->cursor = next;
      sampler->has_report = true;

      if (tally_end_ticks(&sampler->pending) >= goal.elapsed_ticks &&
          next.ticks >= goal.gpu_ticks)
         return true;
   }
   return false;
}

/* Handles an i915 perf stream that has stopped delivering reports of the
 * counters. If none has come for so long that a counter may have wrapped, the
 * time up to now_ticks is recorded as lost in the unfinished sample,
 * sampler->pending. Returns true if that makes the sample reach "goal", the
 * time at which it should end.
 */
static bool
skip_silence(struct crocus_perf_sampler *sampler, int64_t now_ticks,
             struct goal goal)
{
   const struct oa_device *core = &sampler->device->core;
   const int64_t silence_ticks = now_ticks - sampler->cursor.ticks;

   if (silence_ticks <= (int64_t)(sampler->longest_step_ticks +
                                  oa_ns_to_ticks(core, REPORT_DEADLINE_NS)))
      return false;

   tally_skip(&sampler->pending, silence_ticks);
   sampler->cursor.ticks = now_ticks;
   sampler->has_report = false;
   return !goal.gpu_ticks &&
          tally_end_ticks(&sampler->pending) >= goal.elapsed_ticks;
}

static bool
advance(struct crocus_perf_sampler *sampler, struct goal goal,
        uint64_t timeout_ns)
{
   const int64_t start_ns = os_time_get_nano();

   while (!take_reports(sampler, goal)) {
      const uint64_t waited_ns = os_time_get_nano() - start_ns;
      const int64_t read_ticks = oa_reader_read(sampler->reader);

      oa_reader_reopen_if_stopped(sampler->reader);
      if (take_reports(sampler, goal) ||
          skip_silence(sampler, read_ticks, goal))
         return true;
      if (waited_ns >= timeout_ns)
         return false;
      oa_reader_wait(
         sampler->reader,
         MIN2((timeout_ns - waited_ns) / 1000000 + 1, LONGEST_POLL_MS));
   }
   return true;
}

static bool
advance_past_now(struct crocus_perf_sampler *sampler)
{
   int64_t now_ticks;

   return oa_reader_now(sampler->reader, &now_ticks) &&
          advance(sampler, (struct goal){0, now_ticks}, REPORT_DEADLINE_NS);
}

static enum crocus_perf_status
finish_sample(struct crocus_perf_sampler *sampler,
              const struct crocus_perf_sample **sample)
{
   struct tally *pending = &sampler->pending;

   if (pending->lost) {
      const unsigned suspensions = oa_reader_suspension_count(sampler->reader);
      pending->suspended = suspensions != sampler->suspensions;
      /* Update the sampler's count of system suspends only once the i915 perf
       * stream delivers reports again. Until then the counts differ, so that
       * every lost sample gets CROCUS_PERF_SUSPENDED.
       */
      if (sampler->has_report)
         sampler->suspensions = suspensions;

      tally_skip(pending, pending->totals.ticks);
      pending->totals = (struct oa_totals){0};
      tally_skip(&sampler->all, pending->lost_ticks);
   }
   sampler->all.totals.ticks += pending->totals.ticks;
   oa_add_report_counts(&sampler->all.totals, &pending->totals);

   *sample = sample_store_fill(&sampler->store, sampler->device, sampler->set,
                               pending);
   tally_restart(pending);
   return lib_explain((*sample)->status);
}

enum crocus_perf_status
crocus_perf_sampler_now(struct crocus_perf_sampler *sampler,
                        const struct crocus_perf_sample **sample)
{
   if (!advance_past_now(sampler))
      tally_skip(&sampler->pending, 0);
   return finish_sample(sampler, sample);
}

enum crocus_perf_status
crocus_perf_sampler_next(struct crocus_perf_sampler *sampler,
                         uint64_t interval_ns, uint64_t timeout_ns,
                         const struct crocus_perf_sample **sample)
{
   const uint64_t target_ticks = tally_target_ticks(
      &sampler->pending, &sampler->device->core, interval_ns);

   *sample = NULL;
   if (tally_end_ticks(&sampler->pending) < target_ticks &&
       !advance(sampler, (struct goal){target_ticks, 0}, timeout_ns))
      return CROCUS_PERF_NOT_READY;
   return finish_sample(sampler, sample);
}

const struct crocus_perf_sample *
crocus_perf_sampler_totals(struct crocus_perf_sampler *sampler)
{
   return sample_store_fill(&sampler->store, sampler->device, sampler->set,
                            &sampler->all);
}

enum crocus_perf_status
sampler_start(struct crocus_perf_sampler *sampler)
{
   sampler->longest_step_ticks =
      sample_store_safe_ticks(&sampler->store, sampler->device, sampler->set);
   sampler->suspensions = oa_reader_suspension_count(sampler->reader);
   oa_reader_now(sampler->reader, &sampler->cursor.ticks);
   if (!advance_past_now(sampler))
      return lib_fail(CROCUS_PERF_REPORTS_LOST,
                      "the i915 perf stream is open, but the GPU sends no "
                      "reports; see the kernel log, and try again");
   sampler->pending = (struct tally){0};
   return CROCUS_PERF_OK;
}
