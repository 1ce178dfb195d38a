/* SPDX-License-Identifier: MIT */

#include "bottleneck.h"

#include "experiments.h"

#define SAMPLER_BUSY_PERCENT       80
#define SAMPLER_BOTTLENECK_PERCENT 15

/* A draw is sampler-bound if repeating it with tiny textures, as --explain
 * does, saves more than this share of the time that it spends on pixels. The
 * share is low because look-ups in tiny textures still take time. */
#define SAMPLER_BOUND_SHARE (1.0 / 3)

/* The vertex or fragment stage is the bottleneck if it has more than this many
 * times the cycles of the other of the two. */
#define CLEAR_LEAD 1.5

/* A draw with fewer than FEW_FRAGMENTS_A_VERTEX fragments per vertex is taken
 * to be limited by its vertices. A draw with at least MANY_FRAGMENTS_A_VERTEX
 * is taken to be limited by its pixels. In between, the counts do not show
 * which of the two is the limit. */
#define FEW_FRAGMENTS_A_VERTEX  1
#define MANY_FRAGMENTS_A_VERTEX 500

/* A draw with at most this many vertices is taken not to be limited by them,
 * whatever its vertex shader does. */
#define FEW_VERTICES 64

/* A software renderer shades vertices inside the draw call, and pixels later.
 * So vertices limit a draw if more than the share MOSTLY_IN_CALL of its time
 * passed inside the call, and pixels do if less than HARDLY_IN_CALL did. */
#define MOSTLY_IN_CALL 0.7
#define HARDLY_IN_CALL 0.3

/* A software renderer shades pixels on its own threads, after the draw call has
 * returned. If a draw has at most this many fragments, a long time after the
 * call is not taken as a sign that its pixels are the bottleneck. The
 * renderer's threads may just have waited for a CPU core. */
#define FEW_FRAGMENTS 4096

/* No cache holds a texture of this size, so a shader that reads one may be
 * sampler-bound with even a single look-up. */
#define LARGE_TEXTURE_TEXELS (2048 * 2048)

static enum bottleneck
by_experiment(const struct experiment *experiment)
{
   if (experiment->geometry > experiment->sampler + experiment->fragment)
      return BOTTLENECK_VERTEX;
   return experiment->sampler > SAMPLER_BOUND_SHARE * (1 - experiment->geometry)
             ? BOTTLENECK_SAMPLER
             : BOTTLENECK_FRAGMENT;
}

static enum bottleneck
by_counters(const struct profile *profile, const struct row *row)
{
   const double rate_gb_s =
      (row_value(row, KNOWN_READ_BYTES) + row_value(row, KNOWN_WRITE_BYTES)) /
      row_value(row, KNOWN_GPU_TIME);
   if (profile->memory_limit.gb_s > 0 &&
       rate_gb_s >= MEMORY_BOUND_SHARE * profile->memory_limit.gb_s)
      return BOTTLENECK_MEMORY;

   if (row_value(row, KNOWN_SAMPLERS_BUSY) >= SAMPLER_BUSY_PERCENT ||
       row_value(row, KNOWN_SAMPLER_BOTTLENECK) >= SAMPLER_BOTTLENECK_PERCENT)
      return BOTTLENECK_SAMPLER;

   const double vertex = row_value(row, KNOWN_VERTEX_CYCLES);
   const double fragment = row_value(row, KNOWN_FRAGMENT_CYCLES);
   if (vertex > CLEAR_LEAD * fragment)
      return BOTTLENECK_VERTEX;
   return fragment > CLEAR_LEAD * vertex ? BOTTLENECK_FRAGMENT
                                         : BOTTLENECK_UNKNOWN;
}

/* Estimates the bottleneck from the numbers of vertices and fragments. Those
 * cannot distinguish fragment shading from texture sampling, so it returns
 * BOTTLENECK_PIXEL for both. `makes_vertices` says that the work may use
 * tessellation or a geometry shader. */
static enum bottleneck
by_counts(const struct profile *profile, const struct row *row,
          bool makes_vertices)
{
   const double counted = row_value(row, KNOWN_VERTICES);
   const double given = isnan(counted) ? (double)row->named_vertices : counted;
   const double fragments = row_value(row, KNOWN_FRAGMENTS);
   if (!(given > 0))
      return BOTTLENECK_UNKNOWN;
   if (fragments == 0)
      return BOTTLENECK_VERTEX;

   /* No counter includes the vertices that tessellation or a geometry shader
    * creates, so with such shaders the true number of vertices is unknown.
    */
   const double vertices = makes_vertices ? NAN : given;
   const bool has_few_vertices = vertices <= FEW_VERTICES;

   /* If the measurement covers several draws, their counts do not show the
    * bottleneck, because a cheap draw may have all the fragments or
    * vertices. */
   if (row->draw_count > 1 && !has_few_vertices)
      return BOTTLENECK_UNKNOWN;

   if (profile->first.is_software && row->level == SPOOL_DRAW && row->cpu_ns &&
       !row->api->submits_whole_work) {
      const double in_call =
         (row->cpu_ns - row->compile_ns) / row_value(row, KNOWN_GPU_TIME);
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

static struct code_traits
traits_of(const struct totals *totals, const struct row *row)
{
   const struct total *program = total_of(totals, row, TOTAL_PROGRAM);
   if (row->level != SPOOL_DRAW)
      return totals->any_traits;

   /* A draw without a shader program uses fixed-function texturing, which looks
    * up one texel in each texture. */
   return program ? program->traits
                  : (struct code_traits){.sampling = SAMPLES_SOME};
}

static bool
may_be_sampler_bound(const struct profile *profile, const struct row *row,
                     enum sampling sampling)
{
   const struct draw_state *state = list_at(profile->states, row->state);
   if (!state || sampling != SAMPLES_SOME)
      return sampling == SAMPLES_MUCH && (!state || state->textures->len);

   FOR_EACH(const struct texture, texture, state->textures) {
      if (texture->width > 0 && (double)texture->width *
                                      (double)texture->height *
                                      (double)MAX(texture->depth, 1) >=
                                   LARGE_TEXTURE_TEXELS)
         return true;
   }
   return false;
}

enum bottleneck
bottleneck_of(const struct totals *totals, const struct row *row)
{
   const struct total *draw = total_of(totals, row, TOTAL_DRAW);
   const enum work_kind kind = row->api->kind_of(row->call);
   if (kind == WORK_DISPATCH)
      return BOTTLENECK_COMPUTE;

   /* --explain finds a draw's bottleneck by repeating it with parts of its work
    * removed. Its result overrides the counters, unless they show that memory
    * bandwidth is the limit. --explain cannot detect that case: it would blame
    * the shader stage that causes the memory traffic. */
   enum bottleneck found = by_counters(totals->profile, row);
   const struct tried_draw *tried =
      experiments_find(totals->profile, draw, row);
   if (tried && found != BOTTLENECK_MEMORY)
      return by_experiment(&tried->experiment);

   /* Without sampler counters, a busy fragment stage may really be waiting for
    * textures, so the result is BOTTLENECK_PIXEL, which covers both. The
    * sampler counters are missing on Intel's Gen12 GPUs, which cannot measure
    * them together with the cycles of the shader stages. */
   if (found == BOTTLENECK_FRAGMENT && kind != WORK_PIXELS &&
       isnan(row_value(row, KNOWN_SAMPLERS_BUSY)) &&
       may_be_sampler_bound(totals->profile, row,
                            traits_of(totals, row).sampling))
      return BOTTLENECK_PIXEL;
   if (found != BOTTLENECK_UNKNOWN)
      return found;

   if (kind == WORK_PIXELS)
      return BOTTLENECK_FRAGMENT;

   const struct code_traits traits = traits_of(totals, row);
   found = by_counts(totals->profile, row, traits.makes_vertices);
   return found == BOTTLENECK_PIXEL &&
                !may_be_sampler_bound(totals->profile, row, traits.sampling)
             ? BOTTLENECK_FRAGMENT
             : found;
}
