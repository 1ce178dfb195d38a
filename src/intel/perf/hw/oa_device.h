/* SPDX-License-Identifier: MIT */

/* The properties of one GPU. They do not change after initialization. */

#ifndef OA_DEVICE_H
#define OA_DEVICE_H

#include "metrics/oa_select.h"
#include "oa_generation.h"

struct oa_device {
   struct oa_metrics metrics;
   const struct oa_chipset *chipset;
   const struct oa_generation *generation; /* same as chipset->generation */
   /* The layout of the reports of the counter hardware (the OA unit); NULL if
    * the GPU has no usable OA unit.
    */
   const struct oa_report_format *format;
   /* The longest time, in timestamp ticks, in which no counter of the OA unit
    * can wrap all the way round. A longer measurement needs the periodic
    * reports of the i915 perf stream.
    */
   uint64_t safe_ticks;
   /* The longest times, in timestamp ticks, in which no counter of one class
    * can wrap all the way round. The hardware has three banks of counters, A, B
    * and C. "narrow" is for the 32-bit A counters (from Gen8, except A33),
    * "wide" for the 40-bit A counters, and "clock" for the cycle counter and
    * the B and C counters.
    */
   uint64_t narrow_safe_ticks;
   uint64_t wide_safe_ticks;
   uint64_t clock_safe_ticks;
   uint64_t top_gpu_hz;
};

/* Returns the compiled-in list of counters and metric sets for this GPU model,
 * or NULL if we support no counters on it.
 */
const struct oa_platform *oa_platform_of(const struct intel_device_info *info);

/* Fills in *device with the properties of the GPU that "info" describes. It
 * must be a model that we know, so oa_chipset_of(info) must not be NULL.
 * max_gpu_hz is the GPU's present frequency limit, and top_gpu_hz is the
 * highest value to which that limit can be raised. If top_gpu_hz is 0
 * (unknown), the counter hardware (the OA unit) is not used, because we cannot
 * tell how soon its counters wrap.
 */
void oa_device_init(struct oa_device *device,
                    const struct intel_device_info *info, uint64_t max_gpu_hz,
                    uint64_t top_gpu_hz);

/* Recomputes how soon the counters can wrap (device->safe_ticks and the like)
 * if the GPU runs at top_gpu_hz. Call it after changing
 * device->metrics.variables.
 */
void oa_device_set_top_clock(struct oa_device *device, uint64_t top_gpu_hz);

/* Returns the longest time in which no counter in "inputs" (a mask of enum
 * oa_input) can wrap all the way round. Returns INT64_MAX if none of them comes
 * from the counter hardware (the OA unit).
 */
int64_t oa_device_safe_ticks(const struct oa_device *device, unsigned inputs);

/* Looks up the counter register, such as a pipeline statistic, at this address.
 * Returns its index in the GPU model's list of them, oa_platform::registers, or
 * -1 if it is not listed.
 */
int oa_device_find_register(const struct oa_device *device, uint32_t address);

/* Returns the bit to set in oa_snapshot_layout::register_mask so that the GPU
 * stores the counter register at this address. Returns 0 if a batch cannot read
 * it on this GPU.
 */
uint32_t oa_device_register_bit(const struct oa_device *device,
                                uint32_t address);

/* Returns the GPU's frequency in Hz, given the value that a batch read from
 * OA_FREQUENCY_REGISTER.
 */
uint64_t oa_device_frequency_hz(const struct oa_device *device, uint32_t value);

/* These two convert between ticks of the GPU's timestamp and nanoseconds,
 * rounding down.
 */
uint64_t oa_ticks_to_ns(const struct oa_device *device, uint64_t ticks);
uint64_t oa_ns_to_ticks(const struct oa_device *device, uint64_t ns);

#endif
