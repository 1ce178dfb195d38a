/* SPDX-License-Identifier: MIT */

/* A metric describes one column of values in the rows: its name and unit, where
 * its values come from, and how the values of several rows are combined.
 */

#pragma once

#include "capture/spool.h"
#include "equation.h"
#include "pool.h"

/* Where a metric's values come from, and so how far they can be trusted. */
enum origin {
   ORIGIN_COUNTED,
   ORIGIN_MEASURED,   /* read from a clock, so it varies between runs */
   ORIGIN_MODELLED,   /* made up by the simulated device */
   ORIGIN_UNVERIFIED, /* an unchecked counter of a driver that is not ours */
};

struct metric {
   const char *symbol; /* the column's name */
   const char *name;
   const char *unit;
   const char *description;
   const char *group; /* the heading under which the HTML report lists it */
   bool is_additive;
   bool needs_set; /* it is an OA counter, so it needs a metric set */
   bool is_raw;    /* it is an unscaled counter of the OA report */

   /* Warn the user if the metric turns out to be unavailable. */
   bool is_expected;

   /* If the metric is a counter of a driver that is not ours, this is the
    * provider (an API extension) that lists it. Otherwise it is
    * SPOOL_PROVIDER_NONE.
    */
   enum spool_provider listed_by;

   /* The round that measures the metric, and its index in round::metrics. */
   unsigned round;
   unsigned slot;
   /* A bit for each enum spool_provider that supplied the metric in some
    * context. SPOOL_PROVIDER_NONE's bit means that some context lacked it.
    */
   uint32_t providers;

   enum origin origin;

   /* How the values of several rows are combined if the metric is not additive.
    * If it has an equation, that is evaluated on the sums of its inputs.
    * Otherwise the result is a mean, weighted by the column named "weight" if
    * there is one.
    */
   struct equation *equation;
   const char *equation_text;
   const char *weight;
   int weight_column;

   /* For a derived counter, "expression" is the text that the user wrote.
    * "words" is the same in reverse Polish notation, with symbols as operands,
    * and is needed only until the equation has been built from it.
    */
   const char *expression;
   GPtrArray *words;

   /* The metric is measured only because a derived counter reads it. */
   bool is_hidden;

   bool is_unwanted; /* it is marked for removal from the columns */

   /* The user has already been told that some contexts lack the metric. */
   bool is_known_gap;

   /* If is_product is set, this input's value is the value in "slot" multiplied
    * by the value in factor_slot.
    */
   bool is_product;
   unsigned factor_slot;
};

/* The metrics that the analysis looks up by name. Each struct total keeps a sum
 * of those before SUMMED_COUNT.
 */
enum known {
   KNOWN_VERTICES,
   KNOWN_FRAGMENTS,
   KNOWN_CPU_TIME,
   KNOWN_QUEUE_TIME,
   KNOWN_BYTES,
   SUMMED_COUNT,
   KNOWN_GPU_TIME = SUMMED_COUNT,
   KNOWN_PRIMITIVES,
   KNOWN_SUBMIT_TIME,
   KNOWN_WAIT_TIME,
   KNOWN_PROFILER_TIME,
   KNOWN_RATE,
   KNOWN_WORK_ITEMS,
   KNOWN_LOCAL_MEMORY,
   KNOWN_PRIVATE_MEMORY,
   KNOWN_MAX_WORK_GROUP,
   KNOWN_PREFERRED_MULTIPLE,
   KNOWN_VERTEX_CYCLES,
   KNOWN_FRAGMENT_CYCLES,
   KNOWN_READ_BYTES,
   KNOWN_WRITE_BYTES,
   KNOWN_SAMPLERS_BUSY,
   KNOWN_SAMPLER_BOTTLENECK,
   KNOWN_COUNT,
};

/* Describes the array row::values, which holds a value for each metric and then
 * one for each input. An input is a raw count that a metric's equation reads. A
 * profile has one struct columns for the rows of contexts, and one for the rows
 * of queues.
 */
struct columns {
   const struct api *api;  /* supplies the verdict's rules and the advice */
   GPtrArray *metrics;     /* struct metric */
   GPtrArray *inputs;      /* struct metric */
   int known[KNOWN_COUNT]; /* the column of each enum known, or NONE */
   unsigned cost;          /* the column by which totals are ranked */
};

extern const char *const origin_names[], *const provider_names[];

void metric_free(void *metric);
bool metric_is_time(const struct metric *metric);

/* Returns the metric's origin. metric::providers must already be set. */
enum origin metric_origin(const struct metric *metric, bool is_simulated);

/* Returns true if both are derived counters with the same expression, ignoring
 * case and spaces, or if neither is a derived counter.
 */
bool metrics_agree(const struct metric *a, const struct metric *b);

/* Lists the metrics' symbols for a message, as in "a, b and 3 more". At most
 * "most" of them are named.
 */
const char *metrics_join(const GPtrArray *metrics, unsigned most);

/* Returns the index of the metric with this symbol, or NONE. */
int metrics_find(const GPtrArray *metrics, const char *symbol);

/* Sets columns::api, known and cost, and each metric's weight. Call it once the
 * list of metrics is final.
 */
void columns_settle(struct columns *columns, const struct api *api);

static inline struct metric *
metric_at(const GPtrArray *metrics, unsigned column)
{
   return g_ptr_array_index(metrics, column);
}

static inline unsigned
value_count(const struct columns *columns)
{
   return columns->metrics->len + columns->inputs->len;
}

static inline struct metric *
value_metric(const struct columns *columns, unsigned index)
{
   const unsigned count = columns->metrics->len;
   return index < count ? metric_at(columns->metrics, index)
                        : metric_at(columns->inputs, index - count);
}
