/* SPDX-License-Identifier: MIT */

/*
 * This folder implements the library's queries, which measure a part of a batch
 * that the user submits. One use of a query is called a bracket. We never see
 * the user's batches, so all of a bracket's state lives in its own piece of GPU
 * memory, whose layout this header defines. That is why a query can have any
 * number of brackets in flight.
 */

#ifndef QUERY_H
#define QUERY_H

#include "library.h"

#include "util/simple_mtx.h"

#define QUERY_MAX_EXTRA_GAUGES 4

struct crocus_perf_query {
   struct crocus_perf_query_info info;
   struct crocus_perf_device *device;
   /* A number unique to this query. It is written into the memory that each of
    * its measurements fills, so that we can reject memory that the user passes
    * with the wrong query.
    */
   uint64_t tag;

   struct lib_choice choice;
   struct oa_request request;
   uint32_t extras;

   /* Which of the hardware's raw counters the query must collect even if none
    * of the requested counters is computed from them, as a mask of enum
    * oa_input. If the query was created with the option "mdapi", it needs all
    * of them for the result that Intel's Metrics Discovery library expects.
    */
   unsigned inputs;

   /* "layout" says what the GPU stores at the begin and at the end of a
    * measurement. "gauges" lists the addresses of the registers whose begin and
    * end values are returned as they are, without subtracting one from the
    * other. The first extra_gauge_count entries are the registers for the bits
    * of "extras", lowest bit first. The registers that the library's user named
    * follow.
    */
   struct oa_snapshot_layout layout;
   uint32_t gauges[QUERY_MAX_EXTRA_GAUGES + CROCUS_PERF_MAX_REGISTERS];
   unsigned extra_gauge_count;

   /* The handle through which the query uses the process's i915 perf stream. It
    * is NULL if the query does not need the GPU's counter hardware, as when it
    * has only pipeline statistics.
    */
   struct oa_reader *reader;

   simple_mtx_t lock; /* guards "enables" and "stream" */
   unsigned enables;
   struct oa_perf_params stream;
};

/* A query's measurement must be read within this time of its begin, or the
 * GPU's 36-bit timestamp may have wrapped unnoticed. A timestamp faster than 25
 * MHz wraps sooner, which shortens the limit.
 */
#define BRACKET_LIFETIME_NS (45 * 60 * INT64_C(1000000000))

/* The header at the start of the memory for one measurement with a query. Only
 * the CPU writes it. The counters that the GPU stores at the begin and at the
 * end follow, each copy on its own cache lines.
 */
struct bracket_head {
   uint64_t tag;

   /* The GPU's timestamp at the moment when the CPU filled in this header. */
   int64_t issued_ticks;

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

/* Fails unless crocus_perf_query_write_begin() initialized this memory for this
 * query.
 */
enum crocus_perf_status bracket_check(const struct crocus_perf_query *query,
                                      const void *memory);

/* Implemented in registers.c. */

/* Adds the optional values (options->extras, such as the GPU's frequency) and
 * the user's own registers (options->registers) to what the GPU stores at each
 * end of the query's measurements. Fails if commands in a batch are not allowed
 * to read one of those registers on this GPU.
 */
enum crocus_perf_status
query_add_registers(struct crocus_perf_query *query,
                    const struct crocus_perf_query_options *options);

/* Reads the values that "extra", a stored value such as the GPU's timestamp or
 * frequency, had at the begin and the end of the measurement. The bit "extra"
 * must be set in query->extras.
 */
enum crocus_perf_status query_extra(const struct crocus_perf_query *query,
                                    const struct oa_interval *interval,
                                    enum crocus_perf_extra extra,
                                    uint64_t *begin, uint64_t *end);

#endif
