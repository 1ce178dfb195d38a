/* SPDX-License-Identifier: MIT */

/*
 * Cost by what a programmer can change: shader program, pass, debug group and
 * draw. A draw is known by what it is, since its place in the frame may vary.
 */

#pragma once

#include "profiler/profile.h"
#include "shader_text.h"

struct cost_key {
   uint64_t hash; /* a program's key; for a draw, of its target */
   uint32_t context;
   uint32_t name; /* a GL name; for a draw, the magnitude of its vertex count */
   int program_id;
   int group_id;
   const char *text; /* a pass's label, a group's path or a draw's call */
};

struct cost_item {
   struct cost_key key;
   int id;
   bool is_rest; /* it stands for all that found no room in the table */

   uint64_t count; /* of rows */
   uint64_t frame_count;
   uint64_t last_frame;
   double total;
   double vertices;
   double fragments;
   double bottleneck_ns[BOTTLENECK_COUNT];

   /* Its costliest row, without values. The item owns the texts. */
   struct row worst;

   /* The shortest times of a draw's experiments. whole_ns is 0 without any. */
   struct experiment experiment;

   struct shader_traits traits; /* a program's */
};

struct costs {
   const struct profile *profile;
   GPtrArray *items[TOTAL_KIND_COUNT];  /* struct cost_item, by id */
   GPtrArray *ranked[TOTAL_KIND_COUNT]; /* those with rows, costliest first */
   GHashTable *by_key[TOTAL_KIND_COUNT];
   GStringChunk *texts;
   double total;

   /* The most of any program, for rows that do not tell theirs. */
   struct shader_traits any_traits;
};

void costs_init(struct costs *costs, const struct profile *profile);
void costs_clear(struct costs *costs);

/* Sets row::ids of a measured row. */
void costs_identify(struct costs *costs, struct row *row);

/* NULL if the row belongs to none. */
struct cost_item *costs_item(const struct costs *costs, const struct row *row,
                             enum total_kind kind);

/* These take a row that has its ids. */
void costs_add(struct costs *costs, const struct row *row, double vertices,
               double fragments);
void costs_add_experiment(struct costs *costs, const struct row *row);

/* Fills costs::ranked. */
void costs_rank(struct costs *costs);

/* Its debug group and label, or its label alone. The caller frees it. */
char *cost_item_name(const struct cost_item *item, enum total_kind kind);
