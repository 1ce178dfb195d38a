/* SPDX-License-Identifier: MIT */

/*
 * Which registers a bracket may store. On Gen7 the kernel's command parser
 * answers one unlisted register by stripping the privileges of the whole batch,
 * without an error, so anything not known to be safe is refused.
 */

#include "query.h"

#include "hw/oa_ticks.h"

#define NOOPID_REGISTER       0x2094
#define GEN8_OA_HEAD_REGISTER 0x2b0c
#define GEN8_OA_TAIL_REGISTER 0x2b10

#define OA_POINTER_EXTRAS                                                      \
   (CROCUS_PERF_EXTRA_OA_HEAD | CROCUS_PERF_EXTRA_OA_TAIL)

static const struct readable {
   uint32_t first, last;
   uint8_t from_verx10, to_verx10;
} readable[] = {
   {0x2094, 0x2094, 80, 80}, /* NOOPID */
   {0x2280, 0x228c, 60, 60}, /* stream-out statistics */
   {0x2290, 0x2294, 70, 80}, /* compute invocations */
   {0x2300, 0x230c, 70, 80}, /* tessellation statistics */
   {0x2310, 0x235c, 60, 80}, /* other statistics, and TIMESTAMP */
   {0x2400, 0x240c, 70, 80}, /* predicate sources */
   {0x2420, 0x2420, 70, 80}, /* indirect draw */
   {0x2430, 0x2440, 70, 80}, {0x2500, 0x2508, 70, 80}, /* indirect dispatch */
   {0x2600, 0x267c, 75, 80}, /* general-purpose registers */
   {0x2b00, 0x2b00, 80, 80}, /* OACONTROL */
   {0x5200, 0x521c, 70, 80}, /* stream-out statistics */
   {0x5240, 0x525c, 70, 80}, {0x5280, 0x528c, 70, 80}, /* stream-out offsets */
   {0x91b8, 0x91c4, 80, 80}, /* PERFCNT1 and PERFCNT2 */
   {0xb010, 0xb010, 70, 75}, /* L3 set-up */
   {0xb020, 0xb024, 70, 75},
};

/* In the order of their bits. */
static const struct extra {
   enum crocus_perf_extra bit;
   const char *name;
   uint32_t address;
   bool summed; /* one of oa_platform::registers; else a gauge */
} extras[] = {
   {CROCUS_PERF_EXTRA_FREQUENCY, "the frequency (RPSTAT1)",
    OA_FREQUENCY_REGISTER, false},
   {CROCUS_PERF_EXTRA_NOOPID, "NOOPID", NOOPID_REGISTER, false},
   {CROCUS_PERF_EXTRA_PERFCNT1, "PERFCNT1", OA_PERFCNT1_REGISTER, true},
   {CROCUS_PERF_EXTRA_PERFCNT2, "PERFCNT2", OA_PERFCNT2_REGISTER, true},
   {CROCUS_PERF_EXTRA_OA_HEAD, "the OA buffer's head", GEN8_OA_HEAD_REGISTER,
    false},
   {CROCUS_PERF_EXTRA_OA_TAIL, "the OA buffer's tail", GEN8_OA_TAIL_REGISTER,
    false},
};

static bool
is_readable(const struct oa_device *core, uint32_t address)
{
   if (address == OA_FREQUENCY_REGISTER)
      return core->batch_reads_frequency;

   for (unsigned i = 0; i < ARRAY_SIZE(readable); i++) {
      const struct readable *range = &readable[i];
      if (address >= range->first && address <= range->last)
         return address % 4 == 0 && core->verx10 >= range->from_verx10 &&
                core->verx10 <= range->to_verx10;
   }
   return false;
}

static const char *
why_unreadable(const struct oa_device *core)
{
   return core->verx10 / 10 == 7
             ? "the kernel's command parser would strip the whole batch of its "
               "privileges"
             : "a batch is not known to get its true value there";
}

static enum crocus_perf_status
add_extra(struct crocus_perf_query *query, const struct extra *extra)
{
   const struct oa_device *core = &query->device->core;

   /* Trying these does no harm on Gen8, and the result shows if it worked. */
   const bool allowed = extra->bit & OA_POINTER_EXTRAS
                           ? core->verx10 == 80
                           : is_readable(core, extra->address);
   if (!allowed)
      return lib_fail(CROCUS_PERF_UNSUPPORTED,
                      "a bracket cannot hold %s on %s: %s", extra->name,
                      query->device->info.platform, why_unreadable(core));

   if (extra->summed)
      query->layout.register_mask |=
         oa_device_register_bit(core, extra->address);
   else
      query->gauges[query->layout.gauge_count++] = extra->address;
   query->extras |= extra->bit;
   return CROCUS_PERF_OK;
}

enum crocus_perf_status
query_add_registers(struct crocus_perf_query *query,
                    const struct crocus_perf_query_options *options)
{
   const struct oa_device *core = &query->device->core;

   query->layout.gauges = query->gauges;
   query->extras = CROCUS_PERF_EXTRA_TIMESTAMP;
   for (unsigned i = 0; i < ARRAY_SIZE(extras); i++) {
      const enum crocus_perf_status status = options->extras & extras[i].bit
                                                ? add_extra(query, &extras[i])
                                                : CROCUS_PERF_OK;
      if (status)
         return status;
   }
   if (options->extras & ~query->extras)
      return lib_fail(CROCUS_PERF_UNSUPPORTED,
                      "this version of the library has no extra 0x%x",
                      options->extras & ~query->extras);
   query->extra_gauge_count = query->layout.gauge_count;

   if (options->register_count > CROCUS_PERF_MAX_REGISTERS ||
       (options->register_count && !options->registers))
      return lib_fail(CROCUS_PERF_INVALID,
                      "registers is NULL, or %zu are more than the limit of %u",
                      options->register_count, CROCUS_PERF_MAX_REGISTERS);

   for (size_t i = 0; i < options->register_count; i++) {
      const uint32_t address = options->registers[i];
      if (!is_readable(core, address))
         return lib_fail(CROCUS_PERF_UNSUPPORTED,
                         "a bracket cannot hold register 0x%x on %s: %s",
                         address, query->device->info.platform,
                         address % 4 ? "the address is no multiple of 4"
                                     : why_unreadable(core));
      query->gauges[query->layout.gauge_count++] = address;
   }
   return CROCUS_PERF_OK;
}

static enum crocus_perf_status
read_gauge(const struct oa_interval *interval, const struct extra *extra,
           unsigned gauge, uint64_t *begin, uint64_t *end)
{
   *begin = oa_snapshot_gauge(interval->begin, gauge);
   *end = oa_snapshot_gauge(interval->end, gauge);

   if (extra->bit == CROCUS_PERF_EXTRA_FREQUENCY) {
      *begin = oa_frequency_register_hz(*begin);
      *end = oa_frequency_register_hz(*end);
   }
   /* The kernel never puts the buffer at address 0. */
   if (extra->bit & OA_POINTER_EXTRAS && !(*begin && *end)) {
      *begin = *end = 0;
      return lib_fail(CROCUS_PERF_UNSUPPORTED,
                      "%s read as 0: the OA unit was off, or this GPU hides it "
                      "from a batch",
                      extra->name);
   }
   return CROCUS_PERF_OK;
}

enum crocus_perf_status
query_extra(const struct crocus_perf_query *query,
            const struct oa_interval *interval, enum crocus_perf_extra bit,
            uint64_t *begin, uint64_t *end)
{
   const struct oa_device *core = &query->device->core;
   unsigned gauge = 0;

   for (const struct extra *extra = extras; extra < extras + ARRAY_SIZE(extras);
        extra++) {
      if (extra->bit != bit) {
         gauge += !extra->summed && (query->extras & extra->bit);
      } else if (extra->summed) {
         *begin = 0;
         *end = oa_snapshot_register_delta(
            core, interval->begin, interval->end,
            oa_device_find_register(core, extra->address));
         return CROCUS_PERF_OK;
      } else {
         return read_gauge(interval, extra, gauge, begin, end);
      }
   }

   /* The timestamp. Its end goes on past the wrap. */
   const uint64_t begin_ticks = oa_snapshot_ticks(interval->begin, false);
   const uint64_t end_ticks = oa_snapshot_ticks(interval->end, false);
   *begin = begin_ticks * OA_TICK_NS;
   *end = *begin + oa_ticks_wrap(end_ticks - begin_ticks) * OA_TICK_NS;
   return CROCUS_PERF_OK;
}
