/* SPDX-License-Identifier: MIT */

#include "experiments.h"

/* --explain may examine the same draw in many frames, and each measurement of
 * that draw is checked against all those results to find one of a similar size.
 * To bound that work, once a draw has this many results, a further one is kept
 * only if its time or counts differ from those of the others. */
#define MANY_EXPERIMENTS 16

static struct draw_size
size_of(const struct row *row)
{
   const double vertices = row_value(row, KNOWN_VERTICES);
   return (struct draw_size){
      row_value(row, KNOWN_GPU_TIME),
      isnan(vertices) && row->named_vertices > 0 ? (double)row->named_vertices
                                                 : vertices,
      row_value(row, KNOWN_FRAGMENTS),
   };
}

static struct tried_draw *
find_nearest(const struct profile *profile, const struct total *draw,
             const struct draw_size *size)
{
   struct tried_draw *nearest = NULL;
   FOR_EACH(struct tried_draw, tried, draw->tried) {
      if (draw_sizes_are_near(&tried->size, size, profile->first.is_software) &&
          (!nearest || fabs(tried->size.time_ns - size->time_ns) <
                          fabs(nearest->size.time_ns - size->time_ns)))
         nearest = tried;
   }
   return nearest;
}

struct tried_draw *
experiments_find(const struct profile *profile, const struct total *draw,
                 const struct row *row)
{
   if (!draw || !draw->tried)
      return NULL;

   /* Without a GPU time or a count of fragments, nothing shows that this draw
    * did the same work as a draw that --explain repeated to find its
    * bottleneck, so none of those results is used. */
   const struct draw_size size = size_of(row);
   return isnan(size.time_ns) && isnan(size.fragments)
             ? NULL
             : find_nearest(profile, draw, &size);
}

void
experiments_add(const struct profile *profile, struct total *draw,
                const struct row *row)
{
   struct tried_draw tried = {*row->experiment, size_of(row)};
   struct experiment *parts = &tried.experiment;

   /* The code below divides the draw's time among geometry, sampling and
    * fragment shading. That is not needed for a profile read from a file, which
    * already has those shares and each draw's bottleneck. It is not possible if
    * --explain skipped the draw, and so measured no times. */
   if (profile->saved_totals[TOTAL_DRAW] || !(parts->whole_ns > 0) ||
       isnan(parts->without_pixels_ns)) {
      draw->experiment = *parts;
      return;
   }

   tried.size.time_ns = parts->whole_ns;
   parts->geometry = CLAMP(parts->without_pixels_ns / parts->whole_ns, 0, 1);
   parts->sampler = fmin(fmax(1 - parts->tiny_textures_ns / parts->whole_ns, 0),
                         1 - parts->geometry);
   parts->fragment = 1 - parts->geometry - parts->sampler;

   if (!draw->tried)
      draw->tried = list_new(profile->pool, g_free);
   if (draw->tried->len < MANY_EXPERIMENTS ||
       !find_nearest(profile, draw, &tried.size))
      list_add(draw->tried, tried);
}

void
experiments_finish(struct total *draw)
{
   if (!draw->tried)
      return;

   const struct tried_draw *best = draw->tried->pdata[0];
   FOR_EACH(const struct tried_draw, tried, draw->tried)
      best = tried->cost > best->cost ? tried : best;
   draw->experiment = best->experiment;
   draw->experiment.speaks_for = best->cost / draw->total;
}
