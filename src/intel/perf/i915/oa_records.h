/* SPDX-License-Identifier: MIT */

/* Splits what read() gives on an i915 perf stream into records. */

#ifndef OA_RECORDS_H
#define OA_RECORDS_H

#include <stddef.h>

#include "hw/oa_report.h"

struct oa_records {
   const uint8_t *next;
   size_t left_B;
};

enum oa_record_kind {
   OA_RECORD_END,
   OA_RECORD_SAMPLE,
   OA_RECORD_REPORT_LOST,
   OA_RECORD_BUFFER_LOST, /* the kernel has restarted the OA unit */
   OA_RECORD_MALFORMED,   /* if its length is unusable, the rest goes too */
};

/* Takes the next record, and copies a sample's report. Any bytes are safe. */
enum oa_record_kind oa_records_next(struct oa_records *records,
                                    struct oa_report *report);

/* Writes the record of a lost buffer, which needs 8 bytes, and returns its
 * size.
 */
size_t oa_records_write_buffer_lost(void *record);

#endif
