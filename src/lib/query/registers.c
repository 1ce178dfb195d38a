/* SPDX-License-Identifier: MIT */

/*
 * Handles the values that a query stores in addition to its counters: the
 * extras of enum crocus_perf_extra, and registers that the caller names.
 */

#include "query.h"

#include "hw/oa_ticks.h"

#define GEN8_OA_HEAD_REGISTER 0x2b0c
#define GEN8_OA_TAIL_REGISTER 0x2b10

#define OA_POINTER_EXTRAS                                                      \
   (CROCUS_PERF_EXTRA_OA_HEAD | CROCUS_PERF_EXTRA_OA_TAIL)

/* The values of enum crocus_perf_extra that come from a register. Keep them in
 * the order of their bits.
 */
static const struct extra {
   enum crocus_perf_extra bit;
   const char *name;
   uint32_t address;

   /* True for a counter in oa_platform::registers, whose begin value is
    * subtracted from its end value; false for a register whose value is used as
    * it is.
    */
   bool summed;
} extras[] = {
   {CROCUS_PERF_EXTRA_FREQUENCY, "the frequency (RPSTAT1)",
    OA_FREQUENCY_REGISTER, false},
   {CROCUS_PERF_EXTRA_NOOPID, "NOOPID", OA_NOOPID_REGISTER, false},
   {CROCUS_PERF_EXTRA_PERFCNT1, "PERFCNT1", OA_PERFCNT1_REGISTER, true},
   {CROCUS_PERF_EXTRA_PERFCNT2, "PERFCNT2", OA_PERFCNT2_REGISTER, true},
   {CROCUS_PERF_EXTRA_OA_HEAD, "the OA buffer's head", GEN8_OA_HEAD_REGISTER,
    false},
   {CROCUS_PERF_EXTRA_OA_TAIL, "the OA buffer's tail", GEN8_OA_TAIL_REGISTER,
    false},
};

static const char *
why_unreadable(const struct oa_device *core)
{
   return core->generation->has_command_parser
             ? "the kernel's command parser would strip the whole batch of its "
               "privileges"
             : "it is not known whether a batch can read it correctly on that "
               "GPU";
}

static enum crocus_perf_status
add_extra(struct crocus_perf_query *query, const struct extra *extra)
{
   const struct oa_device *core = &query->device->core;

   /* OA_POINTER_EXTRAS are the registers with the head and tail of the ring
    * buffer into which the GPU writes its counters. We do not know whether
    * commands in a batch can read them. Allow them on any GPU that has them:
    * trying does no harm, and read_gauge() detects a failed read.
    */
   const bool allowed =
      extra->bit & OA_POINTER_EXTRAS
         ? core->generation->has_oa_pointers
         : oa_chipset_batch_may_read(core->chipset, extra->address);
   if (!allowed)
      return lib_fail(CROCUS_PERF_UNSUPPORTED,
                      "a bracket cannot store %s on %s: %s", extra->name,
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
                      "registers is NULL, or register_count (%zu) is more than "
                      "the limit of %u",
                      options->register_count, CROCUS_PERF_MAX_REGISTERS);

   for (size_t i = 0; i < options->register_count; i++) {
      const uint32_t address = options->registers[i];
      if (!oa_chipset_batch_may_read(core->chipset, address))
         return lib_fail(CROCUS_PERF_UNSUPPORTED,
                         "a bracket cannot store register 0x%x on %s: %s",
                         address, query->device->info.platform,
                         address % 4 ? "the address is not a multiple of 4"
                                     : why_unreadable(core));
      query->gauges[query->layout.gauge_count++] = address;
   }
   return CROCUS_PERF_OK;
}

static enum crocus_perf_status
read_gauge(const struct oa_device *core, const struct oa_interval *interval,
           const struct extra *extra, unsigned gauge, uint64_t *begin,
           uint64_t *end)
{
   *begin = oa_snapshot_gauge(interval->begin, gauge);
   *end = oa_snapshot_gauge(interval->end, gauge);

   if (extra->bit == CROCUS_PERF_EXTRA_FREQUENCY) {
      *begin = oa_device_frequency_hz(core, *begin);
      *end = oa_device_frequency_hz(core, *end);
   }
   /* OA_POINTER_EXTRAS are the head and tail addresses of the ring buffer into
    * which the GPU writes its counters. The kernel never puts that buffer at
    * address 0, so a value of 0 means that reading the register failed.
    */
   if (extra->bit & OA_POINTER_EXTRAS && !(*begin && *end)) {
      *begin = *end = 0;
      return lib_fail(CROCUS_PERF_UNSUPPORTED,
                      "%s read as 0: the OA unit was off, or a batch cannot "
                      "read it on this GPU",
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
         return read_gauge(core, interval, extra, gauge, begin, end);
      }
   }

   /* "bit" is not in extras[], so it is the timestamp. Compute *end as *begin
    * plus the elapsed time, so that it is the later one even if the timestamp
    * wrapped in between.
    */
   const uint64_t begin_ticks = oa_snapshot_ticks(interval->begin, false);
   const uint64_t end_ticks = oa_snapshot_ticks(interval->end, false);
   *begin = oa_ticks_to_ns(core, begin_ticks);
   *end = *begin + oa_ticks_to_ns(core, oa_ticks_wrap(end_ticks - begin_ticks));
   return CROCUS_PERF_OK;
}
