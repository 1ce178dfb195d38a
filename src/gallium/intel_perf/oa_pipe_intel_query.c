/* SPDX-License-Identifier: MIT */

#include "oa_pipe_intel_query.h"

#include "main/mtypes.h"

#include "oa_pipe_intel_list.h"

struct oa_pipe_intel_query {
   struct gl_perf_query_object base; /* Mesa's GL front end uses this part */
   struct oa_pipe_intel_query_type *type;
   struct oa_monitor *monitor;
   bool active;
};

static struct oa_pipe_intel_query *
query_of(struct pipe_query *q)
{
   return (struct oa_pipe_intel_query *)q;
}

static unsigned
count_queries(struct pipe_context *ctx)
{
   struct oa_pipe_context *perf = oa_pipe_context(ctx);

   if (perf && !perf->intel_queries)
      perf->intel_queries = oa_pipe_intel_queries_create(perf->gpu);
   return perf && perf->intel_queries ? perf->intel_queries->count : 0;
}

static void
get_query_info(struct pipe_context *ctx, unsigned query_index,
               const char **name, uint32_t *data_size, uint32_t *n_counters,
               uint32_t *n_active)
{
   const struct oa_pipe_intel_query_type *type =
      &oa_pipe_context(ctx)->intel_queries->types[query_index];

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
   const struct oa_pipe_intel_counter_info info = oa_pipe_intel_counter_info(
      oa_pipe_context(ctx)->intel_queries, query_index, counter_index);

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
   struct oa_pipe_context *perf = oa_pipe_context(ctx);
   struct oa_pipe_intel_query *query = calloc(1, sizeof(*query));
   if (!query)
      return NULL;

   query->type = &perf->intel_queries->types[query_index];
   query->monitor = oa_monitor_create(perf->core, &query->type->request);
   if (!query->monitor) {
      free(query);
      return NULL;
   }
   return (struct pipe_query *)query;
}

static void
set_active(struct oa_pipe_intel_query *query, bool active)
{
   query->type->active += active - query->active;
   query->active = active;
}

static bool
begin_query(struct pipe_context *ctx, struct pipe_query *q)
{
   set_active(query_of(q), true);
   oa_monitor_begin(query_of(q)->monitor);
   return true;
}

static void
end_query(struct pipe_context *ctx, struct pipe_query *q)
{
   set_active(query_of(q), false);
   oa_monitor_end(query_of(q)->monitor);
}

static void
delete_query(struct pipe_context *ctx, struct pipe_query *q)
{
   set_active(query_of(q), false);
   oa_monitor_destroy(query_of(q)->monitor);
   free(q);
}

static void
wait_query(struct pipe_context *ctx, struct pipe_query *q)
{
   oa_monitor_is_ready(query_of(q)->monitor, OA_WAIT);
}

static bool
is_query_ready(struct pipe_context *ctx, struct pipe_query *q)
{
   return oa_monitor_is_ready(query_of(q)->monitor, OA_PEEK);
}

static bool
get_query_data(struct pipe_context *ctx, struct pipe_query *q, size_t data_size,
               uint32_t *data, uint32_t *bytes_written)
{
   const struct oa_pipe_intel_query *query = query_of(q);
   const struct oa_result result = oa_monitor_result(query->monitor);

   *bytes_written = 0;
   oa_pipe_explain(ctx, result.status);
   if (result.status != OA_STATUS_EXACT || data_size < query->type->data_B)
      return false;

   oa_pipe_intel_write_data(&oa_pipe_context(ctx)->gpu->device, &result, data);
   *bytes_written = query->type->data_B;
   return true;
}

void
oa_pipe_init_intel_queries(struct pipe_context *ctx,
                           const struct intel_device_info *info)
{
   if (!oa_platform_of(info))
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
