/* SPDX-License-Identifier: MIT */

/*
 * A provider (a source of metric values) that counts vertices, primitives and
 * fragments with GL's pipeline statistics queries. Only one query can be active
 * on each target. If the program uses a target, the layer gives up its own
 * query, and the measurement gets the status SPOOL_PROGRAM_QUERY.
 *
 * On a GPU, one query costs as much as ten small draws. So the measurement of a
 * single draw computes its vertices and primitives from the call's arguments
 * instead, whenever those determine them.
 */

#include "layers/gl/state/query_names.h"
#include "draw_counts.h"
#include "providers.h"
#include "sample_counts.h"

enum {
   VERTICES,
   PRIMITIVES,
   FRAGMENTS,
   /* An occlusion query (GL_SAMPLES_PASSED). Its result is not reported as a
    * separate metric. For some draws it is used as the fragment count, because
    * it is cheaper than the FRAGMENTS query.
    */
   SAMPLES,
   KIND_COUNT
};
_Static_assert(KIND_COUNT <= MAX_OWN_QUERIES, "each may be active");

static const struct {
   const char *symbol;
   GLenum target;
} kinds[] = {
   [VERTICES] = {"vertices", GL_VERTICES_SUBMITTED},
   [PRIMITIVES] = {"primitives", GL_PRIMITIVES_SUBMITTED},
   [FRAGMENTS] = {"fragments", GL_FRAGMENT_SHADER_INVOCATIONS},
   [SAMPLES] = {NULL, GL_SAMPLES_PASSED},
};

struct readings {
   struct query queries[KIND_COUNT];
   bool uses_arguments;
   struct draw_counts counts;
};

struct statistics {
   struct provider base;
   struct context *context;
   int metrics[SAMPLES];
};

static struct query *
queries_of(const struct provider *provider, struct sample *sample)
{
   return ((struct readings *)provider_data(provider, sample))->queries;
}

static bool
program_has_query(const struct statistics *statistics, unsigned kind)
{
   GLint name = 0;
   if (statistics->context->query_target_count &&
       query_names_program_uses(statistics->context, kinds[kind].target))
      statistics->context->gl.GetQueryiv(kinds[kind].target, GL_CURRENT_QUERY,
                                         &name);
   return name;
}

static bool
can_use_arguments(const struct statistics *statistics,
                  const struct sample *sample)
{
   struct context *context = statistics->context;
   const struct work *work = &context->current.work;
   return sample->row.level == SPOOL_DRAW && !context->gl.is_software &&
          (statistics->metrics[VERTICES] >= 0 ||
           statistics->metrics[PRIMITIVES] >= 0) &&
          work->mode != GL_PATCHES && draw_counts_are_known(context, work);
}

static void
begin(struct provider *provider, struct sample *sample)
{
   struct statistics *statistics = (struct statistics *)provider;
   struct context *context = statistics->context;
   struct readings *readings = provider_data(provider, sample);
   readings->counts = (struct draw_counts){0};
   readings->uses_arguments = can_use_arguments(statistics, sample);
   if (readings->uses_arguments)
      draw_counts_prepare(context);

   const int *metrics = statistics->metrics;
   const enum fragment_source source =
      metrics[FRAGMENTS] >= 0 ? sample_counts_choose(context, sample)
                              : FRAGMENTS_FROM_STATISTIC;
   const bool needs[KIND_COUNT] = {
      [VERTICES] = metrics[VERTICES] >= 0 && !readings->uses_arguments,
      [PRIMITIVES] = metrics[PRIMITIVES] >= 0 && !readings->uses_arguments,
      [FRAGMENTS] = metrics[FRAGMENTS] >= 0 && source != FRAGMENTS_FROM_SAMPLES,
      [SAMPLES] = source != FRAGMENTS_FROM_STATISTIC,
   };

   for (unsigned i = 0; i < KIND_COUNT; i++) {
      struct query *query = &readings->queries[i];
      query->is_issued = false;
      query->was_taken = needs[i] && program_has_query(statistics, i);
      if (needs[i] && !query->was_taken) {
         context->gl.BeginQuery(kinds[i].target, query_issue(context, query));
         query->active_target = kinds[i].target;
         context->active_queries[i] = query;
      }
   }
}

static void
after_work(struct provider *provider, struct sample *sample,
           const struct work *work)
{
   struct readings *readings = provider_data(provider, sample);
   if (readings->uses_arguments)
      draw_counts_add(((struct statistics *)provider)->context, work, sample,
                      &readings->counts);
}

static void
end(struct provider *provider, struct sample *sample)
{
   const struct statistics *statistics = (struct statistics *)provider;
   struct query *queries = queries_of(provider, sample);

   for (unsigned i = 0; i < KIND_COUNT; i++) {
      if (queries[i].active_target)
         statistics->context->gl.EndQuery(queries[i].active_target);
      queries[i].active_target = GL_NONE;
   }
}

/* Returns whether the results of this measurement's pipeline statistics queries
 * are available. The queries end together, so it is enough to poll the last
 * one. If the measurement covers a single draw that also has timestamp queries
 * (times_rows), this returns true without polling. That is safe because no
 * result is read until timer.c finds the draw's end timestamp available, which
 * comes after these queries and is cheaper to poll.
 */
static bool
is_ready(struct provider *provider, struct sample *sample)
{
   const struct statistics *statistics = (struct statistics *)provider;
   const struct query *queries = queries_of(provider, sample);

   if (sample->row.level == SPOOL_DRAW && statistics->context->times_rows)
      return true;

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
   const struct readings *readings = provider_data(provider, sample);
   const struct query *queries = readings->queries;
   if (readings->uses_arguments) {
      provider_set(values, statistics->metrics[VERTICES],
                   readings->counts.vertices);
      provider_set(values, statistics->metrics[PRIMITIVES],
                   readings->counts.primitives);
   }

   /* The occlusion query (SAMPLES) and the statistics query (FRAGMENTS) both
    * store their result as the fragment count. Read in reverse order, so that
    * the statistics query's result is the one kept if both were issued.
    */
   uint64_t results[KIND_COUNT] = {0};
   for (unsigned i = KIND_COUNT; i-- > 0;) {
      if (queries[i].is_issued) {
         results[i] = query_result(&statistics->context->gl, &queries[i]);
         values[statistics->metrics[i == SAMPLES ? FRAGMENTS : i]] =
            (double)results[i];
      }
      if (queries[i].was_taken)
         sample_flag(sample, SPOOL_PROGRAM_QUERY);
   }
   if (queries[FRAGMENTS].is_issued && queries[SAMPLES].is_issued)
      sample_counts_compare(statistics->context, sample, results[FRAGMENTS],
                            results[SAMPLES]);
}

void
provider_statistics_add(struct context *context)
{
   static const struct provider_ops ops = {
      .sample_B = sizeof(struct readings),
      .begin = begin,
      .end = end,
      .after_work = after_work,
      .is_ready = is_ready,
      .read = read_values,
   };

   /* has_timer is required because glGetQueryObjectui64v() comes with the timer
    * query extension.
    */
   struct statistics *statistics =
      context->gl.has_statistics && context->gl.has_timer
         ? calloc(1, sizeof(*statistics))
         : NULL;
   if (!statistics)
      return;

   statistics->context = context;
   for (unsigned i = 0; i < SAMPLES; i++)
      statistics->metrics[i] = row_queue_claim(
         &context->rows, SPOOL_PROVIDER_STATISTICS, kinds[i].symbol);
   row_queue_add_provider(&context->rows, SPOOL_PROVIDER_STATISTICS,
                          &statistics->base, &ops);
}
