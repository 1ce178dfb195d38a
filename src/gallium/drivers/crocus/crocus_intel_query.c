/* SPDX-License-Identifier: MIT */

/* GL_INTEL_performance_query's hooks. A query is a monitor of one group. */

#include "main/mtypes.h"

#include "crocus_intel_list.h"
#include "crocus_perf_context.h"

struct crocus_intel_query {
   struct gl_perf_query_object base; /* the front end's */
   struct crocus_intel_query_type *type;
   struct oa_monitor *monitor;
   bool active;
};

static struct crocus_perf_context *
perf_of(struct pipe_context *ctx)
{
   return ((struct crocus_context *)ctx)->perf;
}

static struct crocus_intel_query *
query_of(struct pipe_query *q)
{
   return (struct crocus_intel_query *)q;
}

static unsigned
count_queries(struct pipe_context *ctx)
{
   struct crocus_perf_context *perf =
      crocus_perf_context((struct crocus_context *)ctx);

   if (perf && !perf->intel_queries)
      perf->intel_queries = crocus_intel_queries_create(perf->unit);
   return perf && perf->intel_queries ? perf->intel_queries->count : 0;
}

static void
get_query_info(struct pipe_context *ctx, unsigned query_index,
               const char **name, uint32_t *data_size, uint32_t *n_counters,
               uint32_t *n_active)
{
   const struct crocus_intel_query_type *type =
      &perf_of(ctx)->intel_queries->types[query_index];

   *name = type->name;
   *data_size = type->data_B;
   *n_counters = type->counter_count;
   *n_active = type->active;
}

static void
get_counter_info(struct pipe_context *ctx, unsigned query_index,
                 unsigned counter_index, const char **name, const char **desc,
                 uint32_t *offset, uint32_t *data_size, uint32_t *type_enum,
                 uint32_t *data_type_enum, uint64_t *raw_max)
{
   const struct crocus_intel_counter_info info = crocus_intel_counter_info(
      perf_of(ctx)->intel_queries, query_index, counter_index);

   *name = info.name;
   *desc = info.description;
   *offset = info.offset_B;
   *data_size = info.size_B;
   *type_enum = info.type;
   *data_type_enum = info.data_type;
   *raw_max = info.maximum;
}

static struct pipe_query *
create_query(struct pipe_context *ctx, unsigned query_index)
{
   struct crocus_perf_context *perf = perf_of(ctx);
   struct crocus_intel_query *query = calloc(1, sizeof(*query));
   if (!query)
      return NULL;

   query->type = &perf->intel_queries->types[query_index];
   query->monitor =
      oa_recorder_create_monitor(perf->recorder, &query->type->request);
   if (!query->monitor) {
      free(query);
      return NULL;
   }
   return (struct pipe_query *)query;
}

static void
set_active(struct crocus_intel_query *query, bool active)
{
   query->type->active += active - query->active;
   query->active = active;
}

static bool
begin_query(struct pipe_context *ctx, struct pipe_query *q)
{
   set_active(query_of(q), true);
   oa_recorder_begin(perf_of(ctx)->recorder, query_of(q)->monitor);
   return true;
}

static void
end_query(struct pipe_context *ctx, struct pipe_query *q)
{
   set_active(query_of(q), false);
   oa_recorder_end(perf_of(ctx)->recorder, query_of(q)->monitor);
}

static void
delete_query(struct pipe_context *ctx, struct pipe_query *q)
{
   set_active(query_of(q), false);
   oa_recorder_destroy_monitor(perf_of(ctx)->recorder, query_of(q)->monitor);
   free(q);
}

static void
wait_query(struct pipe_context *ctx, struct pipe_query *q)
{
   oa_recorder_result(perf_of(ctx)->recorder, query_of(q)->monitor, OA_WAIT);
}

static bool
is_query_ready(struct pipe_context *ctx, struct pipe_query *q)
{
   return oa_recorder_result(perf_of(ctx)->recorder, query_of(q)->monitor,
                             OA_PEEK);
}

static bool
get_query_data(struct pipe_context *ctx, struct pipe_query *q, size_t data_size,
               uint32_t *data, uint32_t *bytes_written)
{
   const struct crocus_intel_query *query = query_of(q);

   *bytes_written = 0;
   crocus_perf_explain((struct crocus_context *)ctx, query->monitor->status);
   if (query->monitor->status != OA_STATUS_EXACT ||
       data_size < query->type->data_B)
      return false;

   crocus_intel_write_data(query->monitor, data);
   *bytes_written = query->type->data_B;
   return true;
}

void
crocus_init_perfquery_functions(struct pipe_context *ctx)
{
   if (!oa_platform_of(&((struct crocus_screen *)ctx->screen)->devinfo))
      return;

   ctx->init_intel_perf_query_info = count_queries;
   ctx->get_intel_perf_query_info = get_query_info;
   ctx->get_intel_perf_query_counter_info = get_counter_info;
   ctx->new_intel_perf_query_obj = create_query;
   ctx->begin_intel_perf_query = begin_query;
   ctx->end_intel_perf_query = end_query;
   ctx->delete_intel_perf_query = delete_query;
   ctx->wait_intel_perf_query = wait_query;
   ctx->is_intel_perf_query_ready = is_query_ready;
   ctx->get_intel_perf_query_data = get_query_data;
}
