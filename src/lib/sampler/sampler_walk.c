/* SPDX-License-Identifier: MIT */

/* Taking samples: a cursor walks along the stream's history. */

#include "sampler.h"

#include <poll.h>
#include <stdlib.h>

#include "util/os_time.h"

#include "hw/oa_ticks.h"

/* Another user's read can take the reports that would have woken us. */
#define LONGEST_POLL_MS 20

/* Covers the wait for the longest period, twice. */
#define REPORT_DEADLINE_NS (OA_STREAM_DEADLINE_NS + 100000000)

/* Where a sample ends: at the first report that has reached both. */
struct goal {
   uint64_t elapsed_ticks;
   const uint64_t *gpu_ticks; /* or NULL */
};

static void
take(struct crocus_perf_sampler *sampler, const struct oa_timed_report *next)
{
   const struct oa_device *core = &sampler->device->core;
   const uint64_t step_ticks =
      oa_ticks_wrap(next->ticks - sampler->cursor.ticks);

   if (sampler->broken || step_ticks > core->safe_ticks)
      tally_skip(&sampler->pending, step_ticks);
   else
      tally_add(&sampler->pending, core, &sampler->cursor.report,
                &next->report);

   sampler->cursor = *next;
   sampler->after_ticks = next->ticks;
   sampler->broken = false;
}

/* Moves past a restart of the unit, or out of a past that is forgotten. */
static void
catch_up(struct crocus_perf_sampler *sampler, const struct oa_unit *unit)
{
   const uint64_t read_ticks = unit->stream.read_ticks;

   if (sampler->era != oa_lookback_era(unit)) {
      const struct oa_break *last = oa_lookback_last_break(unit);
      sampler->era = oa_lookback_era(unit);
      sampler->after_ticks = last ? last->to_ticks : read_ticks;
      sampler->broken = true;
   }
   if (llabs(oa_ticks_between(sampler->after_ticks, read_ticks)) >
       OA_LOOKBACK_REPORT_TICKS) {
      sampler->after_ticks = read_ticks;
      sampler->broken = true;
   }
}

static bool
walk(struct crocus_perf_sampler *sampler, const struct oa_unit *unit,
     struct goal goal)
{
   catch_up(sampler, unit);

   for (const struct oa_timed_report *next;
        (next =
            oa_history_next(&unit->stream.history, sampler->after_ticks));) {
      take(sampler, next);
      if (tally_end_ticks(&sampler->pending) >= goal.elapsed_ticks &&
          (!goal.gpu_ticks ||
           oa_ticks_between(*goal.gpu_ticks, next->ticks) >= 0))
         return true;
   }
   return false;
}

/* Time goes on, as lost, when no report comes that could still be used. */
static bool
skip_silence(struct crocus_perf_sampler *sampler, uint64_t now_ticks,
             struct goal goal)
{
   const uint64_t silence_ticks =
      oa_ticks_wrap(now_ticks - sampler->cursor.ticks);
   if (oa_ticks_between(sampler->cursor.ticks, now_ticks) <=
       (int64_t)(sampler->device->core.safe_ticks +
                 REPORT_DEADLINE_NS / OA_TICK_NS))
      return false;

   tally_skip(&sampler->pending, silence_ticks);
   sampler->cursor.ticks = sampler->after_ticks = now_ticks;
   sampler->broken = true;
   return !goal.gpu_ticks &&
          tally_end_ticks(&sampler->pending) >= goal.elapsed_ticks;
}

static bool
advance(struct crocus_perf_sampler *sampler, struct goal goal,
        uint64_t timeout_ns)
{
   struct oa_unit *unit = sampler->device->unit;
   const int64_t start_ns = os_time_get_nano();

   for (;;) {
      const uint64_t waited_ns = os_time_get_nano() - start_ns;
      uint64_t now_ticks;

      simple_mtx_lock(&unit->lock);
      struct pollfd stream = {.fd = unit->stream.fd, .events = POLLIN};
      bool reached = walk(sampler, unit, goal);
      if (!reached) {
         if (unit->users == 1)
            oa_history_forget_until(&unit->stream.history,
                                    sampler->after_ticks);
         reached = oa_lookback_read(unit, &now_ticks) &&
                   (walk(sampler, unit, goal) ||
                    skip_silence(sampler, now_ticks, goal));
      }
      simple_mtx_unlock(&unit->lock);

      if (reached || waited_ns >= timeout_ns)
         return reached;
      if (poll(&stream, 1,
               MIN2((timeout_ns - waited_ns) / 1000000 + 1, LONGEST_POLL_MS)) >
             0 &&
          stream.revents != POLLIN)
         os_time_sleep(1000 * LONGEST_POLL_MS);
   }
}

static bool
advance_past_now(struct crocus_perf_sampler *sampler)
{
   uint64_t now_ticks;

   return oa_kernel_read_ticks(&sampler->device->kernel, &now_ticks) &&
          advance(sampler, (struct goal){0, &now_ticks}, REPORT_DEADLINE_NS);
}

static void
add_totals(struct oa_totals *sum, const struct oa_totals *added)
{
   sum->ticks += added->ticks;
   sum->clocks += added->clocks;
   for (unsigned i = 0; i < OA_MAX_A_COUNTERS; i++)
      sum->a[i] += added->a[i];
   for (unsigned i = 0; i < OA_B_COUNTERS; i++)
      sum->b[i] += added->b[i];
   for (unsigned i = 0; i < OA_C_COUNTERS; i++)
      sum->c[i] += added->c[i];
}

static enum crocus_perf_status
hand_out(struct crocus_perf_sampler *sampler,
         const struct crocus_perf_sample **sample)
{
   struct tally *pending = &sampler->pending;

   if (pending->lost) {
      tally_skip(pending, pending->totals.ticks);
      pending->totals = (struct oa_totals){0};
      tally_skip(&sampler->all, pending->lost_ticks);
   }
   add_totals(&sampler->all.totals, &pending->totals);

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
   return hand_out(sampler, sample);
}

enum crocus_perf_status
crocus_perf_sampler_next(struct crocus_perf_sampler *sampler,
                         uint64_t interval_ns, uint64_t timeout_ns,
                         const struct crocus_perf_sample **sample)
{
   const uint64_t target_ticks =
      tally_target_ticks(&sampler->pending, interval_ns);

   *sample = NULL;
   if (tally_end_ticks(&sampler->pending) < target_ticks &&
       !advance(sampler, (struct goal){target_ticks, NULL}, timeout_ns))
      return CROCUS_PERF_NOT_READY;
   return hand_out(sampler, sample);
}

const struct crocus_perf_sample *
crocus_perf_sampler_totals(struct crocus_perf_sampler *sampler)
{
   return sample_store_fill(&sampler->store, sampler->device, sampler->set,
                            &sampler->all);
}

enum crocus_perf_status
sampler_seat(struct crocus_perf_sampler *sampler)
{
   struct oa_unit *unit = sampler->device->unit;

   simple_mtx_lock(&unit->lock);
   sampler->era = oa_lookback_era(unit);
   oa_kernel_read_ticks(&unit->kernel, &sampler->after_ticks);
   simple_mtx_unlock(&unit->lock);

   sampler->cursor.ticks = sampler->after_ticks;
   sampler->broken = true;
   if (!advance_past_now(sampler))
      return lib_fail(CROCUS_PERF_REPORTS_LOST,
                      "the stream is open, but the GPU sends no reports");
   sampler->pending = (struct tally){0};
   return CROCUS_PERF_OK;
}
