/* SPDX-License-Identifier: MIT */

#include "sample_counts.h"

#include "layers/gl/state/draw_kinds.h"
#include "layers/gl/state/query_names.h"

#define DRAWS_PER_COMPARISON 32

/* Returns whether the program has ever begun an occlusion query on any of these
 * three targets. GL allows only one active query across all three, so a query
 * on any of them would conflict with the layer's GL_SAMPLES_PASSED query.
 */
static bool
program_uses_occlusion_queries(const struct context *context)
{
   return query_names_program_uses(context, GL_SAMPLES_PASSED) ||
          query_names_program_uses(context, GL_ANY_SAMPLES_PASSED) ||
          query_names_program_uses(context, GL_ANY_SAMPLES_PASSED_CONSERVATIVE);
}

enum fragment_source
sample_counts_choose(struct context *context, const struct sample *sample)
{
   const struct open_work *current = &context->current;
   struct sample_trust *trust = draw_kinds_sample_trust(context, sample);
   if (!context->gl.is_nvidia || !trust || !trust->is_possible ||
       !current->named_vertices || !current->program->linked.keeps_fragments ||
       program_uses_occlusion_queries(context) ||
       !known_writes_every_fragment(&context->known, &context->gl))
      return FRAGMENTS_FROM_STATISTIC;

   return trust->has_agreed && ++trust->draw_count % DRAWS_PER_COMPARISON
             ? FRAGMENTS_FROM_SAMPLES
             : FRAGMENTS_FROM_BOTH;
}

void
sample_counts_compare(struct context *context, const struct sample *sample,
                      uint64_t fragments, uint64_t samples)
{
   struct sample_trust *trust = draw_kinds_sample_trust(context, sample);
   if (!trust)
      return;
   trust->is_possible &= fragments == samples;
   trust->has_agreed |= fragments > 0;
}
