/* SPDX-License-Identifier: MIT */

/*
 * All that differs between GPUs, as data. Nothing else in the project tests a
 * GPU's generation.
 */

#ifndef OA_GENERATION_H
#define OA_GENERATION_H

#include "metrics/oa_tables.h"
#include "oa_report.h"

struct intel_device_info;

enum oa_mdapi_version {
   OA_MDAPI_GEN7,
   OA_MDAPI_GEN8,
   OA_MDAPI_GEN9,
};

struct oa_generation {
   uint8_t verx10;
   uint64_t timestamp_hz;
   bool timestamp_varies; /* with the model or the board: the kernel knows it */
   /* Above any model's clock, for when sysfs is not there. */
   uint64_t top_gpu_hz;
   uint8_t subslice_bits; /* for each slice, in oa_variables::subslice_mask */

   /* Commands. */
   uint8_t address_bits;
   bool stalls_before_post_sync; /* with a PIPE_CONTROL that writes nothing */
   bool stall_needs_companion;   /* such a stall must set a second bit */
   bool post_sync_needs_ggtt;
   /* A stall is a full end-of-pipe sync only if a register load from the
    * address that it wrote follows.
    */
   bool sync_needs_load;
   bool has_command_parser;

   /* The GPU can switch to another context in the middle of a batch. */
   bool preempts;
   /* CTX_TIMESTAMP ticks at another rate than TIMESTAMP; see oa_clock_rate.h.
    */
   bool has_own_context_clock_rate;

   /* OA_FREQUENCY_REGISTER's field, and its unit in thirds of a MHz. */
   uint32_t frequency_mask;
   uint8_t frequency_unit;

   /* The OA unit; the rest means nothing if "format" is NULL. */
   const struct oa_report_format *format;
   enum oa_mdapi_version mdapi_version;
   /* What the kernel calls a stream's one context in reports, without the GuC.
    */
   uint32_t filtered_context_id;
   /* A stream for one context counts nothing else, and needs no privilege. */
   bool counts_one_context;
   /* A report command gets the counters of its own context (OAR), and only if
    * the stream is filtered on that context. B and C are not among them. They
    * are registers of the global unit (OAG), which also feeds the stream.
    */
   bool reports_per_context;
   /* An open stream powers half of the subslices down, unless it asks for all.
    */
   bool stream_halves_subslices;
   /* A batch may try to store the head and tail of the kernel's buffer. */
   bool has_oa_pointers;
};

/* What a report command gets where oa_generation::reports_per_context. */
#define OA_PER_CONTEXT_INPUTS                                                  \
   (OA_INPUT_CLOCK | OA_INPUT_A | OA_INPUT_NARROW_A | OA_INPUT_A33)

/* Whether the stream's context-switch reports can take other contexts' share
 * out of a span. Its filter then only gives one context an id that lasts, and
 * other contexts can measure beside that one.
 */
static inline bool
oa_generation_cuts_at_switches(const struct oa_generation *generation)
{
   return generation->preempts && !generation->counts_one_context;
}

/* The inputs (enum oa_input) that go on counting while a context is switched
 * out, or may.
 */
unsigned oa_generation_shared_inputs(const struct oa_generation *generation);

/* The GPUs that have one set of tables. */
struct oa_chipset {
   const char *name;        /* as users name it */
   const char *tables_name; /* of its oa_platform; "" if it has none */
   const struct oa_generation *generation;
   uint16_t mesa_platform;  /* enum intel_platform */
   uint16_t largest_pci_id; /* of the model with the most units */
   uint8_t gt;              /* 0: all that no earlier chipset has taken */
   bool batch_reads_frequency;
};

extern const struct oa_chipset oa_chipsets[];
extern const unsigned oa_chipset_count;

/* NULL for a GPU that we do not know, and for any under the xe kernel driver.
 */
const struct oa_chipset *oa_chipset_of(const struct intel_device_info *info);

/* Whether a batch is known to get the register's true value, and safely. */
bool oa_chipset_batch_may_read(const struct oa_chipset *chipset,
                               uint32_t address);

#define OA_NOOPID_REGISTER              0x2094
#define OA_COMPUTE_INVOCATIONS_REGISTER 0x2290
#define OA_TIMESTAMP_REGISTER           0x2358
#define OA_CONTEXT_TIMESTAMP_REGISTER   0x23a8
#define OA_PERFCNT1_REGISTER            0x91b8
#define OA_PERFCNT2_REGISTER            0x91c0
#define OA_FREQUENCY_REGISTER           0xa01c /* RPSTAT1 */
#define OA_GLOBAL_CLOCK_REGISTER        0xda90 /* OAG's; B and C follow it */

#endif
