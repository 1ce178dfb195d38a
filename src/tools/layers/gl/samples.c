/* SPDX-License-Identifier: MIT */

#include "samples.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "provider.h"

#define DRAIN_POLL_US  200
#define DRAIN_LIMIT_US 30000000 /* for one row */

static const struct provider *const chain[SPOOL_PROVIDER_COUNT] = {
   [SPOOL_PROVIDER_COUNTERS] = &provider_counters,
   [SPOOL_PROVIDER_TIMER] = &provider_timer,
   [SPOOL_PROVIDER_STATISTICS] = &provider_statistics,
   [SPOOL_PROVIDER_CALLS] = &provider_calls,
   [SPOOL_PROVIDER_CPU] = &provider_cpu,
};

static bool
is_used(const struct context *context, unsigned provider)
{
   return chain[provider] && (context->used_providers & (1u << provider));
}

static bool
make_sample(struct context *context)
{
   struct sample *sample = calloc(1, sizeof(*sample));
   if (!sample) {
      context->session->error = ENOMEM;
      return false;
   }
   sample->next_made = context->made_samples;
   context->made_samples = context->free_samples = sample;
   return true;
}

bool
samples_init(struct context *context)
{
   if (!make_sample(context))
      return false;

   for (unsigned i = SPOOL_PROVIDER_NONE + 1; i < SPOOL_PROVIDER_COUNT; i++) {
      if (chain[i])
         chain[i]->claim(context);
      if (memchr(context->provider_of, (int)i, context->session->metric_count))
         context->used_providers |= 1u << i;
   }
   return true;
}

static void
free_texts(struct sample *sample)
{
   free(sample->label);
   free(sample->group);
   free(sample->framebuffer_label);
   sample->label = sample->group = sample->framebuffer_label = NULL;
}

void
samples_free(struct context *context)
{
   while (context->made_samples) {
      struct sample *sample = context->made_samples;
      context->made_samples = sample->next_made;
      free_texts(sample);
      free(sample);
   }
   queries_free(context);
   free(context->selection);
}

struct sample *
samples_new(struct context *context, enum spool_level level)
{
   if (!context->free_samples && !make_sample(context))
      return NULL;

   struct sample *sample = context->free_samples;
   context->free_samples = sample->next;

   free_texts(sample);
   sample->next = NULL;
   sample->call = "";
   sample->is_measured = false;
   sample->issued_queries = 0;
   sample->row = (struct spool_row){.frame = context->frame.number,
                                    .level = level,
                                    .call_number = SPOOL_NO_CALL_NUMBER};
   return sample;
}

/* Mesa holds back the vertices of glBegin() and glEnd(), and a timestamp does
 * not release them. This empty call does.
 */
static void
release_held_vertices(const struct gl_api *gl)
{
   if (gl->has_queries)
      gl->DeleteQueries(0, NULL);
}

void
samples_begin(struct context *context, struct sample *sample)
{
   release_held_vertices(&context->gl);
   for (unsigned i = 0; i < SPOOL_PROVIDER_COUNT; i++) {
      /* Backwards, so that the counters see the least of the others. */
      const unsigned provider = SPOOL_PROVIDER_COUNT - 1 - i;
      if (is_used(context, provider) && chain[provider]->begin)
         chain[provider]->begin(context, sample);
   }
   sample->is_measured = true;
   context->open = sample;
}

void
samples_end(struct context *context)
{
   /* The timer goes last, since it may flush. */
   static const enum spool_provider order[] = {
      SPOOL_PROVIDER_COUNTERS, SPOOL_PROVIDER_STATISTICS, SPOOL_PROVIDER_TIMER};

   release_held_vertices(&context->gl);
   for (unsigned i = 0; i < sizeof(order) / sizeof(order[0]); i++) {
      if (is_used(context, order[i]))
         chain[order[i]]->end(context, context->open);
   }
   context->open = NULL;
}

void
samples_enqueue(struct context *context, struct sample *sample)
{
   if (context->queue_length++)
      context->queue_tail->next = sample;
   else
      context->queue_head = sample;
   context->queue_tail = sample;
   context->session->unread_rows += sample->is_measured;
}

static bool
is_ready(struct context *context, struct sample *sample)
{
   for (unsigned i = 0; sample->is_measured && i < SPOOL_PROVIDER_COUNT; i++) {
      if (is_used(context, i) && chain[i]->is_ready &&
          !chain[i]->is_ready(context, sample))
         return false;
   }
   return true;
}

static void
write_row(struct context *context, struct sample *sample)
{
   double values[SPOOL_MAX_METRICS];
   const uint32_t count =
      sample->is_measured ? context->session->metric_count : 0;
   for (uint32_t i = 0; i < count; i++)
      values[i] = NAN;
   for (unsigned i = 0; count && i < SPOOL_PROVIDER_COUNT; i++) {
      if (is_used(context, i))
         chain[i]->read(context, sample, values);
   }

   writer_append(
      &context->writer,
      &(struct record_parts){
         SPOOL_ROW,
         &sample->row,
         sizeof(sample->row),
         values,
         count * sizeof(values[0]),
         {sample->call, sample->label ? sample->label : "",
          sample->group ? sample->group : "",
          sample->framebuffer_label ? sample->framebuffer_label : ""}});
   context->session->unread_rows -= sample->is_measured;
}

void
samples_collect(struct context *context, size_t spared)
{
   if (context->queue_length <= spared)
      return;

   /* With a buffer bound here, our results would land in it. */
   const struct gl_api *gl = &context->gl;
   const GLuint query_buffer = context->queries && gl->has_query_buffer
                                  ? gl_integer(gl, GL_QUERY_BUFFER_BINDING)
                                  : 0;
   if (query_buffer)
      gl->BindBuffer(GL_QUERY_BUFFER, 0);

   while (context->queue_length > spared &&
          is_ready(context, context->queue_head)) {
      struct sample *sample = context->queue_head;
      write_row(context, sample);
      context->queue_head = sample->next;
      context->queue_length--;
      sample->next = context->free_samples;
      context->free_samples = sample;
   }

   if (query_buffer)
      gl->BindBuffer(GL_QUERY_BUFFER, query_buffer);
}

void
samples_drain(struct context *context, size_t spared)
{
   for (unsigned waited_us = 0; waited_us < DRAIN_LIMIT_US;) {
      const size_t before = context->queue_length;
      samples_collect(context, spared);
      if (context->queue_length <= spared)
         return;
      waited_us =
         context->queue_length < before ? 0 : waited_us + DRAIN_POLL_US;
      usleep(DRAIN_POLL_US);
   }
}
