/* SPDX-License-Identifier: MIT */

/*
 * One use of `run` or `replay`: what was asked for, and where the layer left
 * the rows. Rows stay on disk, and whoever needs them reads them again.
 *
 * A "round" is one execution of the program or trace. Users know it as a replay
 * pass; here "pass" is kept for the work on one framebuffer.
 */

#pragma once

#include <glib.h>

#include "../capture/spool.h"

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

struct round {
   GPtrArray *metrics; /* struct metric, owned by the profile */
   int vertices_slot;  /* by which rounds are compared, or NO_COLUMN */
   char *folder;
   struct spool_session *session; /* NULL until it starts */
   size_t session_B;
   unsigned context_count; /* when it ended: a daemon may go on */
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

struct round *round_new(void);
void round_free(void *round);

/* Makes a fresh spool for the round. False after an error message. */
bool round_prepare(struct round *round, const struct spool_options *options);
void round_discard_spool(struct round *round);

const char *level_name(enum spool_level level);
const char *provider_name(enum spool_provider provider);
