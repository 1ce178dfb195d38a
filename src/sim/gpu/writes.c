/* SPDX-License-Identifier: MIT */

#include "gpu/writes.h"
#include "common/clock.h"
#include "common/log.h"
#include "gpu/counters.h"

#define LINE_B             64
#define POST_SYNC_DELAY_NS (4 * NS_PER_US)
/* How long MI_REPORT_PERF_COUNT's write takes to reach memory under the
 * simulator option rpc_lands_late. That command writes the counter values. The
 * delay is longer than that of a PIPE_CONTROL's write (POST_SYNC_DELAY_NS), so
 * that the writes of later PIPE_CONTROLs overtake the counter values.
 */
#define LATE_REPORT_NS (8 * NS_PER_US)
#define LINE_DELAY_NS  50

/* A write that is on its way to memory. It arrives once GPU time has reached
 * due_ns and real time has reached due_monotonic_ns.
 */
struct posted_write {
   STAILQ_ENTRY(posted_write) link;
   uint64_t due_ns, due_monotonic_ns;
   uint8_t *memory;
   unsigned size_B;
   uint64_t qwords[LINE_B / sizeof(uint64_t)];
};

struct writes writes;

void
writes_init(void)
{
   for (unsigned kind = 0; kind < POSTED_KINDS; kind++)
      STAILQ_INIT(&writes.queues[kind]);
}

static void
land_first(enum posted_kind kind)
{
   struct posted_write *write = STAILQ_FIRST(&writes.queues[kind]);
   uint64_t *memory = (uint64_t *)write->memory;

   for (unsigned i = 0; i < write->size_B / sizeof(*memory); i++)
      __atomic_store_n(&memory[i], write->qwords[i], __ATOMIC_RELEASE);
   STAILQ_REMOVE_HEAD(&writes.queues[kind], link);
   free(write);
}

void
writes_land_all(enum posted_kind kind)
{
   while (!STAILQ_EMPTY(&writes.queues[kind]))
      land_first(kind);
}

/* The GPU's writes of PIPE_CONTROL results and counter values reach memory
 * after a delay. This completes at once every such write that overlaps the
 * range, and those queued before it. Call it before accessing the range, so
 * that accesses to the same address stay in order.
 */
static void
land_overlapping(const uint8_t *memory, unsigned size_B)
{
   for (unsigned kind = 0; kind < POSTED_KINDS; kind++) {
      const struct posted_write *write;
      unsigned position = 0, to_land = 0;

      STAILQ_FOREACH(write, &writes.queues[kind], link) {
         position++;
         if (memory < write->memory + write->size_B &&
             write->memory < memory + size_B)
            to_land = position;
      }
      while (to_land--)
         land_first(kind);
   }
}

void
store_dword(uint8_t *memory, uint32_t value)
{
   if (memory) {
      land_overlapping(memory, sizeof(value));
      __atomic_store_n((uint32_t *)memory, value, __ATOMIC_RELEASE);
   }
}

void
store_qword(uint8_t *memory, uint64_t value)
{
   if (memory) {
      land_overlapping(memory, sizeof(value));
      __atomic_store_n((uint64_t *)memory, value, __ATOMIC_RELEASE);
   }
}

uint32_t
load_dword(const uint8_t *memory)
{
   if (!memory)
      return 0;

   land_overlapping(memory, sizeof(uint32_t));
   return *(const uint32_t *)memory;
}

/* Queues a write that reaches memory once both delay_ns of GPU time and gap_ns
 * of real time have passed.
 */
static void
post(enum posted_kind kind, uint8_t *memory, const void *bytes, unsigned size_B,
     uint64_t delay_ns, uint64_t gap_ns)
{
   struct posted_write *write = sim_alloc(sizeof(*write));
   write->due_ns = gpu.now_ns + delay_ns;
   write->due_monotonic_ns = gap_ns ? monotonic_ns() + gap_ns : 0;
   write->memory = memory;
   write->size_B = size_B;
   memcpy(write->qwords, bytes, size_B);
   STAILQ_INSERT_TAIL(&writes.queues[kind], write, link);
}

void
writes_post_sync(const struct post_sync *write)
{
   const struct context_image *image = statistics_image();
   uint64_t value = write->immediate;

   if (write->operation == WRITE_DEPTH_COUNT) {
      value = image->statistics[STAT_PS_DEPTH] +
              image->statistics_bias[STAT_PS_DEPTH];
   } else if (write->operation == WRITE_TIMESTAMP) {
      value = clock_timestamp_register(gpu.now_ns);
      if (counters_log_totals("timestamp")) {
         log_number("address", write->address);
         log_number("value", value);
         log_end();
      }
   }

   uint64_t gap_ns =
      options.lands_last == LANDS_LAST_POST_SYNC ? options.write_gap_ns : 0;
   if (write->memory)
      post(POSTED_SYNC, write->memory, &value, sizeof(value),
           POST_SYNC_DELAY_NS, gap_ns);
}

void
writes_post_report(uint8_t *memory, const uint32_t *report, unsigned size_B)
{
   uint64_t gap_ns =
      options.lands_last == LANDS_LAST_REPORT ? options.write_gap_ns : 0;

   /* A report (a record of all counters) is written one 64-byte cache line at a
    * time. When a simulator option delays reports, the first line, which has
    * the report's id, arrives well before the rest. That exposes a driver which
    * takes the id as proof that the whole report has arrived.
    */
   for (unsigned line = 0; line < size_B / LINE_B; line++) {
      uint64_t delay_ns =
         options.rpc_lands_late ? LATE_REPORT_NS * (line ? 2 : 1) : 0;
      post(POSTED_REPORT, memory + line * LINE_B,
           (const uint8_t *)report + line * LINE_B, LINE_B,
           delay_ns + line * LINE_DELAY_NS, line ? gap_ns : gap_ns / 2);
   }
}

static uint64_t
first_landing_ns(enum posted_kind kind)
{
   const struct posted_write *write = STAILQ_FIRST(&writes.queues[kind]);
   if (!write)
      return NEVER;
   if (!write->due_monotonic_ns)
      return write->due_ns;

   uint64_t real_ns = monotonic_ns();
   if (real_ns >= write->due_monotonic_ns)
      return write->due_ns;

   uint64_t left_ns = write->due_monotonic_ns - real_ns;
   return MAX(write->due_ns,
              MAX(gpu.now_ns, clock_now_ns()) + left_ns * sim.clock_base.speed);
}

void
writes_land_due(void)
{
   for (unsigned kind = 0; kind < POSTED_KINDS; kind++) {
      while (first_landing_ns(kind) <= gpu.now_ns)
         land_first(kind);
   }
}

uint64_t
writes_next_ns(void)
{
   uint64_t sync_ns = first_landing_ns(POSTED_SYNC);
   uint64_t report_ns = first_landing_ns(POSTED_REPORT);
   return MIN(sync_ns, report_ns);
}
