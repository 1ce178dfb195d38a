/* SPDX-License-Identifier: MIT */

/* Splits the bytes that were read from an i915 perf stream into records. */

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

   /* The kernel's buffer overflowed, and the kernel restarted the counter
    * hardware.
    */
   OA_RECORD_BUFFER_LOST,

   /* The record has an unknown type or a wrong size. If the size in its header
    * is impossible, the next record cannot be found, so all remaining bytes are
    * skipped too.
    */
   OA_RECORD_MALFORMED,
};

/* Consumes the next record that was read from the i915 perf stream, and returns
 * its type. A record of type OA_RECORD_SAMPLE contains the counters' values,
 * which are copied to *report. Malformed input is safe.
 */
enum oa_record_kind oa_records_next(struct oa_records *records,
                                    struct oa_report *report);

/* Writes the record with which the kernel says that the i915 perf stream's
 * buffer overflowed. We use it to mark the gap in a recording when we reopen
 * the stream. Returns its size, which is 8 bytes.
 */
size_t oa_records_write_buffer_lost(void *record);

#endif
