/* SPDX-License-Identifier: MIT */

/* A metric describes one column of values in a profile: its name and unit,
 * where its values come from, and how the values of several rows are combined.
 */

#pragma once

#include "capture/spool.h"
#include "equation.h"
#include "pool.h"

/* Where a metric's values come from, and so how far they can be trusted. */
enum origin {
   ORIGIN_COUNTED,
   ORIGIN_MEASURED,   /* read from a clock, so it varies between runs */
   ORIGIN_MODELLED,   /* made up by our simulator of an Intel GPU */
   ORIGIN_UNVERIFIED, /* from another driver; we have not checked it */
};

struct metric {
   const char *symbol; /* the column's name */
   const char *name;
   const char *unit;
   const char *description;

   /* The heading under which the HTML report lists the metric. */
   const char *group;

   bool is_additive;

   /* The metric is a hardware counter that counts only while the GPU is
    * configured for it. On Intel GPUs such a configuration is called a "metric
    * set", and only one can be active at a time. So the metric can be measured
    * together with another such counter only if one set includes both.
    */
   bool needs_set;

   /* The metric is an unscaled value of Intel's counter hardware, so the HTML
    * report hides it by default.
    */
   bool is_raw;

   /* Warn the user if the metric turns out to be unavailable. */
   bool is_expected;

   /* If the metric is a counter of a driver that is not ours, this is the API
    * extension through which that driver offers it. Otherwise it is
    * SPOOL_PROVIDER_NONE.
    */
   enum spool_provider listed_by;

   /* The program may have to run several times to measure all metrics. "round"
    * is the index of the execution that measures this one, and "slot" is its
    * index among the values that are measured then (round::metrics).
    */
   unsigned round;
   unsigned slot;
   /* A mask with the bit 1 << p set for each means of measuring p (enum
    * spool_provider, such as a timer query) that supplied the metric's values
    * in some context. If the bit for SPOOL_PROVIDER_NONE is set, some context
    * could not measure the metric.
    */
   uint32_t providers;

   enum origin origin;

   /* These say how several measurements of a metric that is not additive are
    * combined. If "equation" is set, it is evaluated on the sums of the
    * counters that it reads. Otherwise the result is a mean, weighted by the
    * metric whose symbol is "weight" unless that is NULL.
    */
   struct equation *equation;
   const char *equation_text;
   const char *weight;
   int weight_column;

   /* These are for a counter that the user defined with -c NAME=EXPRESSION.
    * "expression" is the text that the user wrote. "words" is that text in
    * reverse Polish notation, and is needed only until "equation" has been
    * built from it.
    */
   const char *expression;
   GPtrArray *words;

   /* The metric is measured only because a user-defined counter reads it, so
    * the outputs do not show it.
    */
   bool is_hidden;

   /* Set while a run is being planned, if the metric cannot be measured and is
    * about to be removed from the profile.
    */
   bool is_unwanted;

   /* Some contexts are known to be unable to measure the metric. The user gets
    * a specific message about that, so the general warning about missing values
    * skips the metric.
    */
   bool is_known_gap;

   /* If is_product is set, this value is not measured itself, but is a measured
    * ratio multiplied by a measured weight, such as gpu_time. Dividing the sum
    * of these products by the sum of the weights later gives the ratio's
    * weighted mean. For a product, "slot" is the ratio's index among the
    * measured values, and factor_slot is the weight's index.
    */
   bool is_product;
   unsigned factor_slot;
};

/* The metrics to which the analysis gives a special meaning, such as the GPU
 * time or the number of vertices. It treats all other metrics as plain columns
 * of numbers. Those before SUMMED_COUNT are also added up for each shader
 * program, kernel and so on, in total::sums.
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

/* Describes the values of a measurement (row::values): one for each of
 * "metrics", and then one for each of "inputs". An input is a raw count from
 * which a metric such as a ratio is computed. A profile has one struct columns
 * for the draws, passes and frames of graphics contexts, and one for the
 * commands of compute queues.
 */
struct columns {
   /* The API whose rules and advice the analysis uses. */
   const struct api *api;

   GPtrArray *metrics; /* struct metric */
   GPtrArray *inputs;  /* struct metric */

   /* For each enum known, the metric's index in "metrics", or NONE. */
   int known[KNOWN_COUNT];

   /* The index in "metrics" of the metric, usually gpu_time, that decides which
    * draws or commands count as the costliest.
    */
   unsigned cost;
};

extern const char *const origin_names[], *const provider_names[];

void metric_free(void *metric);
bool metric_is_time(const struct metric *metric);

/* Returns how far the metric's values can be trusted: whether they are exact
 * counts, clock readings, made up by the simulated GPU, or from a driver that
 * we have not checked. is_simulated says whether the program ran on the
 * simulated GPU. Call it after the run, once metric::providers says how the
 * values were obtained.
 */
enum origin metric_origin(const struct metric *metric, bool is_simulated);

/* Returns true if the user defined both metrics with the same expression,
 * ignoring case and spaces, or if neither is defined by an expression.
 */
bool metrics_agree(const struct metric *a, const struct metric *b);

/* Lists the metrics' symbols for a message, as in "a, b and 3 more". At most
 * "most" of them are named.
 */
const char *metrics_join(const GPtrArray *metrics, unsigned most);

/* Returns the index of the metric with this symbol, or NONE. */
int metrics_find(const GPtrArray *metrics, const char *symbol);

/* Prepares a list of metrics for the analysis. It finds the index of each
 * metric that enum known lists, chooses the metric that decides which work
 * counts as the costliest, and chooses the weights with which ratios are
 * averaged. Call it once columns->metrics is final.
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
