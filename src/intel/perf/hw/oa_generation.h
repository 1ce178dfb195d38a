/* SPDX-License-Identifier: MIT */

/*
 * All that differs between GPUs, as data. Nothing else in the project tests a
 * GPU's generation.
 */

#ifndef OA_GENERATION_H
#define OA_GENERATION_H

#include "oa_report.h"

struct intel_device_info;

enum oa_mdapi_version {
   OA_MDAPI_GEN7,
   OA_MDAPI_GEN8,
};

struct oa_generation {
   uint8_t verx10;
   uint64_t timestamp_hz;
   uint64_t
      top_gpu_hz; /* above any model's clock, for when sysfs is not there */
   uint8_t subslice_bits; /* for each slice, in oa_variables::subslice_mask */

   /* Commands. */
   uint8_t address_bits;
   bool stalls_before_post_sync; /* with a PIPE_CONTROL that writes nothing */
   bool post_sync_needs_ggtt;
   /* A stall is a full end-of-pipe sync only if a register load from the
    * address that it wrote follows.
    */
   bool sync_needs_load;
   bool has_command_parser;

   /* The OA unit; the rest means nothing if "format" is NULL. */
   const struct oa_report_format *format;
   enum oa_mdapi_version mdapi_version;
   /* A stream for one context counts nothing else, and needs no privilege. */
   bool counts_one_context;
   /* A batch may try to store the head and tail of the kernel's buffer. */
   bool has_oa_pointers;
};

/* The GPUs that have one set of tables. */
struct oa_chipset {
   const char *name;        /* as users name it */
   const char *tables_name; /* of its oa_platform; "" if it has none */
   const struct oa_generation *generation;
   uint16_t mesa_platform;  /* enum intel_platform */
   uint16_t largest_pci_id; /* of the model with the most units */
   bool batch_reads_frequency;
};

extern const struct oa_chipset oa_chipsets[];
extern const unsigned oa_chipset_count;

/* NULL for a GPU that we do not know. */
const struct oa_chipset *oa_chipset_of(const struct intel_device_info *info);

/* Whether a batch is known to get the register's true value, and safely. */
bool oa_chipset_batch_may_read(const struct oa_chipset *chipset,
                               uint32_t address);

#define OA_NOOPID_REGISTER              0x2094
#define OA_COMPUTE_INVOCATIONS_REGISTER 0x2290
#define OA_TIMESTAMP_REGISTER           0x2358
#define OA_PERFCNT1_REGISTER            0x91b8
#define OA_PERFCNT2_REGISTER            0x91c0
#define OA_FREQUENCY_REGISTER           0xa01c /* RPSTAT1 */

#endif
