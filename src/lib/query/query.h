/* SPDX-License-Identifier: MIT */

/* A query, and the layout of a bracket's memory. */

#ifndef QUERY_H
#define QUERY_H

#include "library.h"

#include "util/simple_mtx.h"

#define QUERY_MAX_EXTRA_GAUGES 4

struct crocus_perf_query {
   struct crocus_perf_query_info info;
   struct crocus_perf_device *device;
   uint64_t tag; /* marks the memory of its brackets */

   struct lib_choice choice;
   struct oa_request request;
   uint32_t extras;
   unsigned inputs; /* enum oa_input: what it wants beside its counters' */

   /* The gauges are the extras' in the order of their bits, and then the
    * caller's.
    */
   struct oa_snapshot_layout layout;
   uint32_t gauges[QUERY_MAX_EXTRA_GAUGES + CROCUS_PERF_MAX_REGISTERS];
   unsigned extra_gauge_count;

   struct oa_reader *reader; /* only if it needs a set */

   simple_mtx_t lock; /* guards these two */
   unsigned enables;
   struct oa_perf_params stream;
};

/* How long a bracket's timestamps are certain not to have wrapped unseen,
 * unless they tick faster than 25 MHz.
 */
#define BRACKET_LIFETIME_NS (45 * 60 * INT64_C(1000000000))

/* Starts a bracket's memory. Only the CPU writes it. The two snapshots follow,
 * each on cache lines of its own.
 */
struct bracket_head {
   uint64_t tag;
   int64_t issued_ticks; /* see oa_stream_owner.h */
   int64_t prepared_ns;
   int32_t set;
   uint32_t without_samples;
};

enum bracket_end {
   BRACKET_BEGIN,
   BRACKET_END,
};

static inline size_t
bracket_snapshot_B(const struct oa_snapshot_layout *layout)
{
   return layout->report * OA_REPORT_B +
          align(oa_snapshot_values_B(layout), OA_REPORT_ALIGNMENT_B);
}

static inline struct oa_snapshot
bracket_snapshot(const struct crocus_perf_query *query, const void *memory,
                 enum bracket_end end)
{
   uint8_t *start = (uint8_t *)memory + OA_REPORT_ALIGNMENT_B +
                    end * bracket_snapshot_B(&query->layout);

   return (struct oa_snapshot){
      .layout = query->layout,
      .report = (void *)start,
      .values = (void *)(start + query->layout.report * OA_REPORT_B),
   };
}

/* Whether write_begin prepared this memory for this query. */
enum crocus_perf_status bracket_check(const struct crocus_perf_query *query,
                                      const void *memory);

/* registers.c */

/* Adds the extras and the caller's registers to the query's layout. */
enum crocus_perf_status
query_add_registers(struct crocus_perf_query *query,
                    const struct crocus_perf_query_options *options);

/* Of one extra that the query holds, at both ends. */
enum crocus_perf_status query_extra(const struct crocus_perf_query *query,
                                    const struct oa_interval *interval,
                                    enum crocus_perf_extra extra,
                                    uint64_t *begin, uint64_t *end);

#endif
