/* SPDX-License-Identifier: MIT */

/*
 * A snapshot: the commands that stall the GPU and store its counters, and the
 * memory that they fill.
 *
 * Three parts of the GPU write that memory, in no certain order: the pipeline
 * its timestamp, the OA unit its report, 64 bytes at a time, and the command
 * streamer the rest. So no one write can stand for all. The CPU fills the
 * memory with a pattern beforehand, and a snapshot has landed once none of it
 * is left.
 */

#ifndef OA_SNAPSHOT_H
#define OA_SNAPSHOT_H

#include "oa_device.h"

/* What a snapshot holds beside its timestamp. */
struct oa_snapshot_layout {
   /* 32-bit registers that are looked at, not summed, such as the frequency.
    * The caller answers for a batch's right to read them.
    */
   const uint32_t *gauges;
   uint32_t register_mask; /* of oa_platform::registers */
   uint16_t gauge_count;
   bool report;
   bool global_counters; /* OAG's clock, B and C */
   /* TIMESTAMP and CTX_TIMESTAMP, ahead of the counters and again after them.
    */
   bool clocks;
   /* The batch is not a driver's, so every register must keep its value. */
   bool preserves_registers;
   bool may_be_in_gpgpu_mode;
};

/* All of a snapshot but the report, which is stored apart so that its
 * alignment wastes nothing.
 */
struct oa_snapshot_values {
   uint64_t timestamp;
   uint32_t
      completed; /* 1 once the command streamer has run all the commands */
   uint32_t report_id;
   /* Those in the mask. Dwords follow: the gauges, the global counters, the
    * clocks, and a preserved register.
    */
   uint64_t registers[];
};

struct oa_snapshot {
   struct oa_snapshot_layout layout;
   struct oa_snapshot_values *values; /* aligned to 8 bytes */
   struct oa_report *report;          /* aligned to OA_REPORT_ALIGNMENT_B */
};

/* Returns the GPU address of "target", a place in the snapshot, for the command
 * dword at "field". A caller with relocations records one here.
 */
typedef uint64_t (*oa_address_fn)(void *data, const uint32_t *field,
                                  const void *target);

#define OA_GLOBAL_COUNTERS (1 + OA_B_COUNTERS + OA_C_COUNTERS)

/* The low 32 bits of both clocks, read one right after the other. */
struct oa_clocks {
   uint32_t wall;    /* TIMESTAMP */
   uint32_t context; /* CTX_TIMESTAMP, which stops while another context runs */
};

enum oa_clocks_place {
   OA_CLOCKS_LEADING,  /* the context's clock is read first */
   OA_CLOCKS_TRAILING, /* it is read last */
};

/* What snapshots must hold for these inputs (enum oa_input), but for registers.
 */
struct oa_snapshot_layout oa_snapshot_layout_for(const struct oa_device *device,
                                                 unsigned inputs);

/* Adds what "wanted" holds. Both have the same gauges, if both have any. */
void oa_snapshot_layout_widen(struct oa_snapshot_layout *layout,
                              const struct oa_snapshot_layout *wanted);

/* Whether a snapshot of one layout would serve for the other. */
bool oa_snapshot_layout_covers(const struct oa_snapshot_layout *layout,
                               const struct oa_snapshot_layout *wanted);

uint32_t oa_snapshot_values_B(const struct oa_snapshot_layout *layout);
uint32_t oa_snapshot_commands_B(const struct oa_device *device,
                                const struct oa_snapshot_layout *layout);

/* How often oa_snapshot_emit() asks for an address. */
unsigned oa_snapshot_address_count(const struct oa_device *device,
                                   const struct oa_snapshot_layout *layout);

/* Prepares the memory for one run of the commands. */
void oa_snapshot_clear(const struct oa_snapshot *snapshot, uint32_t report_id);

/* Clears the snapshot, and writes oa_snapshot_commands_B() bytes of commands.
 */
void oa_snapshot_emit(const struct oa_device *device,
                      const struct oa_snapshot *snapshot, uint32_t report_id,
                      uint32_t *commands, oa_address_fn address, void *data);

/* Commands that only read both clocks, "count" times and a few stalls apart. */
uint32_t oa_clock_readings_commands_B(const struct oa_device *device,
                                      unsigned count);
void oa_clock_readings_emit(const struct oa_device *device,
                            const struct oa_clocks *readings, unsigned count,
                            uint32_t *commands, oa_address_fn address,
                            void *data);

/* Turns the report command among a snapshot's commands into a harmless store,
 * with its address in the same place, so that relocations still hold.
 */
void oa_snapshot_drop_report(const struct oa_device *device,
                             const struct oa_snapshot_layout *layout,
                             uint32_t *commands);

/* Whether every write is certain to have landed. If not, they may have all the
 * same, because a 32-bit value can equal the pattern.
 */
bool oa_snapshot_landed(const struct oa_snapshot *snapshot);

/* The same for two, of one run of their batch. After a reset the kernel runs an
 * innocent batch again, whose new begin then stands beside the old end.
 */
bool oa_snapshots_landed(const struct oa_snapshot *begin,
                         const struct oa_snapshot *end);

/* These two tell what is there once the batch has finished. A GPU reset leaves
 * a snapshot without its values, and an OA unit that is off without its report.
 */
bool oa_snapshot_has_values(const struct oa_snapshot *snapshot);
bool oa_snapshot_has_report(const struct oa_snapshot *snapshot);

/* The rest is for snapshots that have landed. */

/* When it was taken: by its report, or else by its timestamp. */
uint64_t oa_snapshot_ticks(const struct oa_snapshot *snapshot, bool by_report);

/* How far oa_platform::registers[index] went between two snapshots. */
uint64_t oa_snapshot_register_delta(const struct oa_device *device,
                                    const struct oa_snapshot *from,
                                    const struct oa_snapshot *to,
                                    unsigned index);

uint32_t oa_snapshot_gauge(const struct oa_snapshot *snapshot, unsigned index);

/* OA_GLOBAL_COUNTERS of them. */
const uint32_t *oa_snapshot_global_counters(const struct oa_snapshot *snapshot);

struct oa_clocks oa_snapshot_clocks(const struct oa_snapshot *snapshot,
                                    enum oa_clocks_place place);

#endif
