/* SPDX-License-Identifier: MIT */

/*
 * One use of `run` or `replay`: what was asked for, and where its rows are.
 * They stay on disk, in spools or in a saved .json file, and whoever needs them
 * reads them again.
 */

#pragma once

#include <glib.h>
#include <jansson.h>

#include "round.h"
#include "row.h"

#define NO_COLUMN (-1)
#define MAX_RUNS  1000

/* What a metric's figures are worth. */
enum origin {
   ORIGIN_COUNTED,
   ORIGIN_MEASURED,   /* by a clock, so it has noise */
   ORIGIN_MODELLED,   /* made up by the simulated device */
   ORIGIN_UNVERIFIED, /* a counter of a driver that is not ours */
   ORIGIN_COUNT,
};

struct metric {
   char *symbol; /* the column's name */
   char *name;
   char *unit;
   char *description;
   char *group; /* under which the page lists it; may be NULL */
   bool is_additive;
   bool needs_set;
   bool is_raw;      /* an unscaled slot of the OA report */
   bool is_expected; /* the user is told if no provider has it */

   /* For another driver's counter; else SPOOL_PROVIDER_NONE. */
   enum spool_provider listed_by;

   bool is_known_gap; /* the user was told that some contexts lack it */

   unsigned round;
   unsigned slot;      /* among that round's metrics */
   uint32_t providers; /* bits, over all contexts */
   enum origin origin;

   /* How rows combine if it is not additive: by its equation on the sums of the
    * profile's inputs, or without one as a weighted mean.
    */
   struct equation *equation;
   int weight_column;

   /* For a derived counter: as the user wrote it, and until it has its equation
    * also in reverse Polish notation, with the symbols of its operands.
    */
   char *expression;
   GPtrArray *words;

   bool is_hidden; /* it is among the columns only as such an operand */

   /* For an input that is its slot's value times that of another slot. */
   bool is_product;
   unsigned factor_slot;
};

/* What a draw ran with. */
struct draw_state {
   json_t *json;
   unsigned target_hash; /* of the target's size and format */
   unsigned texture_count;
   double most_texels; /* of any texture */
};

struct profile;

/* Where the rows come from. */
struct row_source {
   /* Shows one run's frames in rising order. Within a frame come each context's
    * measured rows, and then that context's part of the frame, which has no
    * values if it is the sum of those rows. With `frames_only` it may leave out
    * the rows of the parts that have values.
    */
   void (*read)(const struct profile *profile, unsigned run, bool frames_only,
                row_visitor *visit, void *data);
   void (*close)(struct row_source *source);

   bool has_whole_frames; /* its parts have values, and follow all the rows */
   bool is_damaged;       /* a reading broke off, with an error message */
};

struct profile {
   struct spool_options options;
   char **command;
   const char *driver_offered; /* as driver_name() gives it */
   bool system_has_module;
   const char *obstacle;     /* as catalog_obstacle() gives it */
   bool is_simulated;        /* once it has run: whether any context was */
   bool is_cut_short;        /* the trace of a replay */
   double memory_limit_gb_s; /* 0 if it is not known */

   GPtrArray *metrics; /* struct metric: the columns */
   GPtrArray *inputs;  /* struct metric: what their equations read */
   GPtrArray
      *operands; /* struct metric: hidden ones, once they are no columns */
   struct metric *check_metric; /* vertices, if it is no column */

   GPtrArray *runs;   /* for each of --repeat, an array of struct round */
   GPtrArray *rounds; /* those of the latest run */

   /* The rest is set by spool_open() or saved_open(). */
   struct row_source *source;
   unsigned run_count;
   struct opencl *opencl; /* NULL if the program used none */
   bool is_software;      /* the CPU's cores do the GPU's work */
   uint64_t unread_rows;  /* when the program ended */
   json_t *facts;         /* the .json file's members that need no analysis */
   json_t *explanations;  /* by status */
   GHashTable *sources;   /* a program's key to the list of its shaders */
   GArray *states;        /* struct draw_state */
};

void metric_free(void *metric);
bool metric_is_time(const struct metric *metric);

/* For a metric whose providers are known. */
enum origin metric_origin(const struct metric *metric, bool is_simulated);

/* Whether the two were defined alike, or are both no derived counters. */
bool metrics_agree(const struct metric *a, const struct metric *b);

void profile_init(struct profile *profile);
void profile_clear(struct profile *profile);

/* For --repeat: moves profile::rounds on to fresh ones with the same metrics.
 */
void profile_add_run(struct profile *profile);

/* Takes the reference. Returns the state's index. */
int profile_add_state(struct profile *profile, json_t *state);

/* Prints a warning, and keeps it among the facts for whoever gets only a file.
 */
void profile_warn(struct profile *profile, const char *format, ...)
   G_GNUC_PRINTF(2, 3);

/* A text among the facts, or "". */
const char *profile_text(const struct profile *profile, const char *member);

static inline struct metric *
metric_at(const GPtrArray *metrics, unsigned column)
{
   return g_ptr_array_index(metrics, column);
}

static inline const struct round *
profile_first_round(const struct profile *profile)
{
   const GPtrArray *rounds = profile->runs->pdata[0];
   return rounds->pdata[0];
}

/* A row's values are those of the columns, and then those of the inputs. */
static inline unsigned
profile_value_count(const struct profile *profile)
{
   return profile->metrics->len + profile->inputs->len;
}

static inline struct metric *
profile_value_metric(const struct profile *profile, unsigned index)
{
   const unsigned column_count = profile->metrics->len;
   return index < column_count
             ? metric_at(profile->metrics, index)
             : metric_at(profile->inputs, index - column_count);
}

/* NO_COLUMN if it is not there. */
int metrics_find(const GPtrArray *metrics, const char *symbol);

extern const char *const level_names[SPOOL_DRAW + 1];
extern const char *const origin_names[ORIGIN_COUNT];
extern const char *const provider_names[SPOOL_PROVIDER_COUNT];

/* The index of a name among so many, or -1. The name may be NULL. */
int name_index(const char *const *names, unsigned count, const char *name);
