/* SPDX-License-Identifier: MIT */

/*
 * This folder knows the hardware: the commands that store the GPU's counters,
 * the layout of what they store, and how to subtract two such readings
 * (snapshots). It makes no system calls, so it can be tested without a GPU.
 *
 * This header describes every difference between GPUs, as data. No other code
 * tests a GPU's generation, so supporting a new one mostly means adding a table
 * entry in oa_generation.c.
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

   /* The timestamp's rate depends on the model or the board, so we take it from
    * the kernel instead of timestamp_hz.
    */
   bool timestamp_varies;

   /* A GPU frequency that no model of this generation exceeds. It bounds how
    * soon the counters can wrap when there is no sysfs to ask, as when reading
    * a recording.
    */
   uint64_t top_gpu_hz;
   uint8_t subslice_bits; /* bits per slice in oa_variables::subslice_mask */

   /* The members from here to has_command_parser say what the commands that
    * store the counters must look like on this generation.
    */
   uint8_t address_bits;

   /* A PIPE_CONTROL that writes to memory must follow one that only stalls. */
   bool stalls_before_post_sync;

   /* A PIPE_CONTROL that only stalls must also set "stall at scoreboard". */
   bool stall_needs_companion;

   bool post_sync_needs_ggtt;
   /* A stalling PIPE_CONTROL waits for the end of the pipeline only if it is
    * followed by a register load from the address that it wrote.
    */
   bool sync_needs_load;
   bool has_command_parser;

   /* The GPU can switch to another context in the middle of a batch. */
   bool preempts;
   /* CTX_TIMESTAMP runs at a different rate from TIMESTAMP, so we must measure
    * its rate before we can compare the two to detect preemption.
    */
   bool has_own_context_clock_rate;

   /* The bits of OA_FREQUENCY_REGISTER that give the GPU's frequency, and their
    * unit in thirds of a MHz.
    */
   uint32_t frequency_mask;
   uint8_t frequency_unit;

   /* The layout of the reports of the counter hardware (the OA unit). If it is
    * NULL there is no usable OA unit, and the members below are not valid.
    */
   const struct oa_report_format *format;
   enum oa_mdapi_version mdapi_version;
   /* The context id that OA reports have for the GPU context that the i915 perf
    * stream was opened for ("filtered on"). This applies when the GuC firmware
    * is not scheduling.
    */
   uint32_t filtered_context_id;
   /* An i915 perf stream that is opened for one GPU context counts only that
    * context, and needs no privilege.
    */
   bool counts_one_context;
   /* Gen12 has two OA units. MI_REPORT_PERF_COUNT reads the context's own unit
    * (OAR), which works only if the i915 perf stream was opened for that
    * context, and has no B and C counters. Those are registers of the global
    * unit (OAG), which also writes the stream's reports.
    */
   bool reports_per_context;
   /* The kernel powers half of the subslices down while an i915 perf stream is
    * open, unless the stream explicitly asks for all of them.
    */
   bool stream_halves_subslices;
   /* A batch may safely try to read the head and tail registers of the kernel's
    * ring buffer of counter reports, so libcrocus-perf lets queries store them.
    */
   bool has_oa_pointers;
};

/* The counters that MI_REPORT_PERF_COUNT returns on Gen12, where it reads the
 * context's own counter unit, as a mask of enum oa_input.
 */
#define OA_PER_CONTEXT_INPUTS                                                  \
   (OA_INPUT_CLOCK | OA_INPUT_A | OA_INPUT_NARROW_A | OA_INPUT_A33)

/* Returns whether we remove other contexts' counts from a preempted measurement
 * by using the reports that the i915 perf stream has for context switches, as
 * on Gen9 and Gen11. On those GPUs, opening the stream for one context only
 * gives that context a stable id in the reports. Other contexts can still
 * measure at the same time.
 */
static inline bool
oa_generation_cuts_at_switches(const struct oa_generation *generation)
{
   return generation->preempts && !generation->counts_one_context;
}

/* Returns the counters (a mask of enum oa_input) that keep counting, or may do
 * so, while our context is preempted.
 */
unsigned oa_generation_shared_inputs(const struct oa_generation *generation);

/* A family of GPU models that have the same counters and metric sets. */
struct oa_chipset {
   const char *name; /* the name that users give, such as "skl" */

   /* The name under which the family's counters and metric sets are listed in
    * oa_platforms[], such as "sklgt2"; "" if it has no counters.
    */
   const char *tables_name;

   const struct oa_generation *generation;
   uint16_t mesa_platform; /* enum intel_platform */

   /* The PCI id of the model with the most execution units, which stands for
    * the family when counters are listed without a real GPU.
    */
   uint16_t largest_pci_id;

   /* The model's size, such as 2 for GT2. 0 matches any size that no earlier
    * entry of oa_chipsets[] does.
    */
   uint8_t gt;
   bool batch_reads_frequency;
};

extern const struct oa_chipset oa_chipsets[];
extern const unsigned oa_chipset_count;

/* Returns the family of GPU models that this GPU belongs to. Returns NULL for a
 * GPU that we do not know, and for any GPU under the xe kernel driver.
 */
const struct oa_chipset *oa_chipset_of(const struct intel_device_info *info);

/* Returns whether it is known that a batch can read this register safely, and
 * gets its true value.
 */
bool oa_chipset_batch_may_read(const struct oa_chipset *chipset,
                               uint32_t address);

#define OA_NOOPID_REGISTER              0x2094
#define OA_COMPUTE_INVOCATIONS_REGISTER 0x2290
#define OA_TIMESTAMP_REGISTER           0x2358
#define OA_CONTEXT_TIMESTAMP_REGISTER   0x23a8
#define OA_PERFCNT1_REGISTER            0x91b8
#define OA_PERFCNT2_REGISTER            0x91c0
/* RPSTAT1, which has the GPU's present frequency. */
#define OA_FREQUENCY_REGISTER 0xa01c

/* The cycle counter of Gen12's global counter unit (OAG). The registers of that
 * unit's B and C counters follow it.
 */
#define OA_GLOBAL_CLOCK_REGISTER 0xda90

#endif
