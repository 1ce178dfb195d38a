/* SPDX-License-Identifier: MIT */

#include "bottleneck.h"

#include <string.h>

#define SAMPLER_BUSY_PERCENT       80
#define SAMPLER_BOTTLENECK_PERCENT 15

/* Of the pixels' time. Tiny textures still cost the look-ups themselves, so the
 * experiment finds only a part of the sampler's share.
 */
#define SAMPLER_BOUND_SHARE (1.0 / 3)

/* One stage must have this many times the other's cycles. */
#define CLEAR_LEAD 1.5

/* Between these numbers of fragments for each vertex, either shader may be the
 * costlier one, and counts do not tell.
 */
#define FEW_FRAGMENTS_A_VERTEX  1
#define MANY_FRAGMENTS_A_VERTEX 500

/* So few vertices take no time, whatever their shader. */
#define FEW_VERTICES 64

/* A software renderer shades vertices within the call, and pixels after it. */
#define MOSTLY_IN_CALL 0.7
#define HARDLY_IN_CALL 0.3

/* After so few fragments, the time may be its threads' wait for a core. */
#define FEW_FRAGMENTS 4096

/* No cache holds such a texture, so even one look-up may take the time. */
#define LARGE_TEXTURE_TEXELS (2048 * 2048)

struct experiment_shares
experiment_shares(const struct experiment *experiment)
{
   const double geometry =
      CLAMP(experiment->without_pixels_ns / experiment->whole_ns, 0, 1);
   const double sampler =
      fmin(fmax(1 - experiment->tiny_textures_ns / experiment->whole_ns, 0),
           1 - geometry);
   return (struct experiment_shares){geometry, sampler, 1 - geometry - sampler};
}

static enum bottleneck
by_experiment(const struct experiment *experiment)
{
   const struct experiment_shares shares = experiment_shares(experiment);
   if (shares.geometry > shares.sampler + shares.fragment)
      return BOTTLENECK_VERTEX;

   return shares.sampler > SAMPLER_BOUND_SHARE * (1 - shares.geometry)
             ? BOTTLENECK_SAMPLER
             : BOTTLENECK_FRAGMENT;
}

static enum bottleneck
by_counters(const struct profile *profile, const struct columns *columns,
            const struct row *row)
{
   const double rate_gb_s = (row_value(row, columns->memory_read_bytes) +
                             row_value(row, columns->memory_write_bytes)) /
                            row_value(row, columns->gpu_time);
   if (profile->memory_limit_gb_s > 0 &&
       rate_gb_s >= MEMORY_BOUND_SHARE * profile->memory_limit_gb_s)
      return BOTTLENECK_MEMORY;

   if (row_value(row, columns->samplers_busy) >= SAMPLER_BUSY_PERCENT ||
       row_value(row, columns->sampler_bottleneck) >=
          SAMPLER_BOTTLENECK_PERCENT)
      return BOTTLENECK_SAMPLER;

   const double vertex = row_value(row, columns->vertex_cycles);
   const double fragment = row_value(row, columns->fragment_cycles);
   if (vertex > CLEAR_LEAD * fragment)
      return BOTTLENECK_VERTEX;
   return fragment > CLEAR_LEAD * vertex ? BOTTLENECK_FRAGMENT
                                         : BOTTLENECK_UNKNOWN;
}

/* Gives BOTTLENECK_PIXEL for anything after the vertices. */
static enum bottleneck
by_counts(const struct profile *profile, const struct columns *columns,
          const struct row *row, bool makes_vertices)
{
   const double counted = row_value(row, columns->vertices);
   const double given = isnan(counted) ? row->named_vertices : counted;
   const double fragments = row_value(row, columns->fragments);
   if (!(given > 0))
      return BOTTLENECK_UNKNOWN;
   if (fragments == 0)
      return BOTTLENECK_VERTEX;

   /* No counter has the vertices that shaders make. */
   const double vertices = makes_vertices ? NAN : given;
   const bool has_few_vertices = vertices <= FEW_VERTICES;

   /* In a sum of draws, a cheap one may have all the fragments or vertices. */
   if (row->draw_count > 1 && !has_few_vertices)
      return BOTTLENECK_UNKNOWN;

   if (profile->is_software && row->level == SPOOL_DRAW && row->cpu_ns) {
      const double in_call = (double)(row->cpu_ns - row->compile_ns) /
                             row_value(row, columns->gpu_time);
      if (in_call < HARDLY_IN_CALL && !(fragments <= FEW_FRAGMENTS))
         return BOTTLENECK_PIXEL;
      if (in_call > MOSTLY_IN_CALL && !has_few_vertices &&
          !(fragments >= MANY_FRAGMENTS_A_VERTEX * vertices))
         return BOTTLENECK_VERTEX;
   }
   if (fragments < FEW_FRAGMENTS_A_VERTEX * given)
      return BOTTLENECK_VERTEX;
   return fragments >= MANY_FRAGMENTS_A_VERTEX * vertices ||
                (isnan(fragments) && has_few_vertices)
             ? BOTTLENECK_PIXEL
             : BOTTLENECK_UNKNOWN;
}

static struct shader_traits
traits_of(const struct costs *costs, const struct row *row)
{
   const struct cost_item *program = costs_item(costs, row, TOTAL_PROGRAM);
   if (row->level != SPOOL_DRAW)
      return costs->any_traits;

   /* The fixed function looks up one texel in each texture. */
   return program ? program->traits
                  : (struct shader_traits){.sampling = SAMPLES_SOME};
}

static bool
may_be_sampler_bound(const struct profile *profile, const struct row *row,
                     enum sampling sampling)
{
   if (row->state == NO_ID)
      return sampling == SAMPLES_MUCH;

   const struct draw_state *state =
      &g_array_index(profile->states, struct draw_state, row->state);
   return sampling == SAMPLES_SOME
             ? state->most_texels >= LARGE_TEXTURE_TEXELS
             : sampling == SAMPLES_MUCH && state->texture_count;
}

static bool
only_writes_pixels(const char *call)
{
   return g_str_has_prefix(call, "glClear") ||
          g_str_has_prefix(call, "glBlit") ||
          (g_str_has_prefix(call, "glGenerate") && strstr(call, "Mipmap"));
}

enum bottleneck
bottleneck_of(const struct costs *costs, const struct columns *columns,
              const struct row *row)
{
   const struct cost_item *draw = costs_item(costs, row, TOTAL_DRAW);
   if (g_str_has_prefix(row->call, "glDispatch"))
      return BOTTLENECK_COMPUTE;

   /* No experiment tells memory from the stage that causes the traffic. */
   enum bottleneck found = by_counters(costs->profile, columns, row);
   if (draw && draw->experiment.whole_ns > 0 && found != BOTTLENECK_MEMORY)
      return by_experiment(&draw->experiment);

   /* On Gen12 the set that counts the stages does not count the samplers. */
   if (found == BOTTLENECK_FRAGMENT && !only_writes_pixels(row->call) &&
       isnan(row_value(row, columns->samplers_busy)) &&
       may_be_sampler_bound(costs->profile, row,
                            traits_of(costs, row).sampling))
      return BOTTLENECK_PIXEL;
   if (found != BOTTLENECK_UNKNOWN)
      return found;

   if (only_writes_pixels(row->call))
      return BOTTLENECK_FRAGMENT;

   const struct shader_traits traits = traits_of(costs, row);
   found = by_counts(costs->profile, columns, row, traits.makes_vertices);
   return found == BOTTLENECK_PIXEL &&
                !may_be_sampler_bound(costs->profile, row, traits.sampling)
             ? BOTTLENECK_FRAGMENT
             : found;
}
