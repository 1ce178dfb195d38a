/* SPDX-License-Identifier: MIT */

/* What the core knows of one GPU. It never changes once filled in. */

#ifndef OA_DEVICE_H
#define OA_DEVICE_H

#include "metrics/oa_select.h"
#include "oa_generation.h"

struct oa_device {
   struct oa_metrics metrics;
   const struct oa_chipset *chipset;
   const struct oa_generation *generation; /* the chipset's */
   const struct oa_report_format *format;  /* NULL without a usable OA unit */
   /* The longest time in which no counter of a report can wrap all the way. */
   uint64_t safe_ticks;
   /* The same for only the format's narrow inputs, for only the 40-bit
    * counters, and for only the clock, B and C.
    */
   uint64_t narrow_safe_ticks;
   uint64_t wide_safe_ticks;
   uint64_t clock_safe_ticks;
   uint64_t top_gpu_hz;
};

/* NULL where nothing can be measured exactly. */
const struct oa_platform *oa_platform_of(const struct intel_device_info *info);

/* For a GPU that has a chipset. max_gpu_hz is the present limit of the clock,
 * and top_gpu_hz the highest that anyone can set; 0 if unknown, which rules the
 * OA unit out.
 */
void oa_device_init(struct oa_device *device,
                    const struct intel_device_info *info, uint64_t max_gpu_hz,
                    uint64_t top_gpu_hz);

/* Works safe_ticks out again, after a change to the device's variables. */
void oa_device_set_top_clock(struct oa_device *device, uint64_t top_gpu_hz);

/* The longest time in which none of these inputs (enum oa_input) can wrap all
 * the way; INT64_MAX if none of them is in a report.
 */
int64_t oa_device_safe_ticks(const struct oa_device *device, unsigned inputs);

/* The index in oa_totals::registers, or -1 if a batch cannot read it here. */
int oa_device_find_register(const struct oa_device *device, uint32_t address);

/* That index as a bit of a register mask, or 0. */
uint32_t oa_device_register_bit(const struct oa_device *device,
                                uint32_t address);

/* Decodes a value of OA_FREQUENCY_REGISTER. */
uint64_t oa_device_frequency_hz(const struct oa_device *device, uint32_t value);

/* Both round down. */
uint64_t oa_ticks_to_ns(const struct oa_device *device, uint64_t ticks);
uint64_t oa_ns_to_ticks(const struct oa_device *device, uint64_t ns);

#endif
