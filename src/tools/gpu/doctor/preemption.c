/* SPDX-License-Identifier: MIT */

/* Checks that libcrocus-perf handles preemption correctly, from Gen9 on.
 *
 * The library detects a preemption by comparing two GPU registers:
 * CTX_TIMESTAMP (the context's clock) stops while its context is switched out,
 * and TIMESTAMP does not. This test runs a long batch that stores both at short
 * intervals, and preempts it from a second context. The intervals without a
 * preemption give the rate and the jitter of the context's clock, and the
 * interval with it shows how long that clock stopped. The library measures the
 * same batch, and its result must equal the time that the context's clock
 * counted.
 */

#include "doctor.h"

#include <math.h>

#include "runner.h"

#define CTX_TIMESTAMP_REGISTER 0x23a8

#define INTERVALS   500
#define INTERVAL_DW 8192
#define ATTEMPTS    20

/* CTX_TIMESTAMP is a GPU clock that runs only while its own context is on the
 * GPU. These are the two rates that sources give for it on Gen11: Intel's test
 * suite IGT says 12.5 MHz, and the kernel says 13.75 MHz.
 */
#define SLOW_CONTEXT_CLOCK_HZ 12.5e6
#define FAST_CONTEXT_CLOCK_HZ 13.75e6
#define RATE_TOLERANCE        0.005

/* The fraction by which the rates of the registers CTX_TIMESTAMP and TIMESTAMP
 * may differ. It is small because, except on Gen11, libcrocus-perf assumes that
 * they are equal, and any difference makes its times wrong.
 */
#define SAME_RATE_TOLERANCE 0.001

/* The test batch stores timestamps, and libcrocus-perf measures the same batch.
 * The library's data goes at the offset BRACKET_B in the result buffer, after
 * the timestamps. The two durations may differ by the fraction TIME_TOLERANCE,
 * for errors in the clock rates, plus BRACKET_COMMANDS_NS, for the time that
 * the library's own GPU commands take.
 */
#define BRACKET_B           4096
#define TIME_TOLERANCE      0.002
#define BRACKET_COMMANDS_NS 20000

/* libcrocus-perf treats a measurement as preempted if the GPU's clock
 * (TIMESTAMP) and the context's clock (CTX_TIMESTAMP) advance by amounts that
 * differ by more than this many ticks.
 */
#define PREEMPTED_TICKS 11

/* Rounding alone can make the GPU's clock (TIMESTAMP) and the context's clock
 * (CTX_TIMESTAMP) differ by this many ticks over an interval, since each is
 * read at both ends. If they differ by more, doctor reports that the context's
 * clock jitters.
 */
#define ROUNDING_TICKS  2.5
#define QUICK_SWITCH_NS 8000

struct timestamps {
   uint32_t context_ticks;
   uint32_t ticks;
};

struct trial {
   double context_hz;

   /* How far readings of the context's clock (CTX_TIMESTAMP) scatter. The test
    * batch reads it and the GPU's timestamp at short intervals, and in nine
    * intervals out of ten the two advance equally to within this many ticks.
    */
   double jitter_ticks;

   bool was_preempted;

   /* How long the context's clock (CTX_TIMESTAMP, which runs only while its
    * context is on the GPU) stood still while our second context preempted the
    * test batch.
    */
   double gap_ns;

   /* The test batch's duration by the clock that runs only while its context is
    * on the GPU (CTX_TIMESTAMP). It therefore leaves out all preemptions.
    */
   double own_ns;

   enum crocus_perf_status bracket_status;
   double bracket_ns;
};

static int
compare_doubles(const void *a, const void *b)
{
   const double left = *(const double *)a, right = *(const double *)b;
   return (left > right) - (left < right);
}

/* Returns a percentile of the values, and sorts the array as a side effect. The
 * values are timings from a test batch. A mean would not do for those, because
 * other programs may preempt the batch, which produces outliers.
 */
static double
percentile(double values[INTERVALS], unsigned percent)
{
   qsort(values, INTERVALS, sizeof(*values), compare_doubles);
   return values[INTERVALS * percent / 100];
}

static uint32_t
elapsed_ticks(const struct timestamps *from)
{
   return from[1].ticks - from->ticks;
}

static uint32_t
context_ticks(const struct timestamps *from)
{
   return from[1].context_ticks - from->context_ticks;
}

/* Returns the rate of the per-context clock (CTX_TIMESTAMP), which stops during
 * a preemption, divided by the rate of the GPU's timestamp. `timestamps` has
 * readings of both clocks at the ends of INTERVALS short intervals. The median
 * of the intervals' ratios is too imprecise to be the result. It is used only
 * to find the intervals without a preemption, and the result is the ratio of
 * the total ticks in those.
 */
static double
clock_ratio(const struct timestamps *timestamps)
{
   double ratios[INTERVALS], context_sum = 0, elapsed_sum = 0;

   for (unsigned i = 0; i < INTERVALS; i++)
      ratios[i] = context_ticks(&timestamps[i]) /
                  MAX(elapsed_ticks(&timestamps[i]), 1.0);
   const double median = percentile(ratios, 50);

   for (unsigned i = 0; i < INTERVALS; i++) {
      if (fabs(median * elapsed_ticks(&timestamps[i]) -
               context_ticks(&timestamps[i])) <= PREEMPTED_TICKS) {
         context_sum += context_ticks(&timestamps[i]);
         elapsed_sum += elapsed_ticks(&timestamps[i]);
      }
   }
   return context_sum / MAX(elapsed_sum, 1);
}

static struct trial
evaluate(const struct timestamps *timestamps, uint32_t other_ticks,
         double timestamp_hz)
{
   double values[INTERVALS];
   struct trial trial = {0};

   const double ratio = clock_ratio(timestamps);
   trial.context_hz = ratio * timestamp_hz;
   if (ratio == 0)
      return trial;
   trial.own_ns =
      (timestamps[INTERVALS].context_ticks - timestamps[0].context_ticks) *
      1e9 / trial.context_hz;

   for (unsigned i = 0; i < INTERVALS; i++) {
      const double gap_ticks =
         elapsed_ticks(&timestamps[i]) - context_ticks(&timestamps[i]) / ratio;
      values[i] = gap_ticks;
      /* Check whether the preempting batch, which ran at other_ticks, falls
       * into this interval. Both ends are included, because on an equal
       * timestamp it may have run in either of the two neighbouring intervals.
       */
      if (other_ticks - timestamps[i].ticks <= elapsed_ticks(&timestamps[i])) {
         trial.was_preempted = true;
         trial.gap_ns = MAX(trial.gap_ns, gap_ticks * 1e9 / timestamp_hz);
      }
   }
   /* For each interval, values[] holds the ticks by which the per-context clock
    * (CTX_TIMESTAMP) fell behind the GPU's timestamp. A preemption can only
    * increase that number, so negative values can only come from jitter in the
    * readings. The 5th percentile, negated, is used as the size of the jitter.
    */
   trial.jitter_ticks = MAX(-percentile(values, 5), 0);
   return trial;
}

static bool
run_trial(struct doctor *doctor, struct crocus_perf_query *query,
          struct trial *trial)
{
   struct runner *runner = doctor->runner;
   uint32_t other_ticks;

   runner_begin(runner, query, BRACKET_B);
   for (size_t i = 0; i <= INTERVALS; i++) {
      const size_t offset_B = i * sizeof(struct timestamps);
      runner_store_register(runner, CTX_TIMESTAMP_REGISTER, offset_B);
      runner_store_register(runner, TIMESTAMP_REGISTER, offset_B + 4);
      runner_allow_preemption(runner);
      /* Vary the number of no-op commands between two readings of the clocks.
       * If the readings were evenly spaced, they could stay in phase with the
       * updates of CTX_TIMESTAMP, and the test would not see that register's
       * jitter.
       */
      if (i < INTERVALS)
         runner_idle(runner, INTERVAL_DW / 2 + i * 997 % INTERVAL_DW);
   }
   runner_end(runner, query, BRACKET_B);
   if (!runner_run_preempted(runner, &other_ticks))
      return false;

   *trial = evaluate((const struct timestamps *)runner_memory(runner, 0),
                     other_ticks, doctor->info->timestamp_hz);

   union crocus_perf_value time = {0};
   trial->bracket_status =
      crocus_perf_query_read(query, runner_memory(runner, BRACKET_B),
                             CROCUS_PERF_READ_FINISHED, &time, 1);
   trial->bracket_ns = time.u64;
   return true;
}

/* Runs a test batch and tries to preempt it from a second context, until that
 * succeeds or ATTEMPTS tries are used up. *trial receives the clock rate and
 * the times that the last try measured. Returns NULL unless a try could not be
 * run or measured, and then an error message.
 */
static const char *
run_trials(struct doctor *doctor, struct trial *trial)
{
   const struct crocus_perf_counter *counter =
      crocus_perf_find_counter(doctor->device, "gpu_time");
   const struct crocus_perf_query_options options = {
      .struct_B = sizeof(options),
      .counters = &counter,
      .counter_count = 1,
   };
   struct crocus_perf_query *query;
   const char *error = NULL;

   if (crocus_perf_query_create(doctor->device, &options, &query) ||
       crocus_perf_query_enable(query, runner_context_id(doctor->runner)))
      error = crocus_perf_last_error();

   /* On a busy CPU, the preempting batch may be submitted only after the test
    * batch has finished. Nothing is then preempted, so try again.
    */
   for (int i = 0; i < ATTEMPTS && !error && !trial->was_preempted; i++) {
      if (!run_trial(doctor, query, trial))
         error = "a batch was refused, or did not finish within 30 s";
   }
   crocus_perf_query_destroy(query);

   if (!error && trial->context_hz == 0)
      return "a batch cannot read the context's clock";
   return error;
}

static bool
runs_at(const struct trial *trial, double rate_hz)
{
   return fabs(trial->context_hz / rate_hz - 1) <= RATE_TOLERANCE;
}

/* Returns true if the context's clock (the CTX_TIMESTAMP register) runs at the
 * rate that libcrocus-perf assumes, which is the GPU timestamp's rate. On Gen11
 * the library measures the rate instead, so any rate passes.
 */
static bool
has_assumed_rate(const struct doctor *doctor, const struct trial *trial)
{
   return doctor->info->generation_x10 == 110 ||
          fabs(trial->context_hz / doctor->info->timestamp_hz - 1) <=
             SAME_RATE_TOLERANCE;
}

static bool
bracket_agrees(const struct trial *trial)
{
   return trial->bracket_status == CROCUS_PERF_OK &&
          fabs(trial->bracket_ns - trial->own_ns) <=
             TIME_TOLERANCE * trial->own_ns + BRACKET_COMMANDS_NS;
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
                 yes_or_no(trial->jitter_ticks > ROUNDING_TICKS),
                 "nine intervals in ten agree with the timestamp to %.1f ticks",
                 trial->jitter_ticks);

   if (trial->was_preempted)
      doctor_answer(
         doctor, "switch-is-quick", yes_or_no(trial->gap_ns < QUICK_SWITCH_NS),
         "switching to another context for one store and back took %.1f us",
         trial->gap_ns / 1e3);
   else
      doctor_answer(doctor, "switch-is-quick", "unclear", "no switch was seen");
}

void
doctor_try_preemption(struct doctor *doctor)
{
   if (!gpu_preempts(doctor->info))
      return;

   struct trial trial = {0};
   const char *error = run_trials(doctor, &trial);
   if (error) {
      doctor_note(doctor, "preemption", VERDICT_FAILED, NO_KNOWN_FIX, "%s",
                  error);
      return;
   }

   const double noise_ns = PREEMPTED_TICKS * 1e9 / trial.context_hz;
   if (!has_assumed_rate(doctor, &trial))
      doctor_note(doctor, "preemption", VERDICT_FAILED, NO_KNOWN_FIX,
                  "the context's clock runs at %.3f MHz and not at the "
                  "timestamp's rate, so measured times are wrong",
                  trial.context_hz / 1e6);
   else if (!bracket_agrees(&trial))
      doctor_note(
         doctor, "preemption", VERDICT_FAILED, NO_KNOWN_FIX,
         "the context's clock counted %.3f ms, but a measurement of the "
         "same batch gave %.3f ms with the status '%s'",
         trial.own_ns / 1e6, trial.bracket_ns / 1e6,
         crocus_perf_status_name(trial.bracket_status));
   else if (!trial.was_preempted)
      doctor_note(doctor, "preemption", VERDICT_SKIPPED, NULL,
                  "another context never preempted the test batch, in %d tries",
                  ATTEMPTS);
   else if (trial.gap_ns > noise_ns)
      doctor_note(doctor, "preemption", VERDICT_OK, NULL,
                  "the context's clock, at %.2f MHz, stood still for %.1f us "
                  "while another context ran, and a measurement left that out",
                  trial.context_hz / 1e6, trial.gap_ns / 1e3);
   else
      doctor_note(
         doctor, "preemption", VERDICT_FAILED, NO_KNOWN_FIX,
         "the context's clock hardly stopped while another context ran, so a "
         "preempted measurement would wrongly be called exact");
   answer_unknowns(doctor, &trial);
}
