/* SPDX-License-Identifier: MIT */

/* The baseline or the candidate of one scene: what is kept of its profiles. */

#pragma once

#include "figures.h"
#include "parts.h"

struct side {
   GPtrArray *pool;
   const char *name;   /* for `compare` its command; else NULL */
   GPtrArray *sources; /* its files' paths, or its role in `compare` */
   GPtrArray *runs;
   struct parts parts[PART_KIND_COUNT];
   bool has_repeats; /* some runs followed each other, with --repeat */

   /* Of its first profile. */
   GPtrArray *command;
   const char *device;
   const char *queue_api_name; /* NULL without queues */
   bool is_simulated;
   enum spool_level level;
   struct metric cost; /* by which shader programs and passes are ranked */

   GPtrArray *problems; /* as the profiles name them */
   GPtrArray *doubts;   /* sentences: why its runs cannot pass a gate */
   GPtrArray *unlike; /* sentences: how a later profile was made differently */
};

void side_init(struct side *side);
void side_clear(struct side *side);

/* `source` names the profile in messages. */
void side_add(struct side *side, const struct analysis *analysis,
              const char *source);

/* Its command for `compare`, and for `diff` its files. */
const char *side_name(const struct side *side);

/* Adds a sentence to a list, unless the list has it already. */
void sentence_add(GPtrArray *sentences, const char *format, ...)
   G_GNUC_PRINTF(2, 3);

static inline const struct run *
side_run(const struct side *side, unsigned index)
{
   return side->runs->pdata[index];
}
