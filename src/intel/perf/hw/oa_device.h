/* SPDX-License-Identifier: MIT */

/* What the core knows of one GPU. It never changes once filled in. */

#ifndef OA_DEVICE_H
#define OA_DEVICE_H

#include "oa_report.h"
#include "metrics/oa_tables.h"

struct intel_device_info;

struct oa_device {
   const struct oa_platform *platform;
   const struct oa_report_format *format; /* NULL without an OA unit */
   struct oa_variables variables;
   unsigned verx10;
   bool batch_reads_frequency; /* a batch may store OA_FREQUENCY_REGISTER */
   uint64_t safe_ticks;        /* see oa_report_safe_ticks() */
};

#define OA_FREQUENCY_REGISTER           0xa01c /* RPSTAT1 */
#define OA_COMPUTE_INVOCATIONS_REGISTER 0x2290
#define OA_PERFCNT1_REGISTER            0x91b8
#define OA_PERFCNT2_REGISTER            0x91c0

/* NULL where nothing can be measured exactly: on Gen4 and Gen5 the rate of the
 * timestamp and a batch's right to read the statistics are both in doubt.
 */
const struct oa_platform *oa_platform_of(const struct intel_device_info *info);

/* max_gpu_hz is the present limit of the clock, and top_gpu_hz the highest that
 * anyone can set; 0 if unknown, which rules the OA unit out.
 */
void oa_device_init(struct oa_device *device,
                    const struct intel_device_info *info, uint64_t max_gpu_hz,
                    uint64_t top_gpu_hz);

/* The index in oa_totals::registers, or -1 if a batch cannot read it here. */
int oa_device_find_register(const struct oa_device *device, uint32_t address);

/* That index as a bit of a register mask, or 0. */
uint32_t oa_device_register_bit(const struct oa_device *device,
                                uint32_t address);

/* Whether a stream can count one context, which needs no privilege. */
static inline bool
oa_device_counts_one_context(const struct oa_device *device)
{
   return device->verx10 == 75;
}

static inline uint64_t
oa_frequency_register_hz(uint32_t value)
{
   return ((value >> 7) & 0x7f) * UINT64_C(50000000);
}

#endif
