/* SPDX-License-Identifier: MIT */

/*
 * From Gen9 a measurement tells that it was preempted by CTX_TIMESTAMP, which
 * stands still while its context is switched out, and TIMESTAMP, which does
 * not. Here a long batch stores both at short intervals, and a rival preempts
 * it. The undisturbed intervals give the context clock's rate and scatter, and
 * the rival's interval gives the gap.
 */

#include "doctor.h"

#include <math.h>

#include "bench.h"

#define CTX_TIMESTAMP_REGISTER 0x23a8

#define INTERVALS   500
#define INTERVAL_DW 8192
#define ATTEMPTS    20

/* The two rates that the sources give for Gen11. */
#define SLOW_CONTEXT_CLOCK_HZ 12.5e6
#define FAST_CONTEXT_CLOCK_HZ 13.75e6
#define RATE_TOLERANCE        0.005

/* A measurement counts as preempted if the clocks differ by more than this. */
#define DISTURBED_TICKS 11

/* Reading two clocks at both ends can put them this far apart by rounding. */
#define ROUNDING_TICKS  2.5
#define QUICK_SWITCH_NS 8000

struct stamps {
   uint32_t context_ticks;
   uint32_t ticks;
};

struct trial {
   double context_hz;
   double scatter_ticks; /* of nine intervals in ten */
   bool was_preempted;
   double gap_ns; /* in the rival's interval */
};

static int
compare_doubles(const void *a, const void *b)
{
   const double left = *(const double *)a, right = *(const double *)b;
   return (left > right) - (left < right);
}

/* Sorts the values. Other programs preempt us too, so a mean would not do. */
static double
percentile(double values[INTERVALS], unsigned percent)
{
   qsort(values, INTERVALS, sizeof(*values), compare_doubles);
   return values[INTERVALS * percent / 100];
}

static uint32_t
elapsed_ticks(const struct stamps *from)
{
   return from[1].ticks - from->ticks;
}

static uint32_t
context_ticks(const struct stamps *from)
{
   return from[1].context_ticks - from->context_ticks;
}

/* Of the context's clock to the timestamp. The median is too coarse, but tells
 * the undisturbed intervals, whose sum is exact.
 */
static double
clock_ratio(const struct stamps *stamps)
{
   double ratios[INTERVALS], context_sum = 0, elapsed_sum = 0;

   for (unsigned i = 0; i < INTERVALS; i++)
      ratios[i] =
         context_ticks(&stamps[i]) / MAX(elapsed_ticks(&stamps[i]), 1.0);
   const double median = percentile(ratios, 50);

   for (unsigned i = 0; i < INTERVALS; i++) {
      if (fabs(median * elapsed_ticks(&stamps[i]) -
               context_ticks(&stamps[i])) <= DISTURBED_TICKS) {
         context_sum += context_ticks(&stamps[i]);
         elapsed_sum += elapsed_ticks(&stamps[i]);
      }
   }
   return context_sum / MAX(elapsed_sum, 1);
}

static struct trial
evaluate(const struct stamps *stamps, uint32_t rival_ticks, double timestamp_hz)
{
   double values[INTERVALS];
   struct trial trial = {0};

   const double ratio = clock_ratio(stamps);
   trial.context_hz = ratio * timestamp_hz;
   if (ratio == 0)
      return trial;

   for (unsigned i = 0; i < INTERVALS; i++) {
      const double gap_ticks =
         elapsed_ticks(&stamps[i]) - context_ticks(&stamps[i]) / ratio;
      values[i] = gap_ticks;
      if (rival_ticks - stamps[i].ticks < elapsed_ticks(&stamps[i])) {
         trial.was_preempted = true;
         trial.gap_ns = gap_ticks * 1e9 / timestamp_hz;
      }
   }
   /* A switch only adds to a gap, so the low side shows the scatter alone. */
   trial.scatter_ticks = MAX(-percentile(values, 5), 0);
   return trial;
}

static bool
run_trial(struct doctor *doctor, struct trial *trial)
{
   struct bench *bench = doctor->bench;
   uint32_t rival_ticks;

   for (size_t i = 0; i <= INTERVALS; i++) {
      const size_t offset_B = i * sizeof(struct stamps);
      bench_store_register(bench, CTX_TIMESTAMP_REGISTER, offset_B);
      bench_store_register(bench, TIMESTAMP_REGISTER, offset_B + 4);
      bench_allow_preemption(bench);
      /* Equal intervals could keep step with the context clock's updates. */
      bench_idle(bench, INTERVAL_DW / 2 + i * 997 % INTERVAL_DW);
   }
   if (!bench_run_with_rival(bench, &rival_ticks))
      return false;

   *trial = evaluate((const struct stamps *)bench_memory(bench, 0), rival_ticks,
                     doctor->info->timestamp_hz);
   return true;
}

static bool
runs_at(const struct trial *trial, double rate_hz)
{
   return fabs(trial->context_hz / rate_hz - 1) <= RATE_TOLERANCE;
}

/* On Gen11 a measurement finds the rate by ruling out the slower ones, so it
 * cannot find one below both of the sources'.
 */
static bool
has_assumed_rate(const struct doctor *doctor, const struct trial *trial)
{
   const double timestamp_hz = doctor->info->timestamp_hz;

   if (doctor->info->generation_x10 == 110)
      return runs_at(trial, SLOW_CONTEXT_CLOCK_HZ) ||
             runs_at(trial, FAST_CONTEXT_CLOCK_HZ) ||
             runs_at(trial, MAX(timestamp_hz, FAST_CONTEXT_CLOCK_HZ));
   return runs_at(trial, timestamp_hz);
}

static void
answer_unknowns(struct doctor *doctor, const struct trial *trial)
{
   if (doctor->info->generation_x10 == 110) {
      doctor_answer(doctor, "context-clock-fast",
                    yes_or_no(runs_at(trial, FAST_CONTEXT_CLOCK_HZ)),
                    "it runs at %.2f MHz", trial->context_hz / 1e6);
      doctor_answer(doctor, "context-clock-crystal",
                    yes_or_no(runs_at(trial, doctor->info->timestamp_hz)),
                    "the timestamp runs at %.2f MHz",
                    doctor->info->timestamp_hz / 1e6);
   }

   doctor_answer(doctor, "context-clock-jitters",
                 yes_or_no(trial->scatter_ticks > ROUNDING_TICKS),
                 "nine intervals in ten agree with the timestamp to %.1f ticks",
                 trial->scatter_ticks);

   if (trial->was_preempted)
      doctor_answer(
         doctor, "switch-is-quick", yes_or_no(trial->gap_ns < QUICK_SWITCH_NS),
         "out, one store and back took %.1f us", trial->gap_ns / 1e3);
   else
      doctor_answer(doctor, "switch-is-quick", "unclear", "no switch was seen");
}

void
doctor_try_preemption(struct doctor *doctor)
{
   if (!gpu_preempts(doctor->info))
      return;

   /* The rival can come too late, when the CPU is busy. */
   struct trial trial = {0};
   for (int i = 0; i < ATTEMPTS && !trial.was_preempted; i++) {
      if (!run_trial(doctor, &trial)) {
         doctor_note(doctor, "preemption", VERDICT_FAILED, REPORT_CURE,
                     "a batch was refused, or did not finish within 30 s");
         return;
      }
   }
   if (trial.context_hz == 0) {
      doctor_note(doctor, "preemption", VERDICT_FAILED, REPORT_CURE,
                  "a batch cannot read the context's clock");
      return;
   }

   const double noise_ns = DISTURBED_TICKS * 1e9 / trial.context_hz;
   if (!has_assumed_rate(doctor, &trial))
      doctor_note(
         doctor, "preemption", VERDICT_FAILED, REPORT_CURE,
         "the context's clock runs at %.2f MHz, which no source gives, "
         "so measurements are flagged as preempted",
         trial.context_hz / 1e6);
   else if (!trial.was_preempted)
      doctor_note(doctor, "preemption", VERDICT_SKIPPED, NULL,
                  "a rival never ran within our batch, in %d tries", ATTEMPTS);
   else if (trial.gap_ns > noise_ns)
      doctor_note(doctor, "preemption", VERDICT_OK, NULL,
                  "the context's clock, at %.2f MHz, stood still for %.1f us "
                  "while a rival ran",
                  trial.context_hz / 1e6, trial.gap_ns / 1e3);
   else
      doctor_note(doctor, "preemption", VERDICT_FAILED, REPORT_CURE,
                  "the context's clock hardly stopped while a rival ran, so a "
                  "preempted measurement would pass as exact");
   answer_unknowns(doctor, &trial);
}
