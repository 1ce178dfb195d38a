/* SPDX-License-Identifier: MIT */

/*
 * A snapshot is a sequence of commands that stall the GPU and store its
 * counters, together with the memory that they fill.
 *
 * Three parts of the GPU write that memory, in no fixed order. The pipeline
 * writes the timestamp, the OA unit writes its report 64 bytes at a time, and
 * the command streamer writes the rest. No single write shows that the others
 * are done. So the CPU first fills the memory with a pattern, and the snapshot
 * has "landed" once the GPU has overwritten all of the pattern.
 */

#ifndef OA_SNAPSHOT_H
#define OA_SNAPSHOT_H

#include "oa_device.h"

/* Says which values a snapshot stores. A snapshot is a copy of the counters
 * that the GPU makes at one point in a batch, and it always has a timestamp.
 */
struct oa_snapshot_layout {
   /* The addresses of 32-bit registers whose values are used as they are, not
    * subtracted and summed; the GPU's frequency is one. The caller must make
    * sure that a batch may read them.
    */
   const uint32_t *gauges;
   /* The counter registers to store, with a bit for each entry of
    * oa_platform::registers.
    */
   uint32_t register_mask;
   uint16_t gauge_count;
   bool report;

   /* Whether to store the counters of Gen12's counter unit for the whole GPU
    * (OAG): its cycle counter, and its programmable (B and C) counters.
    */
   bool global_counters;

   /* Store TIMESTAMP and CTX_TIMESTAMP, both before and after the counters.
    * Comparing the two clocks reveals preemption.
    */
   bool clocks;
   /* If true, the commands that store the counters must restore any GPU
    * register that they change. This is needed when they go into a batch that a
    * user of our library (libcrocus-perf) builds.
    */
   bool preserves_registers;
   bool may_be_in_gpgpu_mode;
};

/* The memory that the GPU fills when it takes a snapshot of its counters,
 * except for the report of the counter hardware (the OA unit). That report is
 * allocated separately, so that its 64-byte alignment needs no padding here.
 */
struct oa_snapshot_values {
   uint64_t timestamp;
   /* The GPU sets this to 1 with the last of the commands that store the
    * counters.
    */
   uint32_t completed;
   uint32_t report_id;
   /* The 64-bit values of the counter registers that
    * oa_snapshot_layout::register_mask selects. After them come any 32-bit
    * values that struct oa_snapshot_layout asks for, in this order: its
    * "gauges" (registers such as the GPU's frequency), Gen12's global counters,
    * the readings of the GPU's clocks, and the saved value of a register that
    * the commands change and must restore.
    */
   uint64_t registers[];
};

struct oa_snapshot {
   struct oa_snapshot_layout layout;
   struct oa_snapshot_values *values; /* aligned to 8 bytes */
   struct oa_report *report;          /* aligned to OA_REPORT_ALIGNMENT_B */
};

/* A callback that returns the GPU address of "target", a CPU pointer into the
 * memory where the GPU will store its counters. The address will be written to
 * the command dword "field", so a driver that uses relocations records one
 * here.
 */
typedef uint64_t (*oa_address_fn)(void *data, const uint32_t *field,
                                  const void *target);

#define OA_GLOBAL_COUNTERS (1 + OA_B_COUNTERS + OA_C_COUNTERS)

/* The low 32 bits of the GPU's two clocks, read one right after the other. */
struct oa_clocks {
   uint32_t wall;    /* TIMESTAMP */
   uint32_t context; /* CTX_TIMESTAMP, which stops while another context runs */
};

enum oa_clocks_place {
   /* The GPU reads its two clocks before it stores the counters: first the
    * context's clock (CTX_TIMESTAMP), and then TIMESTAMP.
    */
   OA_CLOCKS_LEADING,
   /* The GPU reads its two clocks after it has stored the counters: first
    * TIMESTAMP, and then the context's clock (CTX_TIMESTAMP).
    */
   OA_CLOCKS_TRAILING,
};

/* Returns a description of what the GPU must store at both ends of a
 * measurement to get the hardware counters in "inputs" (a mask of enum
 * oa_input). Counters that have a register of their own, such as the pipeline
 * statistics, are not included. The caller adds those to the result's
 * register_mask or "gauges".
 */
struct oa_snapshot_layout oa_snapshot_layout_for(const struct oa_device *device,
                                                 unsigned inputs);

/* A layout says which values the GPU stores when it copies its counters. This
 * extends *layout to include everything in "wanted". The two lists of "gauges"
 * (registers that are read but not summed, such as the GPU's frequency) are not
 * merged, so if both layouts have such a list, it must be the same one.
 */
void oa_snapshot_layout_widen(struct oa_snapshot_layout *layout,
                              const struct oa_snapshot_layout *wanted);

/* Returns whether "layout" stores everything that "wanted" does. */
bool oa_snapshot_layout_covers(const struct oa_snapshot_layout *layout,
                               const struct oa_snapshot_layout *wanted);

uint32_t oa_snapshot_values_B(const struct oa_snapshot_layout *layout);
uint32_t oa_snapshot_commands_B(const struct oa_device *device,
                                const struct oa_snapshot_layout *layout);

/* Returns how many GPU addresses, and so how many relocations, are in the
 * commands that oa_snapshot_emit() writes.
 */
unsigned oa_snapshot_address_count(const struct oa_device *device,
                                   const struct oa_snapshot_layout *layout);

/* Fills the memory where the GPU will store its counters with the pattern that
 * means "not written yet". This is needed before each run of the commands from
 * oa_snapshot_emit().
 */
void oa_snapshot_clear(const struct oa_snapshot *snapshot, uint32_t report_id);

/* Calls oa_snapshot_clear(), and writes the commands that make the GPU store
 * its counters in *snapshot. "commands" needs room for oa_snapshot_commands_B()
 * bytes.
 */
void oa_snapshot_emit(const struct oa_device *device,
                      const struct oa_snapshot *snapshot, uint32_t report_id,
                      uint32_t *commands, oa_address_fn address, void *data);

/* The commands for measuring the rate of CTX_TIMESTAMP: they read it and
 * TIMESTAMP "count" times, with a few stalls in between. The first function
 * returns their size, and the second writes them.
 */
uint32_t oa_clock_readings_commands_B(const struct oa_device *device,
                                      unsigned count);
void oa_clock_readings_emit(const struct oa_device *device,
                            const struct oa_clocks *readings, unsigned count,
                            uint32_t *commands, oa_address_fn address,
                            void *data);

/* Replaces the MI_REPORT_PERF_COUNT among the commands that oa_snapshot_emit()
 * wrote with a harmless store. This is for when the counter hardware is off,
 * since that command could then hang the GPU. The address stays in the same
 * dword, so the batch's relocations remain valid.
 */
void oa_snapshot_drop_report(const struct oa_device *device,
                             const struct oa_snapshot_layout *layout,
                             uint32_t *commands);

/* Returns true if the GPU has certainly stored all of its counters in
 * *snapshot. It can return false although it has, if a 32-bit value happens to
 * equal the pattern that oa_snapshot_clear() wrote.
 */
bool oa_snapshot_landed(const struct oa_snapshot *snapshot);

/* Returns true if the GPU has stored its counters in both "begin" and "end", in
 * the same run of their batch. After a GPU reset the kernel may rerun a batch,
 * and for a while "begin" is then newer than "end".
 */
bool oa_snapshots_landed(const struct oa_snapshot *begin,
                         const struct oa_snapshot *end);

/* Call these two functions once the batch that fills *snapshot has finished.
 * The first returns whether the GPU wrote snapshot->values, which it may not
 * have done if it was reset. The second returns whether it wrote
 * snapshot->report, which it does not if the counter hardware (the OA unit) was
 * off.
 */
bool oa_snapshot_has_values(const struct oa_snapshot *snapshot);
bool oa_snapshot_has_report(const struct oa_snapshot *snapshot);

/* Call the functions below only once the GPU has stored its counters in each
 * struct oa_snapshot that you pass.
 */

/* Returns the GPU time at which the counters were stored: the time in
 * snapshot->report if by_report is true, else the timestamp that PIPE_CONTROL
 * wrote.
 */
uint64_t oa_snapshot_ticks(const struct oa_snapshot *snapshot, bool by_report);

/* Returns how much the counter oa_platform::registers[index] grew between two
 * copies of the counters that the GPU stored.
 */
uint64_t oa_snapshot_register_delta(const struct oa_device *device,
                                    const struct oa_snapshot *from,
                                    const struct oa_snapshot *to,
                                    unsigned index);

uint32_t oa_snapshot_gauge(const struct oa_snapshot *snapshot, unsigned index);

/* Returns an array of the OA_GLOBAL_COUNTERS values that the GPU copied into
 * *snapshot from Gen12's counter unit for the whole GPU: first the count of GPU
 * cycles, then the programmable (B and C) counters.
 */
const uint32_t *oa_snapshot_global_counters(const struct oa_snapshot *snapshot);

struct oa_clocks oa_snapshot_clocks(const struct oa_snapshot *snapshot,
                                    enum oa_clocks_place place);

#endif
