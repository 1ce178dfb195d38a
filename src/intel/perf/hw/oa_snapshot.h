/* SPDX-License-Identifier: MIT */

/*
 * A snapshot: the commands that stall the GPU and store its counters, and the
 * memory that they fill.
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
};

/* All of a snapshot but the report, which is stored apart so that its
 * alignment wastes nothing.
 */
struct oa_snapshot_values {
   uint64_t timestamp;
   uint32_t landed; /* written last */
   uint32_t report_id;
   uint64_t registers[]; /* those in the mask, then the 32-bit gauges */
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

/* Adds what "wanted" holds. Both have the same gauges, if both have any. */
void oa_snapshot_layout_widen(struct oa_snapshot_layout *layout,
                              const struct oa_snapshot_layout *wanted);

/* Whether a snapshot of one layout would serve for the other. */
bool oa_snapshot_layout_covers(const struct oa_snapshot_layout *layout,
                               const struct oa_snapshot_layout *wanted);

uint32_t oa_snapshot_values_B(const struct oa_snapshot_layout *layout);
uint32_t oa_snapshot_commands_B(const struct oa_device *device,
                                const struct oa_snapshot_layout *layout);

/* Clears the snapshot's marks of arrival, and writes oa_snapshot_commands_B()
 * bytes of commands. report_id is any value but 0.
 */
void oa_snapshot_emit(const struct oa_device *device,
                      const struct oa_snapshot *snapshot, uint32_t report_id,
                      uint32_t *commands, oa_address_fn address, void *data);

/* Whether the GPU has passed the snapshot's commands. */
bool oa_snapshot_landed(const struct oa_snapshot *snapshot);

/* The rest is for snapshots that have landed. */

/* False if the OA unit ignored the command. */
bool oa_snapshot_has_report(const struct oa_snapshot *snapshot);

/* When it was taken: by its report, or else by its timestamp. */
uint64_t oa_snapshot_ticks(const struct oa_snapshot *snapshot, bool by_report);

/* How far oa_platform::registers[index] went between two snapshots. */
uint64_t oa_snapshot_register_delta(const struct oa_device *device,
                                    const struct oa_snapshot *from,
                                    const struct oa_snapshot *to,
                                    unsigned index);

uint32_t oa_snapshot_gauge(const struct oa_snapshot *snapshot, unsigned index);

#endif
