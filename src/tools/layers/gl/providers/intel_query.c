/* SPDX-License-Identifier: MIT */

/*
 * A provider (a source of metric values) that reads the counters of any driver
 * through GL_INTEL_performance_query. Each query of that extension is one set
 * of counters that the GPU can count together.
 */

#include <crocus-perf.h>
#include <math.h>
#include <stdatomic.h>

#include "capture/clock.h"
#include "capture/counter_list.h"
#include "providers.h"

/* Queries with this prefix return undecoded data for Intel's own tools, and are
 * skipped.
 */
#define RAW_QUERY_PREFIX "Intel_Raw_"

/* The name of the one query, among those that Mesa offers through
 * GL_INTEL_performance_query, that does not use the GPU's counter hardware (the
 * OA unit). Unlike the others, it can run in several contexts at once.
 */
#define STATISTICS_QUERY "Pipeline Statistics Registers"

struct query_info {
   GLuint id;
   char name[SPOOL_MAX_NAME_B];
   GLuint data_B;
   GLuint counter_count;
};

struct counter_info {
   char name[SPOOL_MAX_NAME_B];
   char description[SPOOL_MAX_TEXT_B];
   GLuint offset_B;
   GLuint size_B;
   GLuint data_type;
};

struct field {
   int metric;
   GLuint offset_B;
   GLuint size_B;
   GLuint data_type;
};

struct intel_query {
   struct provider base;
   struct context *context;
   struct query_info query;
   char *data;
   unsigned field_count;
   struct field fields[];
};

struct intel_sample {
   GLuint handle;

   /* A status code that says why this query has no result, or SPOOL_EXACT (0)
    * if it has not failed.
    */
   uint32_t failure;
};

/* Each GL context that measures with GL_INTEL_performance_query has a struct
 * intel_query. This points to the only one in the process that may use the
 * GPU's counter hardware (the OA unit), or is NULL. The kernel gives that
 * hardware to one context at a time, through a file descriptor (the i915 perf
 * stream). If a second context tries to get it, unmodified Mesa mistakes file
 * descriptor 0 for the stream, and later closes the program's standard input.
 */
static _Atomic(struct intel_query *) stream_owner;

/* Advances "query" to the driver's next query. Start with an id of 0. Returns
 * false after the last one.
 */
static bool
next_query(struct context *context, struct query_info *query)
{
   const struct gl_api *gl = &context->gl;
   do {
      GLuint id = 0, instances, capabilities;
      const struct error_trap trap = context_begin_error_trap(context);
      if (query->id)
         gl->GetNextPerfQueryIdINTEL(query->id, &id);
      else
         gl->GetFirstPerfQueryIdINTEL(&id);

      *query = (struct query_info){.id = id};
      if (id)
         gl->GetPerfQueryInfoINTEL(id, sizeof(query->name) - 1, query->name,
                                   &query->data_B, &query->counter_count,
                                   &instances, &capabilities);
      context_end_error_trap(context, trap);
   } while (strncmp(query->name, RAW_QUERY_PREFIX, strlen(RAW_QUERY_PREFIX)) ==
            0);
   return query->id != 0;
}

/* Asks GL for the name, type and location of one of the query's counters.
 * Returns false if the counter is unusable, because its value is wider than 64
 * bits or lies outside the query's data.
 */
static bool
ask_counter(const struct gl_api *gl, const struct query_info *query,
            unsigned index, struct counter_info *counter)
{
   GLuint type;
   GLuint64 maximum;
   *counter = (struct counter_info){0};
   gl->GetPerfCounterInfoINTEL(query->id, index + 1, sizeof(counter->name) - 1,
                               counter->name, sizeof(counter->description) - 1,
                               counter->description, &counter->offset_B,
                               &counter->size_B, &type, &counter->data_type,
                               &maximum);
   return counter->size_B <= sizeof(uint64_t) &&
          (uint64_t)counter->offset_B + counter->size_B <= query->data_B;
}

static bool
is_integer(GLuint data_type)
{
   return data_type == GL_PERFQUERY_COUNTER_DATA_UINT32_INTEL ||
          data_type == GL_PERFQUERY_COUNTER_DATA_UINT64_INTEL;
}

bool
provider_intel_query_list(struct context *context)
{
   bool has_any = false;
   struct query_info query = {0};
   while (context->gl.has_intel_queries && next_query(context, &query)) {
      has_any = true;
      counter_list_add_group(&context->rows, query.name,
                             &(struct spool_counter_group){
                                .provider = SPOOL_PROVIDER_INTEL_QUERY,
                                .max_active = query.counter_count,
                                .is_exclusive = true,
                             });

      struct counter_info counter;
      for (unsigned i = 0; i < query.counter_count; i++) {
         if (ask_counter(&context->gl, &query, i, &counter))
            counter_list_add(&context->rows, counter.name, counter.description,
                             &(struct spool_counter){
                                .is_integer = is_integer(counter.data_type)});
      }
   }
   return has_any;
}

/* Makes "provider" measure with "query", which is one of the driver's sets of
 * counters. The provider first gives up the metrics that it was supplying.
 * Then, for each metric that the user requested and that is a counter of this
 * query, it registers as that metric's source, and stores where the value lies
 * in the query's result data.
 */
static void
claim_from(struct intel_query *provider, const struct query_info *query)
{
   struct context *context = provider->context;
   row_queue_unclaim(&context->rows, SPOOL_PROVIDER_INTEL_QUERY);
   provider->query = *query;
   provider->field_count = 0;

   struct counter_info counter;
   for (unsigned i = 0; i < query->counter_count; i++) {
      if (!ask_counter(&context->gl, query, i, &counter))
         continue;
      for (int metric;
           (metric = counter_list_claim(
               &context->rows, SPOOL_PROVIDER_INTEL_QUERY, counter.name)) >= 0;)
         provider->fields[provider->field_count++] = (struct field){
            metric, counter.offset_B, counter.size_B, counter.data_type};
   }
}

/* Chooses the driver's query that contains the most requested metrics, or the
 * first such query in a tie. crocus-perf splits the metrics over several runs
 * if necessary, so that one query contains all that a run requests.
 */
static void
claim_from_best(struct intel_query *provider)
{
   struct query_info query = {0}, best = {0};
   unsigned best_count = 0;
   while (next_query(provider->context, &query)) {
      claim_from(provider, &query);
      if (provider->field_count > best_count) {
         best = query;
         best_count = provider->field_count;
      }
   }
   claim_from(provider, &best);
}

static bool
acquire_stream(struct intel_query *provider)
{
   struct intel_query *owner = NULL;
   return strcmp(provider->query.name, STATISTICS_QUERY) == 0 ||
          atomic_compare_exchange_strong(&stream_owner, &owner, provider) ||
          owner == provider;
}

static void
begin_query(struct intel_query *provider, struct intel_sample *state)
{
   struct context *context = provider->context;
   if (!acquire_stream(provider)) {
      state->failure = CROCUS_PERF_BUSY;
      return;
   }

   const struct error_trap trap = context_begin_error_trap(context);
   if (!state->handle)
      context->gl.CreatePerfQueryINTEL(provider->query.id, &state->handle);
   context->gl.BeginPerfQueryINTEL(state->handle);
   state->failure =
      context_end_error_trap(context, trap) ? SPOOL_EXACT : SPOOL_NO_RESULT;
}

static void
end_query(const struct intel_query *provider, const struct intel_sample *state)
{
   if (!state->failure)
      provider->context->gl.EndPerfQueryINTEL(state->handle);
}

/* Returns whether the query has finished or failed, and leaves any result in
 * provider->data. With Mesa's threaded context, a failure to begin the query
 * shows up only as an error here.
 */
static bool
poll_query(const struct intel_query *provider, struct intel_sample *state)
{
   if (state->failure)
      return true;

   GLuint written_B = 0;
   const struct error_trap trap = context_begin_error_trap(provider->context);
   provider->context->gl.GetPerfQueryDataINTEL(
      state->handle, GL_PERFQUERY_DONOT_FLUSH_INTEL, provider->query.data_B,
      provider->data, &written_B);
   if (!context_end_error_trap(provider->context, trap))
      state->failure = SPOOL_NO_RESULT;
   return written_B || state->failure;
}

static void
begin(struct provider *base, struct sample *sample)
{
   begin_query((struct intel_query *)base, provider_data(base, sample));
}

static void
end(struct provider *base, struct sample *sample)
{
   end_query((struct intel_query *)base, provider_data(base, sample));
}

static void
yield(struct provider *base, struct sample *open)
{
   if (open) {
      end(base, open);
      ((struct intel_sample *)provider_data(base, open))->failure =
         SPOOL_PROGRAM_QUERY;
   }
}

/* Call this before waiting for a context's last query results, so that they
 * arrive quickly. To read a result, unmodified Mesa spins until the kernel
 * delivers a record of the GPU's counters (an OA report) that is newer than the
 * query, and the kernel always withholds the newest record. On an idle GPU the
 * next one may be seconds away. So this submits one more, unused query. The GPU
 * switches contexts to run it, which makes it write a record at once.
 */
static void
cause_later_report(struct provider *base)
{
   struct intel_query *provider = (struct intel_query *)base;
   const struct gl_api *gl = &provider->context->gl;
   if (stream_owner != provider || !gl->has_sync)
      return;

   GLsync fence = gl->FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
   const GLenum result =
      gl->ClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, NS_PER_S);
   gl->DeleteSync(fence);
   if (result == GL_TIMEOUT_EXPIRED)
      return;

   struct intel_sample spare = {0};
   begin_query(provider, &spare);
   end_query(provider, &spare);
   gl->Flush();
   if (spare.handle)
      gl->DeletePerfQueryINTEL(spare.handle);
}

static bool
is_ready(struct provider *base, struct sample *sample)
{
   return poll_query((struct intel_query *)base, provider_data(base, sample));
}

static double
value_of(const struct field *field, const char *data)
{
   union {
      uint64_t u64;
      uint32_t u32;
      double f64;
      float f32;
   } value = {0};
   memcpy(&value, data + field->offset_B, field->size_B);

   switch (field->data_type) {
   case GL_PERFQUERY_COUNTER_DATA_UINT64_INTEL:
      /* Treat a value with its top bit set as missing. No real count is that
       * large, so it comes from a subtraction that wrapped in stock Mesa.
       */
      return value.u64 >> 63 ? NAN : (double)value.u64;
   case GL_PERFQUERY_COUNTER_DATA_FLOAT_INTEL:
      return value.f32;
   case GL_PERFQUERY_COUNTER_DATA_DOUBLE_INTEL:
      return value.f64;
   default:
      return value.u32;
   }
}

static void
read_values(struct provider *base, struct sample *sample, double *values)
{
   const struct intel_query *provider = (struct intel_query *)base;
   const struct intel_sample *state = provider_data(base, sample);
   if (!is_ready(base, sample) || state->failure) {
      sample_flag(sample, state->failure ? state->failure : SPOOL_NO_RESULT);
      return;
   }

   sample_flag(sample, SPOOL_UNVERIFIED);
   for (unsigned i = 0; i < provider->field_count; i++)
      values[provider->fields[i].metric] =
         value_of(&provider->fields[i], provider->data);
}

static void
clear(struct provider *base)
{
   struct intel_query *provider = (struct intel_query *)base;
   struct intel_query *owner = provider;
   atomic_compare_exchange_strong(&stream_owner, &owner, NULL);
   free(provider->data);
}

/* Checks that the query can really start. Stock Mesa lists its queries even
 * while another process is using the GPU's counter hardware.
 */
static bool
can_begin(struct intel_query *provider)
{
   struct intel_sample state = {0};
   begin_query(provider, &state);
   end_query(provider, &state);
   poll_query(provider, &state);

   /* Wait until the GPU has run the query's commands. They include
    * MI_REPORT_PERF_COUNT, the command that stores the counters' values. It can
    * hang the GPU if it runs after the driver has turned the counters off by
    * closing its i915 perf stream.
    */
   provider->context->gl.Finish();
   return !state.failure;
}

void
provider_intel_query_add(struct context *context)
{
   static const struct provider_ops ops = {
      .sample_B = sizeof(struct intel_sample),
      .begin = begin,
      .end = end,
      .yield = yield,
      .before_last_reads = cause_later_report,
      .is_ready = is_ready,
      .read = read_values,
      .clear = clear,
   };
   if (!context->gl.has_intel_queries ||
       !counter_list_is_wanted(&context->rows, SPOOL_PROVIDER_INTEL_QUERY))
      return;

   struct intel_query *provider =
      calloc(1, sizeof(*provider) +
                   context->session->metric_count * sizeof(struct field));
   if (!provider)
      return;

   provider->context = context;
   claim_from_best(provider);
   provider->data = calloc(1, provider->query.data_B + 1);
   if (!provider->data ||
       (context->session->options.is_trial && !can_begin(provider)))
      row_queue_unclaim(&context->rows, SPOOL_PROVIDER_INTEL_QUERY);
   row_queue_add_provider(&context->rows, SPOOL_PROVIDER_INTEL_QUERY,
                          &provider->base, &ops);
}
