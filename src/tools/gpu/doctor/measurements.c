/* SPDX-License-Identifier: MIT */

/* The second stage of `crocus-perf doctor`. It compares the GPU's timestamp
 * with the CPU's clock, the counted GPU clock cycles with the frequency in
 * sysfs, and one long measurement with the sum of many short ones.
 */

#include "doctor.h"

#include <math.h>

#include "runner.h"

#define TIMESTAMP_MASK      ((UINT64_C(1) << 36) - 1)
#define TIMESTAMP_WAIT_US   300000
#define TIMESTAMP_TOLERANCE 0.005

#define CLOCK_BRACKETS  8
#define CLOCK_IDLE_DW   30000
#define CLOCK_TOLERANCE 0.05

#define SHORTEST_LONG_SPAN_NS (300 * NS_PER_MS)
#define SHORT_SPAN_US         10000

/* The number of bytes that one measurement takes in the buffer to which the
 * test batches write their results. That buffer holds three measurements. A
 * long one is at offset 0. A series of short ones alternates between the other
 * two places, so that each can begin before the previous one has been read.
 */
#define BRACKET_B 2048

enum value {
   TIME_NS,
   CLOCKS,

   /* The value of the hardware counter named A32, which is 32 bits wide and can
    * overflow within a second or so. It is measured only to exercise the code
    * with which libcrocus-perf counts overflows, by following the counter
    * through the values that the GPU records periodically.
    */
   NARROW_COUNT,

   VALUE_COUNT
};

struct clock_pair {
   uint64_t ticks;
   uint64_t cpu_ns;
   uint64_t uncertainty_ns;
};

/* Reads the GPU's timestamp and the CPU's clock at nearly the same moment. It
 * tries several times and keeps the fastest try, because the thread may be
 * descheduled between the two reads. Returns false if the timestamp cannot be
 * read.
 */
static bool
read_clock_pair(const struct doctor *doctor, struct clock_pair *best)
{
   *best = (struct clock_pair){.uncertainty_ns = UINT64_MAX};
   for (int i = 0; i < 8; i++) {
      struct clock_pair clock_pair = {.cpu_ns = monotonic_ns()};
      if (crocus_perf_read_timestamp(doctor->device, &clock_pair.ticks))
         return false;
      clock_pair.uncertainty_ns = monotonic_ns() - clock_pair.cpu_ns;
      if (clock_pair.uncertainty_ns < best->uncertainty_ns)
         *best = clock_pair;
   }
   return true;
}

static void
measure_timestamp(struct doctor *doctor)
{
   struct clock_pair first, last;
   bool known = read_clock_pair(doctor, &first);
   g_usleep(TIMESTAMP_WAIT_US);
   known = known && read_clock_pair(doctor, &last);
   if (!known) {
      doctor_note(doctor, "timestamp", VERDICT_FAILED, NO_KNOWN_FIX, "%s",
                  crocus_perf_last_error());
      return;
   }

   const double elapsed_ns = last.cpu_ns - first.cpu_ns;
   const double rate_hz =
      ((last.ticks - first.ticks) & TIMESTAMP_MASK) * 1e9 / elapsed_ns;
   const bool agrees =
      fabs(rate_hz / doctor->info->timestamp_hz - 1) <=
      TIMESTAMP_TOLERANCE +
         (first.uncertainty_ns + last.uncertainty_ns) / elapsed_ns;
   doctor_note(doctor, "timestamp", agrees ? VERDICT_OK : VERDICT_FAILED,
               agrees ? NULL : NO_KNOWN_FIX,
               "%.4f MHz by the CPU's clock; %g MHz is assumed", rate_hz / 1e6,
               doctor->info->timestamp_hz / 1e6);
}

/* Reads the measurement at offset_B in the buffer that the test batches write
 * to, and adds its values to `sums`. One that was preempted, and so includes
 * another program's work, is skipped. `ran` says whether the batch ran
 * successfully; if it did not, nothing is read and the result is an error.
 * Returns NULL on success, or an error message.
 */
static const char *
add_bracket(struct doctor *doctor, struct crocus_perf_query *query,
            size_t offset_B, bool ran, uint64_t sums[VALUE_COUNT])
{
   union crocus_perf_value values[VALUE_COUNT] = {0};

   if (!ran)
      return "a batch was refused, or did not finish within 30 s";

   const enum crocus_perf_status status =
      crocus_perf_query_read(query, runner_memory(doctor->runner, offset_B),
                             CROCUS_PERF_READ_FINISHED, values, VALUE_COUNT);
   if (status == CROCUS_PERF_PREEMPTED)
      return NULL;
   if (status != CROCUS_PERF_OK)
      return crocus_perf_last_error();

   for (enum value i = 0; i < VALUE_COUNT; i++)
      sums[i] += values[i].u64;
   return NULL;
}

static void
measure_clock(struct doctor *doctor, struct crocus_perf_query *query)
{
   uint64_t sums[VALUE_COUNT] = {0}, low_hz = UINT64_MAX, high_hz = 0;
   const char *error = NULL;

   /* Begin and end each measurement within one batch. The GPU is then awake and
    * running our context throughout, so it counts clock cycles even if this
    * process is only permitted to count for its own context.
    */
   for (int i = 0; i < CLOCK_BRACKETS && !error; i++) {
      const uint64_t before_hz = crocus_perf_current_gpu_hz(doctor->device);
      runner_begin(doctor->runner, query, 0);
      runner_idle(doctor->runner, CLOCK_IDLE_DW);
      runner_end(doctor->runner, query, 0);
      error = add_bracket(doctor, query, 0,
                          runner_run(doctor->runner, RUNNER_OWN), sums);

      const uint64_t after_hz = crocus_perf_current_gpu_hz(doctor->device);
      low_hz = MIN(low_hz, MIN(before_hz, after_hz));
      high_hz = MAX(high_hz, MAX(before_hz, after_hz));
   }
   if (error) {
      doctor_note(doctor, "clock", VERDICT_FAILED, NO_KNOWN_FIX, "%s", error);
      return;
   }

   if (sums[TIME_NS] == 0) {
      doctor_note(doctor, "clock", VERDICT_WARNING,
                  "close other GPU programs, and try again",
                  "each of %d measurements was flagged as preempted",
                  CLOCK_BRACKETS);
      return;
   }

   const double rate_hz = sums[CLOCKS] * 1e9 / sums[TIME_NS];
   const bool agrees = rate_hz > 0 &&
                       rate_hz >= low_hz * (1 - CLOCK_TOLERANCE) &&
                       rate_hz <= high_hz * (1 + CLOCK_TOLERANCE);
   doctor_note(doctor, "clock", agrees ? VERDICT_OK : VERDICT_FAILED,
               agrees ? NULL
                      : "in /sys/class/drm/card*/, set gt_min_freq_mhz to "
                        "gt_max_freq_mhz and try again; if the two rates still "
                        "differ, please send the block below",
               "%.0f MHz by the counters; sysfs says %.0f to %.0f MHz",
               rate_hz / 1e6, low_hz / 1e6, high_hz / 1e6);
}

static uint64_t
long_span_ns(const struct doctor *doctor)
{
   return doctor->access == ACCESS_NONE
             ? SHORTEST_LONG_SPAN_NS
             : MAX(SHORTEST_LONG_SPAN_NS, doctor->info->safe_span_ns * 9 / 8);
}

/* Takes one long measurement, and a chain of short ones that cover the same
 * time, so that the caller can check that they agree. Each batch ends one short
 * measurement and begins the next. `whole` receives the long one's values,
 * `parts` the sum of the short ones, and *count their number. Returns NULL on
 * success, or an error message.
 */
static const char *
run_spans(struct doctor *doctor, struct crocus_perf_query *query,
          uint64_t whole[VALUE_COUNT], uint64_t parts[VALUE_COUNT],
          unsigned *count)
{
   struct runner *runner = doctor->runner;

   runner_begin(runner, query, 0);
   runner_begin(runner, query, BRACKET_B);
   runner_run(runner, RUNNER_OWN);

   const uint64_t end_ns = monotonic_ns() + long_span_ns(doctor);
   for (bool last = false; !last; ++*count) {
      const size_t ending_B = BRACKET_B * (1 + *count % 2);
      g_usleep(SHORT_SPAN_US);
      last = monotonic_ns() >= end_ns;

      runner_end(runner, query, ending_B);
      if (last)
         runner_end(runner, query, 0);
      else
         runner_begin(runner, query, 3 * BRACKET_B - ending_B);
      const char *error = add_bracket(doctor, query, ending_B,
                                      runner_run(runner, RUNNER_OWN), parts);
      if (error)
         return error;
   }
   return add_bracket(doctor, query, 0, true, whole);
}

static void
measure_long_span(struct doctor *doctor, struct crocus_perf_query *query)
{
   uint64_t whole[VALUE_COUNT] = {0}, parts[VALUE_COUNT] = {0};
   unsigned count = 0;

   const char *error = run_spans(doctor, query, whole, parts, &count);
   if (error && doctor->access == ACCESS_ONE_CONTEXT) {
      doctor_note(doctor, "long-span", VERDICT_WARNING,
                  "run it as root: without privilege the stream covers one "
                  "context, and may pause between that context's batches",
                  "%s", error);
      return;
   }
   if (error) {
      doctor_note(doctor, "long-span", VERDICT_FAILED, NO_KNOWN_FIX, "%s",
                  error);
      return;
   }

   /* The long measurement should exceed the sum of the short ones only by the
    * brief gaps between the end of one and the start of the next. Allow 1% of
    * the time for those gaps, and a plausible number of clock cycles.
    */
   const double between_ns = (double)whole[TIME_NS] - parts[TIME_NS];
   const double between_clocks = (double)whole[CLOCKS] - parts[CLOCKS];
   const bool agrees =
      between_ns >= 0 && between_ns <= whole[TIME_NS] / 100.0 &&
      between_clocks >= 0 &&
      between_clocks <= 2 * between_ns * doctor->info->max_gpu_hz / 1e9;
   g_autofree char *clocks = g_strdup_printf(
      ", %" PRIu64 " clocks against %" PRIu64, whole[CLOCKS], parts[CLOCKS]);
   doctor_note(doctor, "long-span", agrees ? VERDICT_OK : VERDICT_FAILED,
               agrees ? NULL : NO_KNOWN_FIX,
               "one long measurement against the sum of %u short ones: %.3f ms "
               "against %.3f%s",
               count, whole[TIME_NS] / 1e6, parts[TIME_NS] / 1e6,
               doctor->access == ACCESS_NONE ? "" : clocks);
}

/* Checks that the counters stay correct over a long time, on Gen9 and later. On
 * those GPUs a measurement excludes the time between batches, so a long
 * measurement would need a single long batch, which would slow the desktop
 * down. Instead, this adds up the clock cycles in the counter values that the
 * GPU records periodically, and checks that the resulting clock rate does not
 * exceed the GPU's maximum.
 */
static void
sample_long_span(struct doctor *doctor)
{
   static const char *const names[] = {"gpu_cycles"};
   const struct crocus_perf_sampler_options options = {
      .struct_B = sizeof(options),
      .names = names,
      .name_count = G_N_ELEMENTS(names),
      .set = doctor->set,
   };
   struct crocus_perf_sampler *sampler = NULL;
   const struct crocus_perf_sample *sample;

   if (doctor->access != ACCESS_WHOLE_GPU) {
      doctor_note(doctor, "long-span", VERDICT_SKIPPED, NULL,
                  "needs permission to read the whole GPU's stream");
      return;
   }

   enum crocus_perf_status status =
      crocus_perf_sampler_create(doctor->device, &options, &sampler);
   if (status == CROCUS_PERF_OK) {
      g_usleep(long_span_ns(doctor) / 1000);
      status = crocus_perf_sampler_now(sampler, &sample);
   }

   if (status != CROCUS_PERF_OK) {
      doctor_note(doctor, "long-span", VERDICT_FAILED, NO_KNOWN_FIX, "%s",
                  crocus_perf_last_error());
   } else {
      /* Check only the upper limit, because an idle GPU may stop its clock. */
      const double rate_hz = crocus_perf_sample_per_second(sample, 0);
      const bool agrees =
         rate_hz <= doctor->info->max_gpu_hz * (1 + CLOCK_TOLERANCE);
      doctor_note(doctor, "long-span", agrees ? VERDICT_OK : VERDICT_FAILED,
                  agrees ? NULL : NO_KNOWN_FIX,
                  "%.3f ms of reports without a gap, at %.0f MHz",
                  sample->duration_ns / 1e6, rate_hz / 1e6);
   }
   crocus_perf_sampler_destroy(sampler);
}

void
doctor_measure(struct doctor *doctor)
{
   if (doctor->info->counter_count == 0)
      return;
   measure_timestamp(doctor);

   const bool has_clock = doctor->access != ACCESS_NONE;
   const struct crocus_perf_counter *counters[VALUE_COUNT] = {
      [TIME_NS] = crocus_perf_find_counter(doctor->device, "gpu_time"),
      [CLOCKS] = crocus_perf_find_counter(doctor->device, "gpu_cycles"),
      [NARROW_COUNT] = crocus_perf_find_counter(doctor->device, "A32"),
   };
   const struct crocus_perf_query_options options = {
      .struct_B = sizeof(options),
      .counters = counters,
      .counter_count = has_clock ? VALUE_COUNT : CLOCKS,
      .set = has_clock ? doctor->set : NULL,
   };
   struct crocus_perf_query *query;

   if (crocus_perf_query_create(doctor->device, &options, &query) ||
       crocus_perf_query_enable(query, runner_context_id(doctor->runner))) {
      doctor_note(doctor, "clock", VERDICT_FAILED, NO_KNOWN_FIX, "%s",
                  crocus_perf_last_error());
   } else {
      if (has_clock)
         measure_clock(doctor, query);
      else
         doctor_note(doctor, "clock", VERDICT_SKIPPED, NULL,
                     "needs the OA counters");
      if (!gpu_preempts(doctor->info))
         measure_long_span(doctor, query);
   }
   crocus_perf_query_destroy(query);

   if (gpu_preempts(doctor->info))
      sample_long_span(doctor);
}
