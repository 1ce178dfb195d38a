/* SPDX-License-Identifier: MIT */

/* Reads any bytes as a recording, whole and in intervals, mapped and not. All
 * the ways must agree.
 */

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "crocus-perf.h"

struct outcome {
   uint64_t ending;
   uint64_t reports;
   uint64_t covered_ns;
   uint64_t lost_ns;
   uint64_t raw_total;
};

static void
require(bool condition)
{
   if (!condition)
      abort();
}

static struct outcome
read_recording(int fd, uint32_t flags, uint64_t interval_ns)
{
   struct crocus_perf_recording *recording;
   const struct crocus_perf_sample *sample;

   lseek(fd, 0, SEEK_SET);
   struct outcome outcome = {
      .ending = crocus_perf_recording_open(fd, flags, &recording)};
   if (outcome.ending != CROCUS_PERF_OK)
      return outcome;

   /* The set's own counters for their equations, and one that is a plain sum.
    */
   const struct crocus_perf_recording_info *info =
      crocus_perf_recording_info(recording);
   const struct crocus_perf_counter *counters[256] = {
      crocus_perf_find_counter(info->device, "A0")};
   size_t count = 1;
   for (size_t i = 0; i < info->set->counter_count && count < 256; i++) {
      if (!info->set->counters[i]->needs_batch)
         counters[count++] = info->set->counters[i];
   }
   require(crocus_perf_recording_select(recording, counters, count) ==
           CROCUS_PERF_OK);

   while ((outcome.ending = crocus_perf_recording_next(
              recording, interval_ns, &sample)) == CROCUS_PERF_OK) {
      require(sample->start_ns == outcome.covered_ns + outcome.lost_ns);
      require(sample->lost_ns == 0 ||
              sample->status == CROCUS_PERF_REPORTS_LOST);
      outcome.covered_ns += sample->duration_ns;
      outcome.lost_ns += sample->lost_ns;
      /* Made-up counters may wrap at any rate, so only the low bits must agree.
       */
      outcome.raw_total = (uint32_t)(outcome.raw_total + sample->values[0].u64);
   }
   outcome.reports = info->report_count;
   crocus_perf_recording_close(recording);
   return outcome;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_B);

int
LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_B)
{
   const int fd = memfd_create("recording", 0);
   require(write(fd, bytes, size_B) == size_B);

   const struct outcome whole = read_recording(fd, 0, 0);
   const struct outcome in_parts =
      read_recording(fd, CROCUS_PERF_RECORDING_MAP, 50000);
   require(memcmp(&whole, &in_parts, sizeof(whole)) == 0);
   require(whole.ending == CROCUS_PERF_END ||
           whole.ending == CROCUS_PERF_BAD_FILE ||
           whole.ending == CROCUS_PERF_UNSUPPORTED);
   close(fd);
   return 0;
}
