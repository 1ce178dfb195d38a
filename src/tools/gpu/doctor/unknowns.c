/* SPDX-License-Identifier: MIT */

/* doctor's last stage: experiments on hardware behaviour that the sources of
 * Linux, Mesa and IGT leave open. Our GL driver and libcrocus-perf cope with
 * every outcome, so no answer counts as a failure. The experiments open the
 * i915 perf stream, which turns the counters on, with their own ioctls, because
 * the library deliberately avoids the situations that they test.
 *
 * For each experiment, this list gives its name, then in parentheses the GPUs
 * that it applies to and any option that makes the simulator answer "yes", and
 * then what "yes" means. preemption.c answers the questions about the
 * per-context clock, which runs only while its own context is on the GPU.
 *
 * - restart-zeroes-counters (Haswell to Gen11; restart_zeroes): Restarting the
 *   counter hardware resets the counters to 0.
 * - newest-report-waits (from Haswell; newest_waits): The kernel delivers each
 *   periodic set of counter values only once the next has been written.
 * - foreign-work-stops-timer (Haswell; foreign_stops_timer): While one context
 *   is measured, another context's work stops the periodic values.
 * - foreign-report-dropped (Haswell; foreign_rpc_dropped): While one context is
 *   measured, another context cannot read the counters.
 * - idle-stops-clock (Haswell; idle_stops_clock): While one context is
 *   measured, the cycle counter stops between batches.
 * - demoted-batch-drops-writes (Haswell; demoted_drops_writes): A batch that
 *   fails the kernel's command check cannot store counter values.
 * - oa-pointers-hidden (Gen8; oa_pointers_hidden): A batch cannot read the head
 *   and tail pointers of the kernel's counter buffer.
 * - context-clock-jitters (from Gen9; ctx_timestamp_jitter): A reading of the
 *   per-context clock can be several ticks old.
 * - switch-is-quick (from Gen9; quick_switch): A preemption can be over within
 *   8 µs.
 * - context-clock-fast (Gen11; ctx_timestamp_fast): The per-context clock runs
 *   at 13.75 MHz instead of 12.5 MHz.
 * - context-clock-crystal (Gen11; ctx_timestamp_crystal): The per-context clock
 *   runs at the same rate as the timestamp.
 * - oar-clock-global (Gen12; oar_clock_global): A context's cycle counter keeps
 *   running while other contexts use the GPU.
 * - oag-reads-refused (Gen12; oag_reads_refused): A batch reads the GPU-wide
 *   configurable counters (B and C) as 0.
 * - oag-clock-hidden (Gen12; oag_clock_hidden): A batch reads the global cycle
 *   counter as 0. The driver could then miss that a GPU reset has stopped the B
 *   and C counters.
 * - register-store-dropped (Gen4, Gen5; gen4_srm_dropped): A batch cannot copy
 *   a register to memory.
 * - timestamp-in-upper-dword (Gen4, Gen5): The timestamp counts in the upper
 *   half of its register.
 */

#include "doctor.h"

#include <errno.h>
#include <i915_drm.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>
#include <xf86drm.h>

#include "runner.h"

#define OAG_CLOCK_REGISTER 0xda90
#define OAG_CLOCK_IDLE_DW  1000
#define OAG_B0_REGISTER    0xda94
#define OAG_B_AND_C_COUNT  16
#define RPSTAT1_REGISTER   0xa01c
#define UNWRITTEN          0xdeadbeef

#define REPORT_B      256
#define TIMESTAMP_DW  1
#define GEN8_CLOCK_DW 3

/* The index of the dword that holds the GPU's clock cycles, in the 256-byte
 * block of counter values that Haswell writes. That block has no field
 * dedicated to clock cycles. But this dword holds the configurable counter C2,
 * and the configuration that the experiments load, RenderBasic, makes C2 count
 * clock cycles.
 */
#define HASWELL_CLOCK_DW 58

/* The value of DRM_I915_PERF_PROP_OA_EXPONENT that makes the GPU record its
 * counters every 5 ms, with a 12.5 MHz timestamp.
 */
#define QUICK_EXPONENT 15

/* The value of DRM_I915_PERF_PROP_OA_EXPONENT that makes the GPU record its
 * counters every 168 ms, with a 12.5 MHz timestamp.
 */
#define SLOW_EXPONENT 20

#define NOT_TRIED "not tried"
#define UNCLEAR   "unclear"

struct experiment {
   struct doctor *doctor;
   struct runner *runner;
   const char *question;
   int stream;
};

#define ANSWER(experiment, ...)                                                \
   doctor_answer((experiment)->doctor, (experiment)->question, __VA_ARGS__)

static bool
run(struct experiment *experiment, enum runner_context context)
{
   const bool ran = runner_run(experiment->runner, context);
   if (!ran)
      ANSWER(experiment, UNCLEAR, "a batch was refused, or did not finish");
   return ran;
}

/* Reads all the reports (records of counter values) that the i915 perf stream
 * has available, and returns how many have a timestamp of since_ticks or later.
 * If there are any, *newest_ticks receives the timestamp of the last.
 */
static unsigned
drain_reports(int stream, uint32_t since_ticks, uint32_t *newest_ticks)
{
   struct {
      struct drm_i915_perf_record_header header;
      uint32_t report[REPORT_B / 4];
   } record;
   unsigned count = 0;

   for (ssize_t size_B; (size_B = TEMP_FAILURE_RETRY(
                            read(stream, &record, sizeof(record)))) > 0;) {
      if (size_B == sizeof(record) &&
          record.header.type == DRM_I915_PERF_RECORD_SAMPLE &&
          (int32_t)(record.report[TIMESTAMP_DW] - since_ticks) >= 0) {
         *newest_ticks = record.report[TIMESTAMP_DW];
         count++;
      }
   }
   return count;
}

static uint32_t
ticks_now(const struct experiment *experiment)
{
   uint64_t ticks = 0;
   crocus_perf_read_timestamp(experiment->doctor->device, &ticks);
   return ticks;
}

static double
ticks_to_ns(const struct experiment *experiment, uint32_t ticks)
{
   return ticks * 1e9 / experiment->doctor->info->timestamp_hz;
}

struct clock_reading {
   uint32_t clocks;
   uint32_t ticks;
};

static bool
read_clock(struct experiment *experiment, struct clock_reading *reading)
{
   const uint32_t *report = runner_memory(experiment->runner, 0);
   const bool gen8 = experiment->doctor->info->generation_x10 >= 80;

   runner_store_report(experiment->runner, 0);
   if (!run(experiment, RUNNER_OWN))
      return false;
   *reading = (struct clock_reading){
      report[gen8 ? GEN8_CLOCK_DW : HASWELL_CLOCK_DW], report[TIMESTAMP_DW]};
   return true;
}

/* Finds out whether the counters restart from 0 when the i915 perf stream is
 * disabled and enabled again.
 */
static void
try_restart(struct experiment *experiment)
{
   struct clock_reading before, after;

   /* Let the counter of clock cycles grow first. A small value after the
    * restart then shows that it was reset to 0, and did not just continue.
    */
   g_usleep(200000);
   if (!read_clock(experiment, &before))
      return;
   if (drmIoctl(experiment->stream, I915_PERF_IOCTL_DISABLE, NULL) ||
       drmIoctl(experiment->stream, I915_PERF_IOCTL_ENABLE, NULL)) {
      ANSWER(experiment, UNCLEAR, "the stream does not restart: %s",
             strerror(errno));
      return;
   }
   if (!read_clock(experiment, &after))
      return;

   const double most_clocks =
      1.2 * ticks_to_ns(experiment, after.ticks - before.ticks) *
      experiment->doctor->info->max_gpu_hz / 1e9;
   const bool from_zero = after.clocks <= most_clocks;
   const bool went_on = after.clocks - before.clocks <= most_clocks;
   ANSWER(experiment, from_zero == went_on ? UNCLEAR : yes_or_no(from_zero),
          "the clock read %" PRIu32 " before and %" PRIu32 " after",
          before.clocks, after.clocks);
}

/* Finds out whether the kernel withholds the newest report (a periodic record
 * of the counters) until another follows it. If so, every report is at least
 * one period old when it can be read.
 */
static void
try_newest_report(struct experiment *experiment)
{
   const uint32_t period_ticks = 2u << SLOW_EXPONENT,
                  start_ticks = ticks_now(experiment);
   const uint64_t end_ns =
      monotonic_ns() + (uint64_t)(4.5 * ticks_to_ns(experiment, period_ticks));
   uint32_t youngest_ticks = UINT32_MAX, newest_ticks;

   while (monotonic_ns() < end_ns && youngest_ticks >= period_ticks) {
      poll(&(struct pollfd){.fd = experiment->stream, .events = POLLIN}, 1, 20);
      if (drain_reports(experiment->stream, start_ticks, &newest_ticks))
         youngest_ticks =
            MIN(youngest_ticks, ticks_now(experiment) - newest_ticks);
   }

   if (youngest_ticks == UINT32_MAX)
      ANSWER(experiment, UNCLEAR, "no report came");
   else
      ANSWER(experiment, yes_or_no(youngest_ticks >= period_ticks),
             "with a report every %.0f ms, the newest was %.0f ms old when it "
             "could be read",
             ticks_to_ns(experiment, period_ticks) / 1e6,
             ticks_to_ns(experiment, youngest_ticks) / 1e6);
}

/* Finds out whether an i915 perf stream for one context stops delivering
 * periodic counter values after another context has run.
 */
static void
try_foreign_timer(struct experiment *experiment)
{
   uint32_t newest_ticks;

   if (!run(experiment, RUNNER_OWN) || !run(experiment, RUNNER_OTHER))
      return;
   const uint32_t since_ticks = ticks_now(experiment);
   g_usleep(100000);

   const unsigned count =
      drain_reports(experiment->stream, since_ticks, &newest_ticks);
   ANSWER(experiment, yes_or_no(count == 0),
          "%u reports in 100 ms after another context's batch", count);
}

/* Finds out whether, while an i915 perf stream is open for one context, another
 * context's MI_REPORT_PERF_COUNT writes nothing.
 */
static void
try_foreign_report(struct experiment *experiment)
{
   runner_store_report(experiment->runner, 0);
   if (!run(experiment, RUNNER_OTHER))
      return;

   const uint32_t id = *runner_memory(experiment->runner, 0);
   ANSWER(experiment, yes_or_no(id == 0), "its first dword is 0x%" PRIx32, id);
}

/* Measures how fast the GPU's counter of clock cycles runs during 50 ms in
 * which our context submits nothing. With switch_out, another context runs a
 * batch beforehand, so that ours is not the one loaded on the GPU. Returns
 * false if a batch fails.
 */
static bool
measure_clock_between_batches(struct experiment *experiment, bool switch_out,
                              double *rate_hz)
{
   struct clock_reading before, after;

   if (!read_clock(experiment, &before) ||
       (switch_out && !run(experiment, RUNNER_OTHER)))
      return false;
   g_usleep(50000);
   if (!read_clock(experiment, &after))
      return false;

   *rate_hz = (after.clocks - before.clocks) * 1e9 /
              ticks_to_ns(experiment, MAX(after.ticks - before.ticks, 1));
   return true;
}

static void
try_idle_clock(struct experiment *experiment)
{
   double rate_hz;
   if (measure_clock_between_batches(experiment, false, &rate_hz))
      ANSWER(experiment,
             yes_or_no(rate_hz < experiment->doctor->info->min_gpu_hz / 2.0),
             "%.0f MHz between two batches", rate_hz / 1e6);
}

/* Finds out whether a batch can still store registers and counters to memory
 * when the kernel's command parser makes it run without privileges. The parser
 * does that to this batch because it reads the GPU frequency register RPSTAT1,
 * which is not on the parser's list of allowed registers. The test is safe,
 * because privileges are needed only to write to registers, and the batch
 * writes to none.
 */
static void
try_demoted_batch(struct experiment *experiment)
{
   const uint32_t *report = runner_memory(experiment->runner, 0);
   uint32_t *stored = runner_memory(experiment->runner, REPORT_B);

   stored[0] = stored[1] = UNWRITTEN;
   runner_store_register(experiment->runner, RPSTAT1_REGISTER, REPORT_B);
   runner_store_register(experiment->runner, TIMESTAMP_REGISTER, REPORT_B + 4);
   runner_store_report(experiment->runner, 0);
   if (run(experiment, RUNNER_OWN))
      ANSWER(experiment,
             yes_or_no(!report[0] || stored[0] == UNWRITTEN ||
                       stored[1] == UNWRITTEN),
             "unlisted register 0x%08" PRIx32 ", listed register %s, report %s",
             stored[0], stored[1] == UNWRITTEN ? "dropped" : "written",
             report[0] ? "written" : "dropped");
}

static void
try_oa_pointers(struct experiment *experiment)
{
   static const uint32_t status_head_and_tail[] = {0x2b08, 0x2b0c, 0x2b10};
   uint32_t *stored = runner_memory(experiment->runner, 0);

   for (size_t i = 0; i < G_N_ELEMENTS(status_head_and_tail); i++) {
      stored[i] = 0;
      runner_store_register(experiment->runner, status_head_and_tail[i], 4 * i);
   }
   if (run(experiment, RUNNER_OWN))
      ANSWER(experiment, yes_or_no(!stored[1] || !stored[2]),
             "status 0x%" PRIx32 ", head 0x%" PRIx32 ", tail 0x%" PRIx32,
             stored[0], stored[1], stored[2]);
}

static void
try_gen4_store(struct experiment *experiment)
{
   uint32_t *stored = runner_memory(experiment->runner, 0);

   *stored = UNWRITTEN;
   runner_store_register(experiment->runner, TIMESTAMP_REGISTER, 0);
   if (run(experiment, RUNNER_OWN))
      ANSWER(experiment, yes_or_no(*stored == UNWRITTEN),
             "the memory holds 0x%08" PRIx32, *stored);
}

static void
try_gen4_timestamp(struct experiment *experiment)
{
   const uint32_t *stored = runner_memory(experiment->runner, 0);
   const uint64_t start_ns = monotonic_ns();

   for (size_t i = 0; i < 2; i++) {
      g_usleep(i * 200000);
      runner_store_timestamp(experiment->runner, 8 * i);
      if (!run(experiment, RUNNER_OWN))
         return;
   }

   const double elapsed_us = (monotonic_ns() - start_ns) / 1e3;
   ANSWER(experiment, yes_or_no(stored[3] - stored[1] > 1),
          "the upper dword runs at %.3f MHz, the lower at %.3f MHz",
          (stored[3] - stored[1]) / elapsed_us,
          (stored[2] - stored[0]) / elapsed_us);
}

static void
try_context_clock(struct experiment *experiment)
{
   double rate_hz;
   if (measure_clock_between_batches(experiment, true, &rate_hz))
      ANSWER(experiment,
             yes_or_no(rate_hz >= experiment->doctor->info->min_gpu_hz / 2.0),
             "%.0f MHz while the context was switched out", rate_hz / 1e6);
}

/* Finds out whether a batch reads Gen12's GPU-wide configurable counters (B and
 * C) as 0. Under the counter configuration TestOa, some of them count clock
 * cycles even on an idle GPU, so all zeroes mean that the reads were refused.
 */
static void
try_oag_registers(struct experiment *experiment)
{
   uint32_t *stored = runner_memory(experiment->runner, 0);
   unsigned nonzero = 0;

   g_usleep(10000);
   for (size_t i = 0; i < OAG_B_AND_C_COUNT; i++) {
      stored[i] = 0;
      runner_store_register(experiment->runner, OAG_B0_REGISTER + 4 * i, 4 * i);
   }
   if (!run(experiment, RUNNER_OWN))
      return;

   for (size_t i = 0; i < OAG_B_AND_C_COUNT; i++)
      nonzero += stored[i] != 0;
   ANSWER(experiment, yes_or_no(nonzero == 0),
          "%u of the %d B and C registers are above 0 under TestOa", nonzero,
          OAG_B_AND_C_COUNT);
}

/* Finds out whether a batch reads the clock register of Gen12's GPU-wide
 * counter unit (OAG) as 0. It matters because our GL driver uses this register
 * to detect that a GPU reset has stopped that unit.
 */
static void
try_oag_clock(struct experiment *experiment)
{
   uint32_t *stored = runner_memory(experiment->runner, 0);

   stored[0] = stored[1] = 0;
   runner_store_register(experiment->runner, OAG_CLOCK_REGISTER, 0);
   runner_idle(experiment->runner, OAG_CLOCK_IDLE_DW);
   runner_store_register(experiment->runner, OAG_CLOCK_REGISTER, 4);
   if (!run(experiment, RUNNER_OWN))
      return;

   const bool runs = stored[0] != stored[1];
   ANSWER(experiment, !runs && stored[0] ? UNCLEAR : yes_or_no(!runs),
          "it read %" PRIu32 " and then %" PRIu32, stored[0], stored[1]);
}

enum stream_need {
   NO_STREAM,
   ANY_STREAM,
   /* The experiment needs an i915 perf stream (the descriptor that turns the
    * counters on) for only the context that runs the test batches.
    */
   CONTEXT_STREAM,
   /* The experiment needs an i915 perf stream (the descriptor that delivers the
    * GPU's counter values) for the whole GPU, with values recorded only every
    * 168 ms or so. With that long period, it is easy to notice if the kernel
    * delivers the values one period late.
    */
   SLOW_STREAM,
   /* Like CONTEXT_STREAM, but with Intel's test configuration TestOa, under
    * which some counters rise even on an idle GPU.
    */
   TEST_STREAM,
};

static const struct untried {
   const char *question;
   unsigned from_x10, to_x10;
   const char *reason;
} untried[] = {
   {"report-with-oa-off-hangs", 75, 120, "it may hang the GPU"},
   {"reset-stops-oa", 75, 120, "it needs a GPU hang"},
   {"a32-doubles", 90, 120, "it needs a shader that saturates the data port"},
   {"statistics-shared", 40, 50, "it needs a whole 3D pipeline"},
};

static const struct unknown {
   const char *question;
   unsigned from_x10, to_x10;
   enum stream_need stream;
   void (*try)(struct experiment *experiment);
} unknowns[] = {
   {"restart-zeroes-counters", 75, 110, ANY_STREAM, try_restart},
   {"newest-report-waits", 75, 120, SLOW_STREAM, try_newest_report},
   {"foreign-work-stops-timer", 75, 75, CONTEXT_STREAM, try_foreign_timer},
   {"idle-stops-clock", 75, 75, CONTEXT_STREAM, try_idle_clock},
   {"demoted-batch-drops-writes", 75, 75, ANY_STREAM, try_demoted_batch},
   {"oa-pointers-hidden", 80, 80, ANY_STREAM, try_oa_pointers},
   {"oar-clock-global", 120, 120, CONTEXT_STREAM, try_context_clock},
   {"oag-reads-refused", 120, 120, TEST_STREAM, try_oag_registers},
   {"oag-clock-hidden", 120, 120, TEST_STREAM, try_oag_clock},
   {"register-store-dropped", 40, 50, NO_STREAM, try_gen4_store},
   {"timestamp-in-upper-dword", 40, 50, NO_STREAM, try_gen4_timestamp},
};

static const struct unknown may_hang = {"foreign-report-dropped", 75, 75,
                                        CONTEXT_STREAM, try_foreign_report};

/* Opens an i915 perf stream, which turns the GPU's counters on, with the
 * settings that unknown->stream asks for. Stores its descriptor in
 * experiment->stream. Returns NULL on success, or the reason why it could not
 * be opened.
 */
static const char *
open_stream(struct experiment *experiment, const struct unknown *unknown)
{
   struct doctor *doctor = experiment->doctor;
   const struct crocus_perf_set *set = crocus_perf_find_set(
      doctor->device,
      unknown->stream == TEST_STREAM ? "TestOa" : "RenderBasic");

   if (doctor->access == ACCESS_NONE)
      return "it needs the i915 perf stream, which this process cannot open";
   /* The experiments need an i915 perf stream that delivers periodic counter
    * values. ACCESS_ONE_CONTEXT means that we have no privilege. The kernel
    * then allows such a stream only on Haswell (generation 7.5), and only for a
    * single context, whereas SLOW_STREAM must cover the whole GPU.
    */
   if (doctor->access == ACCESS_ONE_CONTEXT &&
       (unknown->stream == SLOW_STREAM || doctor->info->generation_x10 > 75))
      return "it needs privilege";
   if (!set || crocus_perf_upload_set(doctor->device, set))
      return "its metric set cannot be uploaded";

   const uint64_t properties[][2] = {
      {DRM_I915_PERF_PROP_SAMPLE_OA, true},
      {DRM_I915_PERF_PROP_OA_METRICS_SET,
       crocus_perf_set_kernel_id(doctor->device, set)},
      {DRM_I915_PERF_PROP_OA_FORMAT, doctor->info->generation_x10 >= 80
                                        ? I915_OA_FORMAT_A32u40_A4u32_B8_C8
                                        : I915_OA_FORMAT_A45_B8_C8},
      {DRM_I915_PERF_PROP_OA_EXPONENT,
       unknown->stream == SLOW_STREAM ? SLOW_EXPONENT : QUICK_EXPONENT},
      {DRM_I915_PERF_PROP_CTX_HANDLE, runner_context_id(doctor->runner)},
   };
   const bool one_context = unknown->stream == CONTEXT_STREAM ||
                            unknown->stream == TEST_STREAM ||
                            doctor->access == ACCESS_ONE_CONTEXT;
   struct drm_i915_perf_open_param request = {
      .flags = I915_PERF_FLAG_FD_CLOEXEC | I915_PERF_FLAG_FD_NONBLOCK,
      .num_properties = G_N_ELEMENTS(properties) - !one_context,
      .properties_ptr = (uintptr_t)properties,
   };
   experiment->stream =
      drmIoctl(doctor->info->drm_fd, DRM_IOCTL_I915_PERF_OPEN, &request);
   return experiment->stream < 0 ? strerror(errno) : NULL;
}

static bool
is_within(const struct doctor *doctor, unsigned from_x10, unsigned to_x10)
{
   return from_x10 <= doctor->info->generation_x10 &&
          doctor->info->generation_x10 <= to_x10;
}

static void
try_unknown(struct doctor *doctor, const struct unknown *unknown)
{
   struct experiment experiment = {doctor, doctor->runner, unknown->question,
                                   -1};
   const char *why_not =
      unknown->stream == NO_STREAM ? NULL : open_stream(&experiment, unknown);

   if (why_not)
      ANSWER(&experiment, NOT_TRIED, "%s", why_not);
   else
      unknown->try(&experiment);
   if (experiment.stream >= 0)
      close(experiment.stream);
}

void
doctor_try_unknowns(struct doctor *doctor)
{
   for (size_t i = 0; i < G_N_ELEMENTS(unknowns); i++) {
      if (is_within(doctor, unknowns[i].from_x10, unknowns[i].to_x10))
         try_unknown(doctor, &unknowns[i]);
   }
   for (size_t i = 0; i < G_N_ELEMENTS(untried); i++) {
      if (is_within(doctor, untried[i].from_x10, untried[i].to_x10))
         doctor_answer(doctor, untried[i].question, NOT_TRIED, "%s",
                       untried[i].reason);
   }

   /* The experiment that may hang the GPU comes last, because a hang would
    * spoil the results of any after it.
    */
   if (!is_within(doctor, may_hang.from_x10, may_hang.to_x10))
      return;
   if (doctor->risk_hang)
      try_unknown(doctor, &may_hang);
   else
      doctor_answer(doctor, may_hang.question, NOT_TRIED,
                    "it may hang the GPU; --risk-hang tries it");
}
