/* SPDX-License-Identifier: MIT */

/* A side is the baseline or the candidate of one scene. It keeps what the gate
 * needs from that side's profiles.
 */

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
   bool is_paced;    /* some run mostly waited for vsync or a frame limiter */
   bool has_runs_for_parts; /* side_add_parts() was called */

   /* These describe the side's first profile. */
   GPtrArray *command;
   const char *device;
   const char *queue_api_name; /* NULL without queues */
   bool is_simulated;
   enum spool_level level;
   struct metric cost; /* by which shader programs and passes are ranked */

   GPtrArray *problems; /* from the profiles' own lists of problems */
   GPtrArray *doubts;   /* sentences: why its runs cannot pass a gate */
   GPtrArray *unlike; /* sentences: how a later profile was made differently */
};

void side_init(struct side *side);
void side_clear(struct side *side);

/* Adds the profile's runs and parts. `source` names the profile in messages. */
void side_add(struct side *side, const struct analysis *analysis,
              const char *source);

/* Adds only the profile's shader programs, passes, kernels and functions. Its
 * runs are not judged.
 */
void side_add_parts(struct side *side, const struct analysis *analysis);

/* Returns the side's command for `compare`, or its files for `diff`. */
const char *side_name(const struct side *side);

/* Adds a sentence to a list, unless the list has it already. */
void sentence_add(GPtrArray *sentences, const char *format, ...)
   G_GNUC_PRINTF(2, 3);

static inline const struct run *
side_run(const struct side *side, unsigned index)
{
   return side->runs->pdata[index];
}
