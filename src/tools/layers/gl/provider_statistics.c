/* SPDX-License-Identifier: MIT */

/* Core GL's pipeline statistics. Each has room for one query only: when the
 * program wants it, we give way and flag the row.
 */

#include "providers.h"
#include "query_names.h"

static const struct {
   const char *symbol;
   GLenum target;
} kinds[] = {
   {"vertices", GL_VERTICES_SUBMITTED},
   {"primitives", GL_PRIMITIVES_SUBMITTED},
   {"fragments", GL_FRAGMENT_SHADER_INVOCATIONS},
};

#define KIND_COUNT (sizeof(kinds) / sizeof(kinds[0]))

struct statistics {
   struct provider base;
   struct context *context;
   int metrics[KIND_COUNT];
   bool program_uses[KIND_COUNT];
};

static bool
program_has_query(const struct statistics *statistics, unsigned kind)
{
   GLint name = 0;
   if (statistics->program_uses[kind])
      statistics->context->gl.GetQueryiv(kinds[kind].target, GL_CURRENT_QUERY,
                                         &name);
   return name;
}

static void
begin(struct provider *provider, struct sample *sample)
{
   struct statistics *statistics = (struct statistics *)provider;
   struct context *context = statistics->context;
   struct query *queries = provider_data(provider, sample);

   for (unsigned i = 0; i < KIND_COUNT; i++) {
      queries[i].is_issued = false;
      queries[i].was_taken =
         statistics->metrics[i] >= 0 && program_has_query(statistics, i);
      if (statistics->metrics[i] >= 0 && !queries[i].was_taken) {
         context->gl.BeginQuery(kinds[i].target,
                                query_issue(context, &queries[i]));
         queries[i].active_target = kinds[i].target;
      }
   }
}

static void
end(struct provider *provider, struct sample *sample)
{
   const struct statistics *statistics = (struct statistics *)provider;
   struct query *queries = provider_data(provider, sample);

   for (unsigned i = 0; i < KIND_COUNT; i++) {
      if (queries[i].active_target)
         statistics->context->gl.EndQuery(queries[i].active_target);
      queries[i].active_target = GL_NONE;
   }
}

/* They end together, so the last one speaks for all. */
static bool
is_ready(struct provider *provider, struct sample *sample)
{
   const struct statistics *statistics = (struct statistics *)provider;
   const struct query *queries = provider_data(provider, sample);

   for (unsigned i = KIND_COUNT; i-- > 0;) {
      if (queries[i].is_issued)
         return query_is_ready(&statistics->context->gl, &queries[i]);
   }
   return true;
}

static void
read_values(struct provider *provider, struct sample *sample, double *values)
{
   const struct statistics *statistics = (struct statistics *)provider;
   const struct query *queries = provider_data(provider, sample);

   for (unsigned i = 0; i < KIND_COUNT; i++) {
      if (queries[i].is_issued)
         values[statistics->metrics[i]] =
            (double)query_result(&statistics->context->gl, &queries[i]);
      if (queries[i].was_taken)
         sample_flag(sample, SPOOL_PROGRAM_QUERY);
   }
}

void
provider_statistics_add(struct context *context)
{
   static const struct provider_ops ops = {
      .sample_B = KIND_COUNT * sizeof(struct query),
      .begin = begin,
      .end = end,
      .is_ready = is_ready,
      .read = read_values,
   };

   /* The timer's extension brings the 64-bit read. */
   struct statistics *statistics =
      context->gl.has_statistics && context->gl.has_timer
         ? calloc(1, sizeof(*statistics))
         : NULL;
   if (!statistics)
      return;

   statistics->context = context;
   for (unsigned i = 0; i < KIND_COUNT; i++)
      statistics->metrics[i] = row_queue_claim(
         &context->rows, SPOOL_PROVIDER_STATISTICS, kinds[i].symbol);
   if (row_queue_add_provider(&context->rows, SPOOL_PROVIDER_STATISTICS,
                              &statistics->base, &ops))
      context->statistics = statistics;
}

void
provider_statistics_yield(struct context *context, GLenum target)
{
   struct statistics *statistics = context->statistics;
   for (unsigned i = 0; statistics && i < KIND_COUNT; i++) {
      if (kinds[i].target != target)
         continue;

      statistics->program_uses[i] = true;
      if (context->rows.open) {
         struct query *queries =
            provider_data(&statistics->base, context->rows.open);
         query_cancel(context, &queries[i]);
      }
   }
}
