/* SPDX-License-Identifier: MIT */

#include "oa_snapshot.h"

#include "util/bitscan.h"
#include "util/u_atomic.h"
#include "util/u_memset.h"

#include "oa_ticks.h"

#define MI_NOOP               0
#define MI_STORE_DATA_IMM     (0x20u << 23)
#define MI_STORE_REGISTER_MEM (0x24u << 23)
#define MI_REPORT_PERF_COUNT  (0x28u << 23)
#define MI_LOAD_REGISTER_MEM  (0x29u << 23)
#define PIPE_CONTROL          0x7a000000u

#define STALL_AT_SCOREBOARD (1u << 1)
#define WRITE_TIMESTAMP     (3u << 14)
#define STALL_COMMANDS      (1u << 20)
/* On Gen6, this bit in the address of a PIPE_CONTROL says that the address is
 * in the global GTT (the address space that all contexts share).
 */
#define GEN6_GLOBAL_GTT (1u << 2)

/* On Haswell, a stall waits for all earlier work only if a register load
 * follows it. This is the address of the register that we load with a dummy
 * value for that purpose, 3DPRIM_START_INSTANCE. Overwriting it is safe: the
 * kernel's command parser allows the load, and drivers set the register again
 * before each draw that uses it.
 */
#define SYNC_REGISTER 0x243c

/* Returns how many stall commands to put before the given reading of the GPU's
 * two clocks (TIMESTAMP and CTX_TIMESTAMP), in the batch that measures their
 * rates. The stalls space the readings about 10 us apart on average, which is
 * so short that even a busy GPU seldom preempts between two readings. The
 * spacing varies on purpose. If it were constant and every gap were preempted,
 * CTX_TIMESTAMP would lose the same share of each gap, and would just look like
 * a slower clock.
 */
static unsigned
stalls_before_reading(unsigned reading)
{
   return 4 + reading * 11 % 25;
}

#define CLOCKS_DW 2

/* The pattern that fills the memory for the counters until the GPU writes that
 * memory. Any value would do that a counter is unlikely to have.
 */
#define UNWRITTEN    0xd1ce5eedu
#define UNWRITTEN_64 ((uint64_t)UNWRITTEN << 32 | UNWRITTEN)

/* The lengths of commands, in dwords. An address takes one dword before Gen8,
 * and two from then on.
 */
#define PIPE_CONTROL_DW(address_dw) (4 + (address_dw))

/* The length of MI_STORE_REGISTER_MEM, MI_LOAD_REGISTER_MEM and
 * MI_REPORT_PERF_COUNT.
 */
#define MI_STORE_DW(address_dw) (2 + (address_dw))

#define STORE_DATA_IMM_DW 4

/* The number of MI_NOOPs before MI_REPORT_PERF_COUNT. They pad it to the length
 * of MI_STORE_DATA_IMM, so that oa_snapshot_drop_report() can replace it in
 * place.
 */
#define REPORT_PADDING_DW(address_dw)                                          \
   (STORE_DATA_IMM_DW - MI_STORE_DW(address_dw))

struct writer {
   uint32_t *next;
   unsigned address_dw;
   oa_address_fn address;
   void *data;
};

static unsigned
address_dw(const struct oa_device *device)
{
   return DIV_ROUND_UP(device->generation->address_bits, 32);
}

static void
put(struct writer *writer, uint32_t dword)
{
   *writer->next++ = dword;
}

static void
put_header(struct writer *writer, uint32_t opcode, unsigned length_dw)
{
   put(writer, opcode | (length_dw - 2));
}

static void
put_address(struct writer *writer, const void *target)
{
   const uint64_t address =
      target ? writer->address(writer->data, writer->next, target) : 0;
   put(writer, address);
   if (writer->address_dw == 2)
      put(writer, address >> 32);
}

static void
put_pipe_control(struct writer *writer, uint32_t flags, const void *target)
{
   put_header(writer, PIPE_CONTROL, PIPE_CONTROL_DW(writer->address_dw));
   put(writer, flags);
   put_address(writer, target);
   put(writer, 0);
   put(writer, 0);
}

static void
put_register_access(struct writer *writer, uint32_t opcode, uint32_t reg,
                    const void *target)
{
   put_header(writer, opcode, MI_STORE_DW(writer->address_dw));
   put(writer, reg);
   put_address(writer, target);
}

static void
put_store_data(struct writer *writer, uint32_t value, const uint32_t *target)
{
   put_header(writer, MI_STORE_DATA_IMM, STORE_DATA_IMM_DW);
   if (writer->address_dw == 1)
      put(writer, 0);
   put_address(writer, target);
   put(writer, value);
}

struct oa_snapshot_layout
oa_snapshot_layout_for(const struct oa_device *device, unsigned inputs)
{
   const struct oa_generation *generation = device->generation;

   return (struct oa_snapshot_layout){
      .report = inputs & OA_INPUT_SET,
      .global_counters =
         generation->reports_per_context && inputs & OA_INPUT_B_C,
      .clocks = inputs & oa_generation_shared_inputs(generation),
   };
}

void
oa_snapshot_layout_widen(struct oa_snapshot_layout *layout,
                         const struct oa_snapshot_layout *wanted)
{
   layout->report |= wanted->report;
   layout->global_counters |= wanted->global_counters;
   layout->clocks |= wanted->clocks;
   layout->register_mask |= wanted->register_mask;
   if (wanted->gauge_count) {
      layout->gauges = wanted->gauges;
      layout->gauge_count = wanted->gauge_count;
   }
}

bool
oa_snapshot_layout_covers(const struct oa_snapshot_layout *layout,
                          const struct oa_snapshot_layout *wanted)
{
   return layout->report >= wanted->report &&
          layout->global_counters >= wanted->global_counters &&
          layout->clocks >= wanted->clocks &&
          layout->gauge_count >= wanted->gauge_count &&
          (wanted->register_mask & ~layout->register_mask) == 0;
}

/* The GPU stores its values one after another, starting at
 * oa_snapshot_values::registers. The next three functions return, in dwords
 * from there, where Gen12's global counters start, where the readings of
 * TIMESTAMP and CTX_TIMESTAMP start, and where the values end.
 */

static unsigned
global_counters_dw(const struct oa_snapshot_layout *layout)
{
   return 2 * util_bitcount(layout->register_mask) + layout->gauge_count;
}

static unsigned
clocks_dw(const struct oa_snapshot_layout *layout)
{
   return global_counters_dw(layout) +
          layout->global_counters * OA_GLOBAL_COUNTERS;
}

static unsigned
stored_dwords(const struct oa_snapshot_layout *layout)
{
   return clocks_dw(layout) + 2 * layout->clocks * CLOCKS_DW;
}

static const uint32_t *
dwords_of(const struct oa_snapshot *snapshot)
{
   return (const uint32_t *)snapshot->values->registers;
}

static const struct oa_clocks *
clocks_at(const struct oa_snapshot *snapshot, enum oa_clocks_place place)
{
   const uint32_t *first = dwords_of(snapshot) + clocks_dw(&snapshot->layout);
   return (const struct oa_clocks *)first + place;
}

uint32_t
oa_snapshot_values_B(const struct oa_snapshot_layout *layout)
{
   return sizeof(struct oa_snapshot_values) +
          align(4 * (stored_dwords(layout) + layout->preserves_registers), 8);
}

/* Returns how many of the commands from oa_snapshot_emit() store or load a
 * register, or are MI_REPORT_PERF_COUNT. All of those have the same length.
 */
static unsigned
access_count(const struct oa_device *device,
             const struct oa_snapshot_layout *layout)
{
   const unsigned for_sync = 1 + 2 * layout->preserves_registers;

   return layout->report + stored_dwords(layout) +
          (device->generation->sync_needs_load ? for_sync : 0);
}

/* Returns whether the commands that store the counters need an extra stall.
 * When the batch may be in compute (GPGPU) mode, the PIPE_CONTROL that writes
 * the timestamp must follow a stall, and no documentation allows other commands
 * between the two. But if layout->clocks is set, we store the GPU's clock
 * registers right after the usual stall, so we have to stall again.
 */
static bool
stalls_after_clocks(const struct oa_snapshot_layout *layout)
{
   return layout->clocks && layout->may_be_in_gpgpu_mode;
}

uint32_t
oa_snapshot_commands_B(const struct oa_device *device,
                       const struct oa_snapshot_layout *layout)
{
   const unsigned pipe_controls = 1 +
                                  device->generation->stalls_before_post_sync +
                                  stalls_after_clocks(layout);

   return 4 * (pipe_controls * PIPE_CONTROL_DW(address_dw(device)) +
               (layout->report ? REPORT_PADDING_DW(address_dw(device)) : 0) +
               access_count(device, layout) * MI_STORE_DW(address_dw(device)) +
               STORE_DATA_IMM_DW);
}

unsigned
oa_snapshot_address_count(const struct oa_device *device,
                          const struct oa_snapshot_layout *layout)
{
   /* Add 2 for the commands that write oa_snapshot_values::timestamp and
    * oa_snapshot_values::completed.
    */
   return access_count(device, layout) + 2;
}

void
oa_snapshot_clear(const struct oa_snapshot *snapshot, uint32_t report_id)
{
   struct oa_snapshot_values *values = snapshot->values;

   values->timestamp = UNWRITTEN_64;
   values->completed = 0;
   values->report_id = report_id;
   util_memset32(values->registers, UNWRITTEN,
                 stored_dwords(&snapshot->layout));
   if (snapshot->layout.report)
      util_memset32(snapshot->report, UNWRITTEN,
                    ARRAY_SIZE(snapshot->report->dw));
}

/* Emits commands that store the GPU's clock (TIMESTAMP) and the context's own
 * clock (CTX_TIMESTAMP), which stops during a preemption. CTX_TIMESTAMP is read
 * first at the start of a measurement (OA_CLOCKS_LEADING) and last at its end
 * (OA_CLOCKS_TRAILING). Its two readings therefore enclose those of TIMESTAMP.
 * So however long the stores take, CTX_TIMESTAMP counts less time than
 * TIMESTAMP only if the context was preempted.
 */
static void
put_clocks(struct writer *writer, const struct oa_clocks *clocks,
           enum oa_clocks_place place)
{
   if (place != OA_CLOCKS_LEADING)
      put_register_access(writer, MI_STORE_REGISTER_MEM, OA_TIMESTAMP_REGISTER,
                          &clocks->wall);
   put_register_access(writer, MI_STORE_REGISTER_MEM,
                       OA_CONTEXT_TIMESTAMP_REGISTER, &clocks->context);
   if (place == OA_CLOCKS_LEADING)
      put_register_access(writer, MI_STORE_REGISTER_MEM, OA_TIMESTAMP_REGISTER,
                          &clocks->wall);
}

/* Emits a stall until all earlier work has left the pipeline, because the
 * counters are final only then. The stall also writes the snapshot's timestamp.
 */
static void
put_end_of_pipe_sync(struct writer *writer,
                     const struct oa_generation *generation,
                     const struct oa_snapshot *snapshot)
{
   const char *timestamp = (const char *)&snapshot->values->timestamp;
   const uint32_t *saved =
      dwords_of(snapshot) + stored_dwords(&snapshot->layout);
   const uint32_t companion =
      generation->stall_needs_companion ? STALL_AT_SCOREBOARD : 0;
   const bool saves =
      generation->sync_needs_load && snapshot->layout.preserves_registers;

   if (saves)
      put_register_access(writer, MI_STORE_REGISTER_MEM, SYNC_REGISTER, saved);
   if (generation->stalls_before_post_sync)
      put_pipe_control(writer, STALL_COMMANDS | companion, NULL);
   if (snapshot->layout.clocks)
      put_clocks(writer, clocks_at(snapshot, OA_CLOCKS_LEADING),
                 OA_CLOCKS_LEADING);
   if (stalls_after_clocks(&snapshot->layout))
      put_pipe_control(writer, STALL_COMMANDS, NULL);
   put_pipe_control(
      writer, STALL_COMMANDS | WRITE_TIMESTAMP,
      timestamp + (generation->post_sync_needs_ggtt ? GEN6_GLOBAL_GTT : 0));
   if (generation->sync_needs_load)
      put_register_access(writer, MI_LOAD_REGISTER_MEM, SYNC_REGISTER,
                          timestamp);
   if (saves)
      put_register_access(writer, MI_LOAD_REGISTER_MEM, SYNC_REGISTER, saved);
}

void
oa_snapshot_emit(const struct oa_device *device,
                 const struct oa_snapshot *snapshot, uint32_t report_id,
                 uint32_t *commands, oa_address_fn address, void *data)
{
   const struct oa_snapshot_layout *layout = &snapshot->layout;
   struct writer writer = {commands, address_dw(device), address, data};

   oa_snapshot_clear(snapshot, report_id);
   put_end_of_pipe_sync(&writer, device->generation, snapshot);

   if (layout->report) {
      if (REPORT_PADDING_DW(writer.address_dw))
         put(&writer, MI_NOOP);
      put_header(&writer, MI_REPORT_PERF_COUNT, MI_STORE_DW(writer.address_dw));
      put_address(&writer, snapshot->report);
      put(&writer, report_id);
   }

   const uint32_t *destination = dwords_of(snapshot);
   u_foreach_bit(index, layout->register_mask) {
      const uint32_t reg = device->metrics.platform->registers[index].address;
      put_register_access(&writer, MI_STORE_REGISTER_MEM, reg, destination++);
      put_register_access(&writer, MI_STORE_REGISTER_MEM, reg + 4,
                          destination++);
   }
   for (unsigned i = 0; i < layout->gauge_count; i++)
      put_register_access(&writer, MI_STORE_REGISTER_MEM, layout->gauges[i],
                          destination++);
   for (unsigned i = 0; layout->global_counters && i < OA_GLOBAL_COUNTERS; i++)
      put_register_access(&writer, MI_STORE_REGISTER_MEM,
                          OA_GLOBAL_CLOCK_REGISTER + 4 * i, destination++);
   if (layout->clocks)
      put_clocks(&writer, clocks_at(snapshot, OA_CLOCKS_TRAILING),
                 OA_CLOCKS_TRAILING);

   put_store_data(&writer, 1, &snapshot->values->completed);
}

uint32_t
oa_clock_readings_commands_B(const struct oa_device *device, unsigned count)
{
   const unsigned addresses_dw = address_dw(device);
   unsigned size_dw = count * CLOCKS_DW * MI_STORE_DW(addresses_dw);

   for (unsigned i = 0; i < count; i++)
      size_dw += stalls_before_reading(i) * PIPE_CONTROL_DW(addresses_dw);
   return 4 * size_dw;
}

void
oa_clock_readings_emit(const struct oa_device *device,
                       const struct oa_clocks *readings, unsigned count,
                       uint32_t *commands, oa_address_fn address, void *data)
{
   struct writer writer = {commands, address_dw(device), address, data};

   for (unsigned i = 0; i < count; i++) {
      for (unsigned stall = 0; stall < stalls_before_reading(i); stall++)
         put_pipe_control(&writer, STALL_COMMANDS, NULL);
      put_clocks(&writer, &readings[i], OA_CLOCKS_LEADING);
   }
}

void
oa_snapshot_drop_report(const struct oa_device *device,
                        const struct oa_snapshot_layout *layout,
                        uint32_t *commands)
{
   /* Find MI_REPORT_PERF_COUNT by counting back from the end. It is followed by
    * one store for each dword of the counter registers and of the final reading
    * of the clocks, and by the store that sets oa_snapshot_values::completed.
    */
   const unsigned following_dw =
      (clocks_dw(layout) + layout->clocks * CLOCKS_DW) *
         MI_STORE_DW(address_dw(device)) +
      STORE_DATA_IMM_DW;
   struct writer writer = {commands +
                           oa_snapshot_commands_B(device, layout) / 4 -
                           following_dw - STORE_DATA_IMM_DW};

   put_header(&writer, MI_STORE_DATA_IMM, STORE_DATA_IMM_DW);
   if (address_dw(device) == 1)
      put(&writer, 0);
}

static bool
are_written(const void *qwords, unsigned count)
{
   for (unsigned i = 0; i < count; i++) {
      if (p_atomic_read(&((const uint64_t *)qwords)[i]) == UNWRITTEN_64)
         return false;
   }
   return true;
}

bool
oa_snapshot_has_values(const struct oa_snapshot *snapshot)
{
   const struct oa_snapshot_values *values = snapshot->values;

   return p_atomic_read(&values->completed) &&
          are_written(&values->timestamp, 1) &&
          are_written(values->registers,
                      util_bitcount(snapshot->layout.register_mask));
}

bool
oa_snapshot_has_report(const struct oa_snapshot *snapshot)
{
   return snapshot->layout.report &&
          are_written(snapshot->report, OA_REPORT_B / 8) &&
          snapshot->report->dw[OA_REPORT_ID_DW] == snapshot->values->report_id;
}

bool
oa_snapshot_landed(const struct oa_snapshot *snapshot)
{
   const struct oa_snapshot_values *values = snapshot->values;
   const uint32_t *stored = dwords_of(snapshot);

   if (!oa_snapshot_has_values(snapshot) ||
       (snapshot->layout.report && !oa_snapshot_has_report(snapshot)))
      return false;

   /* The two 32-bit halves of a value may be written at different times, so
    * check each half for the fill pattern.
    */
   const uint64_t timestamp = p_atomic_read(&values->timestamp);
   bool landed =
      (uint32_t)timestamp != UNWRITTEN && timestamp >> 32 != UNWRITTEN;
   for (unsigned i = 0; i < stored_dwords(&snapshot->layout); i++)
      landed &= p_atomic_read(&stored[i]) != UNWRITTEN;
   return landed;
}

bool
oa_snapshots_landed(const struct oa_snapshot *begin,
                    const struct oa_snapshot *end)
{
   return oa_snapshot_landed(end) && oa_snapshot_landed(begin) &&
          oa_ticks_between(oa_snapshot_ticks(begin, false),
                           oa_snapshot_ticks(end, false)) >= 0;
}

uint64_t
oa_snapshot_ticks(const struct oa_snapshot *snapshot, bool by_report)
{
   const uint64_t timestamp = oa_ticks_wrap(snapshot->values->timestamp);
   if (!by_report)
      return timestamp;
   return oa_ticks_near(snapshot->report->dw[OA_REPORT_TIMESTAMP_DW],
                        timestamp);
}

static uint64_t
register_value(const struct oa_snapshot *snapshot, unsigned index)
{
   const uint32_t earlier =
      snapshot->layout.register_mask & BITFIELD_MASK(index);
   return snapshot->values->registers[util_bitcount(earlier)];
}

uint64_t
oa_snapshot_register_delta(const struct oa_device *device,
                           const struct oa_snapshot *from,
                           const struct oa_snapshot *to, unsigned index)
{
   return (register_value(to, index) - register_value(from, index)) &
          BITFIELD64_MASK(device->metrics.platform->registers[index].bits);
}

uint32_t
oa_snapshot_gauge(const struct oa_snapshot *snapshot, unsigned index)
{
   const unsigned registers = util_bitcount(snapshot->layout.register_mask);
   return ((const uint32_t *)&snapshot->values->registers[registers])[index];
}

const uint32_t *
oa_snapshot_global_counters(const struct oa_snapshot *snapshot)
{
   return dwords_of(snapshot) + global_counters_dw(&snapshot->layout);
}

struct oa_clocks
oa_snapshot_clocks(const struct oa_snapshot *snapshot,
                   enum oa_clocks_place place)
{
   return *clocks_at(snapshot, place);
}
