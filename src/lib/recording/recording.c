/* SPDX-License-Identifier: MIT */

/*
 * Computes samples (the GPU's counts over an interval) from a recording, which
 * is a series of reports: periodic copies of the GPU's counters. The counters
 * are cumulative, so for speed we skip most reports. We remember one report,
 * the "anchor", and read on to the last report before any counter could wrap.
 * We subtract the anchor from that later report, which then becomes the anchor.
 */

#include "recording.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define SAMPLE_B (sizeof(file_header) + OA_REPORT_B)

/* How far ahead of the read position to prefetch: 64 of the file's reports
 * (copies of the counters). Prefetching helps because a mapped file is not in
 * the CPU's cache. One cache line of each report is enough, because we read
 * only the first bytes of most reports.
 */
#define PREFETCH_B (64 * SAMPLE_B + sizeof(file_header))

/* Each of a recording's reports (copies of the counters) has a 32-bit
 * timestamp. If two reports are more ticks apart than this, their timestamps do
 * not reliably give the time between them.
 */
#define LONGEST_SILENCE_TICKS (UINT64_C(1) << 31)

struct crocus_perf_recording {
   struct crocus_perf_recording_info info;
   struct crocus_perf_device *device;
   int set;
   struct sample_store store;

   /* The longest time, in ticks of the GPU's timestamp, in which none of the
    * selected counters can wrap all the way round. Two readings of the counters
    * that are further apart cannot be subtracted.
    */
   uint64_t longest_step_ticks;

   struct tally tally;

   struct oa_report anchor;

   /* The newest report (copy of the GPU's counters) that was read from the
    * file. It points into the input's buffer, or to "kept", a copy that is made
    * before that buffer is refilled.
    */
   const struct oa_report *latest;

   struct oa_report kept;
   /* The GPU time that has been read from the file but not yet added to
    * "tally". It runs from the report "anchor" to the report "latest".
    */
   uint64_t pending_ticks;

   /* True if the file has a break in its counts here, so that its next report
    * (copy of the counters) must not be compared with an earlier one. Counting
    * starts afresh from that report, and the time before it is recorded as
    * lost.
    */
   bool has_gap;

   /* The timestamps of the file's reports (copies of the counters) have only 32
    * bits, and can wrap during a long gap. We detect such a gap from the
    * readings of the CPU's clock, which the file has about once a second. This
    * is the first of those readings after the latest report. It is valid only
    * if "correlated" is true.
    */
   uint64_t correlated_ns;
   bool correlated;
   bool may_end;

   enum crocus_perf_status ending;
   char ending_error[256];

   struct input input;
};

static void
add_pending_step(struct crocus_perf_recording *recording)
{
   tally_add(&recording->tally, &recording->device->core, &recording->anchor,
             recording->latest);
   recording->anchor = *recording->latest;
   recording->pending_ticks = 0;
}

static inline void
add_report(struct crocus_perf_recording *recording,
           const struct oa_report *report)
{
   const uint64_t safe_ticks = recording->device->core.safe_ticks;
   const uint32_t step_ticks = report->dw[OA_REPORT_TIMESTAMP_DW] -
                               recording->latest->dw[OA_REPORT_TIMESTAMP_DW];

   /* A report's first dword says why the report was written, and the hardware
    * never leaves it 0. A report with 0 there is invalid, so we ignore it.
    */
   if (report->dw[OA_REPORT_ID_DW] == 0)
      return;

   if (recording->has_gap || recording->pending_ticks + step_ticks > safe_ticks)
      add_pending_step(recording);

   if (recording->has_gap || step_ticks > recording->longest_step_ticks) {
      if (recording->info.report_count)
         tally_skip(&recording->tally, step_ticks);
      recording->anchor = *report;
      recording->has_gap = false;
   } else {
      recording->pending_ticks += step_ticks;
   }
   recording->latest = report;
   recording->info.report_count++;
   recording->correlated = false;
}

static void
add_correlation(struct crocus_perf_recording *recording,
                const struct record *record)
{
   struct file_correlation moment;
   memcpy(&moment, record->payload, sizeof(moment));

   if (!recording->correlated)
      recording->correlated_ns = moment.monotonic_ns;
   recording->correlated = true;
   if (moment.monotonic_ns - recording->correlated_ns >
       oa_ticks_to_ns(&recording->device->core, LONGEST_SILENCE_TICKS))
      recording->has_gap = true;
}

static enum crocus_perf_status
add_record(struct crocus_perf_recording *recording, const struct record *record)
{
   const bool is_loss = record->type == DRM_I915_PERF_RECORD_OA_REPORT_LOST ||
                        record->type == DRM_I915_PERF_RECORD_OA_BUFFER_LOST;

   if (record->type == DRM_I915_PERF_RECORD_SAMPLE &&
       record->payload_B == OA_REPORT_B) {
      recording->may_end = false;
      add_report(recording, record->payload);
   } else if (is_loss && record->payload_B == 0) {
      /* After OA_REPORT_LOST, the counters have kept running, so the next
       * report (copy of the counters) can still be compared with the previous
       * one. OA_BUFFER_LOST means that the kernel restarted the counter
       * hardware, so the reports before and after it cannot be subtracted.
       */
      recording->has_gap |= record->type == DRM_I915_PERF_RECORD_OA_BUFFER_LOST;
      recording->info.loss_count++;
      recording->may_end = false;
   } else if (record->type == FILE_RECORD_CORRELATION &&
              record->payload_B == sizeof(struct file_correlation)) {
      recording->may_end = true;
      add_correlation(recording, record);
   } else if (!record_is_skippable(record)) {
      return input_damaged(record);
   }
   return CROCUS_PERF_OK;
}

static uint64_t
elapsed_ticks(const struct crocus_perf_recording *recording)
{
   return tally_end_ticks(&recording->tally) + recording->pending_ticks;
}

/* The fast path, which handles nearly all of a file. It passes consecutive
 * reports (copies of the counters) that are already in the input buffer to
 * add_report(). It stops at any other kind of record, or when the time read so
 * far reaches target_ticks.
 */
static void
add_buffered_reports(struct crocus_perf_recording *recording,
                     uint64_t target_ticks)
{
   static const file_header sample = {DRM_I915_PERF_RECORD_SAMPLE, 0, SAMPLE_B};
   struct input *input = &recording->input;
   const uint8_t *next = input->next;

   while (input->end - next >= SAMPLE_B &&
          memcmp(next, &sample, sizeof(sample)) == 0 &&
          elapsed_ticks(recording) < target_ticks) {
      __builtin_prefetch((const void *)((uintptr_t)next + PREFETCH_B));
      add_report(recording, (const void *)(next + sizeof(sample)));
      recording->may_end = false;
      next += SAMPLE_B;
   }
   input->offset_B += next - input->next;
   input->next = next;
}

static enum crocus_perf_status
read_until(struct crocus_perf_recording *recording, uint64_t target_ticks)
{
   for (;;) {
      add_buffered_reports(recording, target_ticks);
      if (recording->latest != &recording->kept) {
         recording->kept = *recording->latest;
         recording->latest = &recording->kept;
      }
      if (elapsed_ticks(recording) >= target_ticks)
         return CROCUS_PERF_OK;

      struct record record;
      enum crocus_perf_status status = input_next(&recording->input, &record);
      if (status == CROCUS_PERF_END && !recording->may_end)
         return lib_fail(CROCUS_PERF_BAD_FILE,
                         "the recording is cut short at byte %" PRIu64
                         ": its closing record is missing",
                         recording->input.offset_B);
      if (status || (status = add_record(recording, &record)))
         return status;
   }
}

enum crocus_perf_status
crocus_perf_recording_next(struct crocus_perf_recording *recording,
                           uint64_t interval_ns,
                           const struct crocus_perf_sample **sample)
{
   struct tally *tally = &recording->tally;

   *sample = NULL;
   if (recording->ending == CROCUS_PERF_OK) {
      recording->ending = read_until(
         recording,
         interval_ns
            ? tally_target_ticks(tally, &recording->device->core, interval_ns)
            : UINT64_MAX);
      if (recording->ending == CROCUS_PERF_BAD_FILE)
         snprintf(recording->ending_error, sizeof(recording->ending_error),
                  "%s", crocus_perf_last_error());
      recording->info.size_B = recording->input.offset_B;
      add_pending_step(recording);
   }

   if (tally->totals.ticks || tally->lost) {
      *sample = sample_store_fill(&recording->store, recording->device,
                                  recording->set, tally);
      tally_restart(tally);
      return CROCUS_PERF_OK;
   }
   if (recording->ending == CROCUS_PERF_BAD_FILE)
      lib_set_error("%s", recording->ending_error);
   return recording->ending;
}

enum crocus_perf_status
crocus_perf_recording_open(int fd, uint32_t flags,
                           struct crocus_perf_recording **opened)
{
   *opened = NULL;
   if (flags & ~CROCUS_PERF_RECORDING_MAP)
      return lib_fail(CROCUS_PERF_INVALID, "unknown flags 0x%x", flags);

   struct crocus_perf_recording *recording = calloc(1, sizeof(*recording));
   if (!recording)
      return lib_explain(CROCUS_PERF_NO_MEMORY);
   recording->latest = &recording->kept;
   recording->has_gap = true;
   input_init(&recording->input, fd, flags & CROCUS_PERF_RECORDING_MAP);

   enum crocus_perf_status status = recording_read_head(
      &recording->input, &recording->device, &recording->info);
   if (status == CROCUS_PERF_OK &&
       !sample_store_init_for_set(&recording->store, recording->info.set))
      status = lib_explain(CROCUS_PERF_NO_MEMORY);
   if (status) {
      crocus_perf_recording_close(recording);
      return status;
   }

   recording->set = recording->device->core_sets[recording->info.set->index];
   recording->longest_step_ticks = sample_store_safe_ticks(
      &recording->store, recording->device, recording->set);
   recording->info.size_B = recording->input.offset_B;
   *opened = recording;
   return CROCUS_PERF_OK;
}

void
crocus_perf_recording_close(struct crocus_perf_recording *recording)
{
   if (!recording)
      return;

   input_finish(&recording->input);
   sample_store_finish(&recording->store);
   crocus_perf_close(recording->device);
   free(recording);
}

const struct crocus_perf_recording_info *
crocus_perf_recording_info(const struct crocus_perf_recording *recording)
{
   return &recording->info;
}

static enum crocus_perf_status
check_supplied(const struct crocus_perf_recording *recording,
               const struct crocus_perf_counter *counter)
{
   if (counter->needs_batch)
      return lib_fail(CROCUS_PERF_UNSUPPORTED,
                      "%s belongs to one context, so a recording of the whole "
                      "GPU does not have it; choose another counter",
                      counter->symbol);
   if (!crocus_perf_equation(recording->device, recording->info.set, counter))
      return lib_fail(CROCUS_PERF_OTHER_PASS,
                      "the recording's set, %s, does not supply %s; record "
                      "again with a set that does",
                      recording->info.set->symbol, counter->symbol);
   return CROCUS_PERF_OK;
}

enum crocus_perf_status
crocus_perf_recording_select(struct crocus_perf_recording *recording,
                             const struct crocus_perf_counter *const *counters,
                             size_t count)
{
   struct lib_choice choice;
   struct sample_store store = {0};

   enum crocus_perf_status status =
      lib_choice_init(&choice, recording->device, counters, count);
   lib_choice_finish(&choice);
   for (size_t i = 0; status == CROCUS_PERF_OK && i < count; i++)
      status = check_supplied(recording, counters[i]);
   if (status == CROCUS_PERF_OK && !sample_store_init(&store, count))
      status = lib_explain(CROCUS_PERF_NO_MEMORY);
   if (status) {
      sample_store_finish(&store);
      return status;
   }

   for (size_t i = 0; i < count; i++)
      store.counters[i] = counters[i];
   sample_store_finish(&recording->store);
   recording->store = store;
   recording->longest_step_ticks =
      sample_store_safe_ticks(&store, recording->device, recording->set);
   return CROCUS_PERF_OK;
}
