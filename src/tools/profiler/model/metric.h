/* SPDX-License-Identifier: MIT */

/* What a row's values are. */

#pragma once

#include "capture/spool.h"
#include "equation.h"
#include "pool.h"

/* What a metric's figures are worth. */
enum origin {
   ORIGIN_COUNTED,
   ORIGIN_MEASURED,   /* by a clock, so it has noise */
   ORIGIN_MODELLED,   /* made up by the simulated device */
   ORIGIN_UNVERIFIED, /* a counter of a driver that is not ours */
};

struct metric {
   const char *symbol; /* the column's name */
   const char *name;
   const char *unit;
   const char *description;
   const char *group; /* under which the page lists it */
   bool is_additive;
   bool needs_set;
   bool is_raw;      /* an unscaled slot of the OA report */
   bool is_expected; /* the user is told if no provider has it */

   /* For another driver's counter; else SPOOL_PROVIDER_NONE. */
   enum spool_provider listed_by;

   unsigned round;
   unsigned slot;      /* among that round's metrics */
   uint32_t providers; /* bits, over all contexts */
   enum origin origin;

   /* How rows combine if it is not additive: by its equation on the sums of the
    * inputs, or without one as a mean, weighted by another column.
    */
   struct equation *equation;
   const char *equation_text;
   const char *weight;
   int weight_column;

   /* For a derived counter: as the user wrote it, and until it has its equation
    * also in reverse Polish notation, with the symbols of its operands.
    */
   const char *expression;
   GPtrArray *words;
   bool is_hidden; /* it is among the columns only as such an operand */

   bool is_unwanted;  /* it is about to leave the columns */
   bool is_known_gap; /* the user was told that some contexts lack it */

   /* For an input that is its slot's value times that of another slot. */
   bool is_product;
   unsigned factor_slot;
};

/* The metrics that the analysis knows by name. A total sums the first ones. */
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

/* The values in the contexts' or the queues' rows: those of the metrics, then
 * of the inputs.
 */
struct columns {
   const struct api *api;  /* whose verdict and advice the profile has */
   GPtrArray *metrics;     /* struct metric */
   GPtrArray *inputs;      /* struct metric: what the metrics' equations read */
   int known[KNOWN_COUNT]; /* each one's column, or NONE */
   unsigned cost;          /* the column by which totals are ranked */
};

extern const char *const origin_names[], *const provider_names[];

void metric_free(void *metric);
bool metric_is_time(const struct metric *metric);

/* For a metric whose providers are known. */
enum origin metric_origin(const struct metric *metric, bool is_simulated);

/* Whether the two were defined alike, or are both no derived counters. */
bool metrics_agree(const struct metric *a, const struct metric *b);

/* "a, b and 3 more", with at most so many symbols. */
const char *metrics_join(const GPtrArray *metrics, unsigned most);

/* Its index, or NONE. */
int metrics_find(const GPtrArray *metrics, const char *symbol);

/* Once the metrics are final: finds the known ones, the cost and the weights.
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
