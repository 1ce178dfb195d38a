/* SPDX-License-Identifier: MIT */

/*
 * One use of `run` or `replay`: what was asked for, and where the layer left
 * the rows. Rows stay on disk, and whoever needs them reads them again.
 */

#pragma once

#include <glib.h>

#include "round.h"

#define NO_COLUMN (-1)

struct metric {
   char *symbol; /* the column's name */
   char *name;
   char *unit;
   char *description;
   bool is_additive;
   bool needs_set;
   bool is_expected; /* the user is told if no provider has it */

   bool is_known_gap; /* the user was told that some contexts lack it */

   unsigned round;
   unsigned slot;      /* among that round's metrics */
   int weight_column;  /* by which a mean of a non-additive one is weighted */
   uint32_t providers; /* bits, over all contexts */
};

struct profile {
   struct spool_options options;
   char **command;
   bool uses_our_driver;

   GPtrArray *metrics;          /* struct metric: the columns */
   GPtrArray *rounds;           /* struct round */
   struct metric *check_metric; /* vertices, if it is no column */
};

void metric_free(void *metric);
void profile_init(struct profile *profile);
void profile_clear(struct profile *profile);

static inline struct metric *
metric_at(const GPtrArray *metrics, unsigned column)
{
   return g_ptr_array_index(metrics, column);
}

/* NO_COLUMN if it is not there. */
int metrics_find(const GPtrArray *metrics, const char *symbol);

const char *level_name(enum spool_level level);
const char *provider_name(enum spool_provider provider);
