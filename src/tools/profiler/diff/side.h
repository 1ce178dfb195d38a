/* SPDX-License-Identifier: MIT */

/* One side of a comparison: what is kept from the profiles of one workload,
 * either before the change (the baseline) or after it (the candidate). */

#pragma once

#include "figures.h"
#include "parts.h"

struct side {
   GPtrArray *pool;
   /* The shell command or trace given to `compare`, or NULL for `diff`. */
   const char *name;
   /* The names by which messages refer to the origin of these runs: the
    * profiles' paths for `diff`, and "the baseline" or "the candidate" for
    * `compare`. */
   GPtrArray *sources;
   GPtrArray *runs;
   struct parts parts[PART_KIND_COUNT];
   /* Some profile holds several consecutive runs, made with --repeat. The user
    * is then warned that a drift of the machine's speed looks like a change. */
   bool has_repeats;
   /* Some runs of --repeat could not be narrowed to the range of --frames, and
    * are not in `runs`. The user is then told so. */
   bool has_runs_left_out;
   /* Some run mostly waited for vsync or a frame limiter. If that is so both
    * before and after the change, the user is warned that the frame times hide
    * added work. */
   bool is_paced;
   /* The costs of shader programs and functions in `parts` come from extra runs
    * that measured each draw, and not from the runs in `runs`. The user is then
    * warned that these costs include the overhead of measuring each draw. */
   bool has_runs_for_parts;

   /* The members from here to `cost` describe the first profile that was given
    * to side_add(). */
   GPtrArray *command;
   const char *device;
   /* The name of the API whose command queues were profiled, or NULL if the
    * program used no API with such queues. */
   const char *queue_api_name;
   bool is_simulated;
   enum spool_level level;
   /* The metric by which shader programs and render passes are ranked. */
   struct metric cost;

   /* The messages that the profiles record about what went wrong in
    * measuring. */
   GPtrArray *problems;
   /* Sentences that say what is wrong with these runs, such as a crash. Any of
    * them keeps the comparison from passing. */
   GPtrArray *doubts;
   /* Sentences that name the profiles whose device or --per differs from the
    * first profile's. */
   GPtrArray *unlike;
};

void side_init(struct side *side);
void side_clear(struct side *side);

/* Adds the profile's runs to `side`, which collects either the runs before a
 * change or those after it. The costs of their shader programs, functions and
 * so on are added too. `source` names the profile in messages. */
void side_add(struct side *side, const struct analysis *analysis,
              const char *source);

/* Like side_add(), but adds only the costs of the profile's shader programs,
 * render passes, kernels and functions. Use it for an extra run that is made
 * only to show where a slowdown lies. Such a run does not affect whether the
 * comparison passes. */
void side_add_parts(struct side *side, const struct analysis *analysis);

/* Returns a name for messages: the command given to `compare`, or the first
 * file given to `diff` and the number of further files. */
const char *side_name(const struct side *side);

/* Adds a sentence to a list, unless the list has it already. */
void sentence_add(GPtrArray *sentences, const char *format, ...)
   G_GNUC_PRINTF(2, 3);

static inline const struct run *
side_run(const struct side *side, unsigned index)
{
   return side->runs->pdata[index];
}
