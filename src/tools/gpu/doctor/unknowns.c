/* SPDX-License-Identifier: MIT */

/*
 * Experiments on what no source settles about the hardware. The driver and the
 * library allow for every outcome, so an answer is never a failure. They open
 * the stream by hand, since the library avoids the very cases that are tried.
 */

#include "doctor.h"

#include <errno.h>
#include <i915_drm.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>
#include <xf86drm.h>

#include "bench.h"

#define TIMESTAMP_REGISTER 0x2358
#define RPSTAT1_REGISTER   0xa01c
#define UNWRITTEN          0xdeadbeef

#define REPORT_B         256
#define TIMESTAMP_DW     1
#define GEN8_CLOCK_DW    3
#define HASWELL_CLOCK_DW 58 /* C2, in RenderBasic */
#define TICK_NS          80

#define QUICK_EXPONENT 15 /* 5 ms */
#define SLOW_EXPONENT  20 /* 168 ms */

#define NOT_TRIED "not tried"
#define UNCLEAR   "unclear"

struct experiment {
   struct doctor *doctor;
   struct bench *bench;
   const char *question;
   int stream;
};

#define ANSWER(experiment, ...)                                                \
   doctor_answer((experiment)->doctor, (experiment)->question, __VA_ARGS__)

static bool
run(struct experiment *experiment, enum bench_context context)
{
   const bool ran = bench_run(experiment->bench, context);
   if (!ran)
      ANSWER(experiment, UNCLEAR, "a batch was refused, or did not finish");
   return ran;
}

/* How many reports the stream has now that are no older than that. */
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

struct clock_reading {
   uint32_t clocks;
   uint32_t ticks;
};

static bool
read_clock(struct experiment *experiment, struct clock_reading *reading)
{
   const uint32_t *report = bench_memory(experiment->bench, 0);
   const bool gen8 = experiment->doctor->info->generation_x10 >= 80;

   bench_store_report(experiment->bench, 0);
   if (!run(experiment, BENCH_OWN))
      return false;
   *reading = (struct clock_reading){
      report[gen8 ? GEN8_CLOCK_DW : HASWELL_CLOCK_DW], report[TIMESTAMP_DW]};
   return true;
}

static void
try_restart(struct experiment *experiment)
{
   struct clock_reading before, after;

   /* Takes the clock far from 0. */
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

   const double most_clocks = 1.2 * TICK_NS * (after.ticks - before.ticks) *
                              experiment->doctor->info->max_gpu_hz / 1e9;
   const bool from_zero = after.clocks <= most_clocks;
   const bool went_on = after.clocks - before.clocks <= most_clocks;
   ANSWER(experiment, from_zero == went_on ? UNCLEAR : yes_or_no(from_zero),
          "the clock read %" PRIu32 " before and %" PRIu32 " after",
          before.clocks, after.clocks);
}

static void
try_newest_report(struct experiment *experiment)
{
   const uint32_t period_ticks = 2u << SLOW_EXPONENT,
                  start_ticks = ticks_now(experiment);
   const uint64_t end_ns =
      monotonic_ns() + UINT64_C(9) * period_ticks * TICK_NS / 2;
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
             "with one every %.0f ms, the youngest came %.0f ms old",
             period_ticks * (TICK_NS / 1e6), youngest_ticks * (TICK_NS / 1e6));
}

static void
try_foreign_timer(struct experiment *experiment)
{
   uint32_t newest_ticks;

   if (!run(experiment, BENCH_OWN) || !run(experiment, BENCH_OTHER))
      return;
   const uint32_t since_ticks = ticks_now(experiment);
   g_usleep(100000);

   const unsigned count =
      drain_reports(experiment->stream, since_ticks, &newest_ticks);
   ANSWER(experiment, yes_or_no(count == 0),
          "%u reports in 100 ms after another context's batch", count);
}

static void
try_foreign_report(struct experiment *experiment)
{
   bench_store_report(experiment->bench, 0);
   if (!run(experiment, BENCH_OTHER))
      return;

   const uint32_t id = *bench_memory(experiment->bench, 0);
   ANSWER(experiment, yes_or_no(id == 0), "its first dword is 0x%" PRIx32, id);
}

static void
try_idle_clock(struct experiment *experiment)
{
   struct clock_reading before, after;

   if (!read_clock(experiment, &before))
      return;
   g_usleep(50000);
   if (!read_clock(experiment, &after))
      return;

   const double rate_hz =
      (after.clocks - before.clocks) * 1e9 /
      ((double)TICK_NS * MAX(after.ticks - before.ticks, 1));
   ANSWER(experiment,
          yes_or_no(rate_hz < experiment->doctor->info->min_gpu_hz / 2.0),
          "%.0f MHz between two batches", rate_hz / 1e6);
}

/* The batch loads no register, so it loses nothing with its privileges. */
static void
try_demoted_batch(struct experiment *experiment)
{
   const uint32_t *report = bench_memory(experiment->bench, 0);
   uint32_t *stored = bench_memory(experiment->bench, REPORT_B);

   stored[0] = stored[1] = UNWRITTEN;
   bench_store_register(experiment->bench, RPSTAT1_REGISTER, REPORT_B);
   bench_store_register(experiment->bench, TIMESTAMP_REGISTER, REPORT_B + 4);
   bench_store_report(experiment->bench, 0);
   if (run(experiment, BENCH_OWN))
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
   uint32_t *stored = bench_memory(experiment->bench, 0);

   for (size_t i = 0; i < G_N_ELEMENTS(status_head_and_tail); i++) {
      stored[i] = 0;
      bench_store_register(experiment->bench, status_head_and_tail[i], 4 * i);
   }
   if (run(experiment, BENCH_OWN))
      ANSWER(experiment, yes_or_no(!stored[1] || !stored[2]),
             "status 0x%" PRIx32 ", head 0x%" PRIx32 ", tail 0x%" PRIx32,
             stored[0], stored[1], stored[2]);
}

static void
try_gen4_store(struct experiment *experiment)
{
   uint32_t *stored = bench_memory(experiment->bench, 0);

   *stored = UNWRITTEN;
   bench_store_register(experiment->bench, TIMESTAMP_REGISTER, 0);
   if (run(experiment, BENCH_OWN))
      ANSWER(experiment, yes_or_no(*stored == UNWRITTEN),
             "the memory holds 0x%08" PRIx32, *stored);
}

static void
try_gen4_timestamp(struct experiment *experiment)
{
   const uint32_t *stored = bench_memory(experiment->bench, 0);
   const uint64_t start_ns = monotonic_ns();

   for (size_t i = 0; i < 2; i++) {
      g_usleep(i * 200000);
      bench_store_timestamp(experiment->bench, 8 * i);
      if (!run(experiment, BENCH_OWN))
         return;
   }

   const double elapsed_us = (monotonic_ns() - start_ns) / 1e3;
   ANSWER(experiment, yes_or_no(stored[3] - stored[1] > 1),
          "the upper dword runs at %.3f MHz, the lower at %.3f MHz",
          (stored[3] - stored[1]) / elapsed_us,
          (stored[2] - stored[0]) / elapsed_us);
}

static void
decline_report_with_oa_off(struct experiment *experiment)
{
   ANSWER(experiment, NOT_TRIED, "it may hang the GPU");
}

static void
decline_gen4_statistics(struct experiment *experiment)
{
   ANSWER(experiment, NOT_TRIED, "it takes a whole 3D pipeline");
}

enum stream_need {
   NO_STREAM,
   ANY_STREAM,
   CONTEXT_STREAM, /* of the bench's own context */
   SLOW_STREAM,    /* of the whole GPU, with SLOW_EXPONENT */
};

static const struct unknown {
   const char *question;
   unsigned from_x10, to_x10;
   enum stream_need stream;
   void (*try)(struct experiment *experiment);
   bool may_hang;
} unknowns[] = {
   {"restart-zeroes-counters", 75, 80, ANY_STREAM, try_restart, false},
   {"newest-report-waits", 75, 80, SLOW_STREAM, try_newest_report, false},
   {"foreign-work-stops-timer", 75, 75, CONTEXT_STREAM, try_foreign_timer,
    false},
   {"idle-stops-clock", 75, 75, CONTEXT_STREAM, try_idle_clock, false},
   {"demoted-batch-drops-writes", 75, 75, ANY_STREAM, try_demoted_batch, false},
   {"oa-pointers-hidden", 80, 80, ANY_STREAM, try_oa_pointers, false},
   {"report-with-oa-off-hangs", 75, 80, NO_STREAM, decline_report_with_oa_off,
    false},
   {"register-store-dropped", 40, 50, NO_STREAM, try_gen4_store, false},
   {"timestamp-in-upper-dword", 40, 50, NO_STREAM, try_gen4_timestamp, false},
   {"statistics-shared", 40, 50, NO_STREAM, decline_gen4_statistics, false},
   /* Last, because a hang would spoil whatever came after it. */
   {"foreign-report-dropped", 75, 75, CONTEXT_STREAM, try_foreign_report, true},
};

/* Returns NULL, or why there is none. */
static const char *
open_stream(struct experiment *experiment, const struct unknown *unknown)
{
   struct doctor *doctor = experiment->doctor;
   const struct crocus_perf_set *set =
      crocus_perf_find_set(doctor->device, "RenderBasic");

   if (doctor->access == ACCESS_NONE)
      return "it needs the stream";
   if (doctor->access == ACCESS_ONE_CONTEXT && unknown->stream == SLOW_STREAM)
      return "it needs privilege";
   if (!set || crocus_perf_upload_set(doctor->device, set))
      return "it needs the set RenderBasic";

   const uint64_t properties[][2] = {
      {DRM_I915_PERF_PROP_SAMPLE_OA, true},
      {DRM_I915_PERF_PROP_OA_METRICS_SET,
       crocus_perf_set_kernel_id(doctor->device, set)},
      {DRM_I915_PERF_PROP_OA_FORMAT, doctor->info->generation_x10 >= 80
                                        ? I915_OA_FORMAT_A32u40_A4u32_B8_C8
                                        : I915_OA_FORMAT_A45_B8_C8},
      {DRM_I915_PERF_PROP_OA_EXPONENT,
       unknown->stream == SLOW_STREAM ? SLOW_EXPONENT : QUICK_EXPONENT},
      {DRM_I915_PERF_PROP_CTX_HANDLE, bench_context_id(doctor->bench)},
   };
   const bool one_context =
      unknown->stream == CONTEXT_STREAM || doctor->access == ACCESS_ONE_CONTEXT;
   struct drm_i915_perf_open_param request = {
      .flags = I915_PERF_FLAG_FD_CLOEXEC | I915_PERF_FLAG_FD_NONBLOCK,
      .num_properties = G_N_ELEMENTS(properties) - !one_context,
      .properties_ptr = (uintptr_t)properties,
   };
   experiment->stream =
      drmIoctl(doctor->info->drm_fd, DRM_IOCTL_I915_PERF_OPEN, &request);
   return experiment->stream < 0 ? strerror(errno) : NULL;
}

void
doctor_try_unknowns(struct doctor *doctor)
{
   for (size_t i = 0; i < G_N_ELEMENTS(unknowns); i++) {
      const struct unknown *unknown = &unknowns[i];
      struct experiment experiment = {doctor, doctor->bench, unknown->question,
                                      -1};

      if (doctor->info->generation_x10 < unknown->from_x10 ||
          doctor->info->generation_x10 > unknown->to_x10)
         continue;

      if (unknown->may_hang && !doctor->risk_hang) {
         ANSWER(&experiment, NOT_TRIED,
                "it may hang the GPU; --risk-hang tries it");
         continue;
      }

      const char *why_not = unknown->stream == NO_STREAM
                               ? NULL
                               : open_stream(&experiment, unknown);
      if (why_not)
         ANSWER(&experiment, NOT_TRIED, "%s", why_not);
      else
         unknown->try(&experiment);
      if (experiment.stream >= 0)
         close(experiment.stream);
   }
}
