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
   /* How many bits each slice (a group of shader cores) takes up in
    * oa_variables::subslice_mask, the mask of the subslices that the GPU has.
    */
   uint8_t subslice_bits;

   /* The members from here to has_command_parser say what the commands that
    * store the counters must look like on this generation.
    */
   uint8_t address_bits;

   /* A PIPE_CONTROL that writes to memory must follow one that only stalls. */
   bool stalls_before_post_sync;

   /* A PIPE_CONTROL command that only stalls the GPU is not valid with the
    * stall bit alone: it must also have the bit "stall at scoreboard" set.
    */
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
   /* If the i915 perf stream is opened for one GPU context, that context has
    * this id in the reports of the counter hardware. The value applies when the
    * kernel, and not the GPU's GuC firmware, schedules the contexts.
    */
   uint32_t filtered_context_id;
   /* An i915 perf stream that is opened for one GPU context counts only that
    * context, and needs no privilege.
    */
   bool counts_one_context;
   /* True on Gen12, which has two counter units. MI_REPORT_PERF_COUNT reads the
    * context's own unit (OAR), which works only if the i915 perf stream was
    * opened for that context. That unit lacks the programmable (B and C)
    * counters. They are registers of the global unit (OAG), which also writes
    * the stream's reports.
    */
   bool reports_per_context;
   /* The kernel powers half of the subslices down while an i915 perf stream is
    * open, unless the stream explicitly asks for all of them.
    */
   bool stream_halves_subslices;
   /* A batch may safely try to read the registers with the head and tail
    * positions of the ring buffer into which the GPU writes its counter
    * reports. If this is true, a user of our library (libcrocus-perf) may have
    * a query record those two registers.
    */
   bool has_oa_pointers;
};

/* The counters that MI_REPORT_PERF_COUNT returns on Gen12, where it reads the
 * context's own counter unit, as a mask of enum oa_input.
 */
#define OA_PER_CONTEXT_INPUTS                                                  \
   (OA_INPUT_CLOCK | OA_INPUT_A | OA_INPUT_NARROW_A | OA_INPUT_A33)

/* Returns whether, on this generation, we remove other contexts' counts from a
 * preempted measurement by cutting it at each context switch. The counter
 * values at the switches come from the i915 perf stream. This is true on Gen9
 * and Gen11. There, opening the stream for one context does not restrict
 * counting to that context, so others can measure at the same time; it merely
 * gives that context a stable id in the stream's reports.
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

   /* The PCI id of the family's model with the most execution units (shader
    * cores). When the family's counters are listed without a real GPU, we list
    * those of this model.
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
/* The address of the register RPSTAT1, which holds the GPU's present frequency.
 */
#define OA_FREQUENCY_REGISTER 0xa01c

/* The address of the cycle counter in Gen12's counter unit for the whole GPU
 * (OAG). That unit's programmable (B and C) counters are at the addresses that
 * follow.
 */
#define OA_GLOBAL_CLOCK_REGISTER 0xda90

#endif
