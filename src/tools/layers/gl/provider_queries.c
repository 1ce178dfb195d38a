/* SPDX-License-Identifier: MIT */

/*
 * Core GL's timer and pipeline-statistics queries.
 *
 * Time comes from timestamps, which never conflict with the program's
 * GL_TIME_ELAPSED. A statistic has room for one query only: when the program
 * wants it, we give way and flag the row.
 */

#include <stdlib.h>

#include "provider.h"

/* Indices into sample::queries. */
enum {
   QUERY_START,
   QUERY_END,
   QUERY_FIRST_STATISTIC,
};

static const struct statistic {
   const char *symbol;
   GLenum target;
} statistics[] = {
   {"vertices", GL_VERTICES_SUBMITTED},
   {"primitives", GL_PRIMITIVES_SUBMITTED},
   {"fragments", GL_FRAGMENT_SHADER_INVOCATIONS},
};

#define STATISTIC_COUNT (sizeof(statistics) / sizeof(statistics[0]))
_Static_assert(QUERY_FIRST_STATISTIC + STATISTIC_COUNT <= MAX_QUERIES, "");

struct query_state {
   int metric_of[STATISTIC_COUNT];
   uint32_t active; /* bits of sample::queries, in the open sample */
   uint64_t timestamp_mask;
   uint64_t last_end_ns;

   /* By query name: whether it is ours. */
   bool *owned;
   size_t owned_size;
};

static bool
make_state(struct context *context)
{
   if (!context->queries)
      context->queries = calloc(1, sizeof(*context->queries));
   return context->queries;
}

void
queries_free(struct context *context)
{
   if (context->queries)
      free(context->queries->owned);
   free(context->queries);
}

static void
note_owned(struct query_state *state, GLuint name)
{
   if (name >= state->owned_size) {
      const size_t size = 2 * (size_t)name;
      bool *grown = realloc(state->owned, size);
      if (!grown)
         return;
      memset(grown + state->owned_size, 0, size - state->owned_size);
      state->owned = grown;
      state->owned_size = size;
   }
   state->owned[name] = true;
}

static GLuint
issue(struct context *context, struct sample *sample, unsigned query)
{
   if (!sample->queries[query]) {
      context->gl.GenQueries(1, &sample->queries[query]);
      note_owned(context->queries, sample->queries[query]);
   }
   sample->issued_queries |= 1u << query;
   return sample->queries[query];
}

static bool
is_issued(const struct sample *sample, unsigned query)
{
   return sample->issued_queries & (1u << query);
}

static bool
are_ready(struct context *context, struct sample *sample, unsigned first,
          unsigned count)
{
   GLuint available = GL_TRUE;
   for (unsigned query = first + count; available && query-- > first;) {
      if (is_issued(sample, query))
         context->gl.GetQueryObjectuiv(sample->queries[query],
                                       GL_QUERY_RESULT_AVAILABLE, &available);
   }
   return available;
}

static uint64_t
result(struct context *context, struct sample *sample, unsigned query)
{
   GLuint64 value = 0;
   context->gl.GetQueryObjectui64v(sample->queries[query], GL_QUERY_RESULT,
                                   &value);
   return value;
}

static void
timer_claim(struct context *context)
{
   GLint bits = 0;
   if (context->gl.has_timer)
      context->gl.GetQueryiv(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, &bits);
   if (bits <= 0 || !make_state(context))
      return;

   context->queries->timestamp_mask = UINT64_MAX >> (bits < 64 ? 64 - bits : 0);
   provider_claim(context, SPOOL_PROVIDER_TIMER, "gpu_time");
}

/* llvmpipe runs a whole scene for one tile after another, and stamps the time
 * in the last tile: two timestamps in one scene are moments apart, whatever
 * lies between them. So there each row ends its scene, and lasts from when it
 * was submitted, or when the row before it ended, to that scene's end.
 */
static void
timer_begin(struct context *context, struct sample *sample)
{
   if (context->gl.is_llvmpipe)
      context->gl.GetInteger64v(GL_TIMESTAMP, &sample->submitted_ns);
   else
      context->gl.QueryCounter(issue(context, sample, QUERY_START),
                               GL_TIMESTAMP);
}

static void
timer_end(struct context *context, struct sample *sample)
{
   context->gl.QueryCounter(issue(context, sample, QUERY_END), GL_TIMESTAMP);
   if (context->gl.is_llvmpipe)
      context->gl.Flush();
}

static bool
timer_is_ready(struct context *context, struct sample *sample)
{
   return are_ready(context, sample, QUERY_START, 2);
}

static void
timer_read(struct context *context, struct sample *sample, double *values)
{
   struct query_state *state = context->queries;
   if (!is_issued(sample, QUERY_END) ||
       !(context->gl.is_llvmpipe || is_issued(sample, QUERY_START)))
      return;

   uint64_t start_ns, end_ns = result(context, sample, QUERY_END);
   if (context->gl.is_llvmpipe) {
      start_ns = sample->submitted_ns;
      start_ns = start_ns > state->last_end_ns ? start_ns : state->last_end_ns;
      end_ns = end_ns > start_ns ? end_ns : start_ns;
      state->last_end_ns = end_ns;
   } else {
      start_ns = result(context, sample, QUERY_START);
   }
   provider_set(context, SPOOL_PROVIDER_TIMER, "gpu_time",
                (double)((end_ns - start_ns) & state->timestamp_mask), values);
}

const struct provider provider_timer = {
   .claim = timer_claim,
   .begin = timer_begin,
   .end = timer_end,
   .is_ready = timer_is_ready,
   .read = timer_read,
};

static void
statistics_claim(struct context *context)
{
   if (!context->gl.has_statistics || !context->gl.has_timer ||
       !make_state(context))
      return;

   for (unsigned i = 0; i < STATISTIC_COUNT; i++)
      context->queries->metric_of[i] = provider_claim(
         context, SPOOL_PROVIDER_STATISTICS, statistics[i].symbol);
}

static void
statistics_begin(struct context *context, struct sample *sample)
{
   for (unsigned i = 0; i < STATISTIC_COUNT; i++) {
      if (context->queries->metric_of[i] < 0)
         continue;

      GLint theirs = 0;
      context->gl.GetQueryiv(statistics[i].target, GL_CURRENT_QUERY, &theirs);
      if (theirs) {
         sample_flag(sample, SPOOL_PROGRAM_QUERY);
         continue;
      }
      const unsigned query = QUERY_FIRST_STATISTIC + i;
      context->gl.BeginQuery(statistics[i].target,
                             issue(context, sample, query));
      context->queries->active |= 1u << query;
   }
}

/* Returns whether it was active. */
static bool
end_statistic(struct context *context, unsigned query)
{
   if (!(context->queries->active & (1u << query)))
      return false;
   context->gl.EndQuery(statistics[query - QUERY_FIRST_STATISTIC].target);
   context->queries->active &= ~(1u << query);
   return true;
}

static void
statistics_end(struct context *context, struct sample *sample)
{
   for (unsigned i = 0; i < STATISTIC_COUNT; i++)
      end_statistic(context, QUERY_FIRST_STATISTIC + i);
}

static bool
statistics_is_ready(struct context *context, struct sample *sample)
{
   return are_ready(context, sample, QUERY_FIRST_STATISTIC, STATISTIC_COUNT);
}

static void
statistics_read(struct context *context, struct sample *sample, double *values)
{
   for (unsigned i = 0; i < STATISTIC_COUNT; i++) {
      const unsigned query = QUERY_FIRST_STATISTIC + i;
      if (is_issued(sample, query))
         values[context->queries->metric_of[i]] =
            (double)result(context, sample, query);
   }
}

const struct provider provider_statistics = {
   .claim = statistics_claim,
   .begin = statistics_begin,
   .end = statistics_end,
   .is_ready = statistics_is_ready,
   .read = statistics_read,
};

static void
give_up(struct sample *sample, unsigned query)
{
   if (is_issued(sample, query))
      sample_flag(sample, SPOOL_PROGRAM_QUERY);
   sample->issued_queries &= ~(1u << query);
}

void
queries_yield_target(struct context *context, GLenum target)
{
   for (unsigned i = 0; context->queries && i < STATISTIC_COUNT; i++) {
      const unsigned query = QUERY_FIRST_STATISTIC + i;
      if (statistics[i].target == target && end_statistic(context, query))
         give_up(context->open, query);
   }
}

bool
queries_own_name(const struct context *context, GLuint name)
{
   const struct query_state *state = context->queries;
   return state && name < state->owned_size && state->owned[name];
}

/* A compatibility context lets a program pick query names by itself. */
void
queries_yield_name(struct context *context, GLuint name)
{
   if (!queries_own_name(context, name))
      return;

   for (struct sample *sample = context->made_samples; sample;
        sample = sample->next_made) {
      for (unsigned query = 0; query < MAX_QUERIES; query++) {
         if (sample->queries[query] != name)
            continue;
         if (sample == context->open)
            end_statistic(context, query);
         give_up(sample, query);
         sample->queries[query] = 0;
      }
   }
   context->gl.DeleteQueries(1, &name);
   context->queries->owned[name] = false;
}
