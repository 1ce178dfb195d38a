/* SPDX-License-Identifier: MIT */

#include "row_queue.h"

#include <errno.h>
#include <math.h>

/* Measurements wait in a queue until the GPU has delivered their results. The
 * profiler never blocks the program to let that queue drain, so when it holds
 * this many measurements, further ones are dropped.
 */
#define MAX_LENGTH 131072

#define CACHE_LINE_B 64

struct attachment {
   struct attachment *next;
   struct spool_header *record;
};

/* Calls one function of struct provider_ops for each of the queue's providers
 * (its sources of metrics) that has it, first to last.
 */
#define RUN_CHAIN(queue, operation, ...)                                       \
   for (unsigned i = 0; i < (queue)->provider_count; i++) {                    \
      struct provider *provider = (queue)->providers[i];                       \
      if (provider->ops->operation)                                            \
         provider->ops->operation(provider, ##__VA_ARGS__);                    \
   }

bool
row_queue_init(struct row_queue *queue, struct spool_session *session)
{
   *queue = (struct row_queue){
      .session = session,
      .provider_of = calloc(session->metric_count + 1, sizeof(uint8_t)),
      .values = calloc(session->metric_count + 1, sizeof(double)),
   };
   if (queue->provider_of && queue->values)
      return true;

   session->error = ENOMEM;
   row_queue_clear(queue);
   return false;
}

static void
recycle(struct row_queue *queue, struct sample *sample)
{
   text_replace(&sample->label, NULL);
   text_replace(&sample->group, NULL);
   text_replace(&sample->framebuffer_label, NULL);
   while (sample->attachments) {
      struct attachment *attachment = sample->attachments;
      sample->attachments = attachment->next;
      free(attachment->record);
      free(attachment);
   }
   sample->next = queue->free_samples;
   queue->free_samples = sample;
}

void
row_queue_clear(struct row_queue *queue)
{
   while (queue->made_samples) {
      struct sample *sample = queue->made_samples;
      queue->made_samples = sample->next_made;
      recycle(queue, sample);
      RUN_CHAIN(queue, clear_sample, sample)
      free(sample);
   }
   RUN_CHAIN(queue, clear)
   for (unsigned i = 0; i < queue->provider_count; i++)
      free(queue->providers[i]);

   free(queue->provider_of);
   free(queue->values);
   writer_close(&queue->writer);
}

int
row_queue_claim(struct row_queue *queue, enum spool_provider id,
                const char *symbol)
{
   for (uint32_t i = 0; i < queue->session->metric_count; i++) {
      if (queue->provider_of[i] == SPOOL_PROVIDER_NONE &&
          strcmp(queue->session->metrics[i].symbol, symbol) == 0) {
         queue->provider_of[i] = id;
         return i;
      }
   }
   return -1;
}

void
row_queue_unclaim(struct row_queue *queue, enum spool_provider id)
{
   for (uint32_t i = 0; i < queue->session->metric_count; i++) {
      if (queue->provider_of[i] == id)
         queue->provider_of[i] = SPOOL_PROVIDER_NONE;
   }
}

bool
row_queue_add_provider(struct row_queue *queue, enum spool_provider id,
                       struct provider *provider,
                       const struct provider_ops *ops)
{
   *provider = (struct provider){ops, queue->provider_data_B};
   if (queue->provider_count < MAX_PROVIDERS &&
       memchr(queue->provider_of, id, queue->session->metric_count)) {
      queue->providers[queue->provider_count++] = provider;
      queue->provider_data_B += (ops->sample_B + 7) & ~(size_t)7;
      return true;
   }

   row_queue_unclaim(queue, id);
   if (ops->clear)
      ops->clear(provider);
   free(provider);
   return false;
}

void
row_queue_start(struct row_queue *queue, const struct spool_context *context,
                const char *renderer, const char *version,
                const char *driver_file, const char *driver_name)
{
   writer_init(&queue->writer, "", queue->session->context_count++);
   writer_append(
      &queue->writer,
      RECORD(SPOOL_CONTEXT, context, .array = queue->provider_of,
             .array_B = queue->session->metric_count,
             .texts = {renderer, version, driver_file, driver_name}));
}

/* Prefetches a measurement (struct sample) that is about to be read or reused.
 * It was last touched so long ago that it is unlikely to be in the CPU's cache.
 * "sample" may be NULL.
 */
static void
prefetch(const struct row_queue *queue, const struct sample *sample)
{
   const size_t size_B = sizeof(*sample) + queue->provider_data_B;
   for (size_t at_B = 0; sample && at_B < size_B; at_B += CACHE_LINE_B)
      __builtin_prefetch((const char *)sample + at_B);
}

static struct sample *
take_sample(struct row_queue *queue)
{
   struct sample *sample = queue->free_samples;
   if (sample) {
      queue->free_samples = sample->next;
      prefetch(queue, sample->next);
      return sample;
   }

   sample = calloc(1, sizeof(*sample) + queue->provider_data_B);
   if (!sample) {
      queue->session->error = ENOMEM;
      return NULL;
   }
   sample->next_made = queue->made_samples;
   queue->made_samples = sample;
   return sample;
}

struct sample *
row_queue_new(struct row_queue *queue, enum spool_level level, uint64_t frame)
{
   const size_t limit = level == SPOOL_FRAME ? 2 * MAX_LENGTH : MAX_LENGTH;
   struct sample *sample = !queue->session->error && queue->length < limit
                              ? take_sample(queue)
                              : NULL;
   if (!sample) {
      queue->session->lost_rows +=
         level != SPOOL_FRAME || queue->session->options.level == SPOOL_FRAME;
      return NULL;
   }

   sample->next = NULL;
   sample->call = "";
   sample->has_values = sample->is_begun = false;
   sample->in_calls_ns = sample->stalled_ns = 0;
   sample->tag = NULL;
   sample->experiment_ns = 0;
   sample->row = (struct spool_row){
      .frame = frame,
      .level = level,
      .call_number = SPOOL_NO_CALL_NUMBER,
   };
   return sample;
}

void
row_queue_attach(struct row_queue *queue, struct sample *sample,
                 const struct record_parts *parts)
{
   struct attachment **end = &sample->attachments;
   while (*end)
      end = &(*end)->next;

   *end = calloc(1, sizeof(**end));
   if (!*end || !((*end)->record = record_encode(parts)))
      queue->session->error = ENOMEM;
}

void
row_queue_give_up(struct row_queue *queue, struct sample *sample,
                  uint32_t status)
{
   sample->has_values = true;
   sample_flag(sample, status);
   queue->session->unread_rows++;
}

void
row_queue_begin(struct row_queue *queue, struct sample *sample)
{
   if (queue->open_is_abandoned) {
      struct sample *abandoned = queue->open;
      row_queue_end(queue);
      recycle(queue, abandoned);
   }

   sample->has_values = sample->is_begun = true;
   sample->serial = ++queue->begun_count;
   queue->session->unread_rows++;
   queue->open = sample;
   for (unsigned i = queue->provider_count; !queue->failure && i-- > 0;) {
      struct provider *provider = queue->providers[i];
      if (provider->ops->begin)
         provider->ops->begin(provider, sample);
   }
}

void
row_queue_before_work(struct row_queue *queue, const struct work *work)
{
   if (row_queue_current(queue) && !queue->failure)
      RUN_CHAIN(queue, before_work, queue->open, work)
}

void
row_queue_after_work(struct row_queue *queue, const struct work *work)
{
   if (row_queue_current(queue) && !queue->failure)
      RUN_CHAIN(queue, after_work, queue->open, work)
}

void
row_queue_pause(struct row_queue *queue)
{
   if (row_queue_current(queue) && !queue->failure)
      RUN_CHAIN(queue, pause, queue->open)
}

void
row_queue_yield(struct row_queue *queue)
{
   if (!queue->failure)
      RUN_CHAIN(queue, yield, queue->open)
}

void
row_queue_end(struct row_queue *queue)
{
   if (!queue->failure)
      RUN_CHAIN(queue, end, queue->open)
   queue->open = NULL;
   queue->open_is_abandoned = false;
}

struct sample *
row_queue_abandon(struct row_queue *queue, uint32_t status)
{
   const struct sample *open = queue->open;
   queue->open_is_abandoned = true;
   queue->session->unread_rows--;

   struct sample *replacement =
      row_queue_new(queue, open->row.level, open->row.frame);
   if (replacement) {
      replacement->row = open->row;
      replacement->call = open->call;
      row_queue_give_up(queue, replacement, status);
   }
   return replacement;
}

void
row_queue_push(struct row_queue *queue, struct sample *sample)
{
   if (queue->length++)
      queue->tail->next = sample;
   else
      queue->head = sample;
   queue->tail = sample;
}

bool
row_queue_renumber(struct row_queue *queue, uint64_t from, uint64_t to)
{
   if (queue->frames_written > from)
      return false;

   if (queue->open)
      queue->open->row.frame = to;
   for (struct sample *sample = queue->head; sample; sample = sample->next) {
      if (sample->row.frame == from)
         sample->row.frame = to;
   }
   return true;
}

static bool
is_ready(const struct row_queue *queue, struct sample *sample)
{
   prefetch(queue, sample->next);
   if (!sample->is_begun || queue->failure || queue->is_device_done)
      return true;

   for (unsigned i = 0; i < queue->provider_count; i++) {
      struct provider *provider = queue->providers[i];
      if (provider->ops->is_ready && !provider->ops->is_ready(provider, sample))
         return false;
   }
   return true;
}

static void
read_values(struct row_queue *queue, struct sample *sample)
{
   for (uint32_t i = 0; i < queue->session->metric_count; i++)
      queue->values[i] = NAN;

   sample_flag(sample, queue->failure);
   if (sample->is_begun && !queue->failure)
      RUN_CHAIN(queue, read, sample, queue->values)
   if (queue->on_read)
      queue->on_read(queue, sample, queue->values);
}

static void
write_row(struct row_queue *queue, struct sample *sample)
{
   struct spool_session *session = queue->session;
   if (sample->has_values)
      read_values(queue, sample);

   for (const struct attachment *attachment = sample->attachments;
        attachment && attachment->record; attachment = attachment->next)
      writer_append_encoded(&queue->writer, attachment->record);

   const struct record_parts parts = {
      .type = SPOOL_ROW,
      .fixed = &sample->row,
      .fixed_B = sizeof(sample->row),
      .array = queue->values,
      .array_B =
         sample->has_values ? session->metric_count * sizeof(double) : 0,
      .texts = {sample->call, text_chars(sample->label),
                text_chars(sample->group),
                text_chars(sample->framebuffer_label)},
   };
   if (!writer_append_changes(&queue->writer, &parts))
      session->lost_rows += sample->has_values;
   session->unread_rows -= sample->has_values;
   queue->frames_written = sample->row.frame + 1;
}

void
row_queue_collect(struct row_queue *queue, size_t spared)
{
   size_t ready = 0;
   for (struct sample *sample = queue->head;
        ready + spared < queue->length && is_ready(queue, sample);
        sample = sample->next)
      ready++;

   if (ready && !queue->failure)
      RUN_CHAIN(queue, before_reads)
   while (ready--) {
      struct sample *sample = queue->head;
      write_row(queue, sample);
      queue->head = sample->next;
      queue->length--;
      recycle(queue, sample);
   }
}

void
row_queue_prepare_last_reads(struct row_queue *queue)
{
   if (queue->length && !queue->open && !queue->failure)
      RUN_CHAIN(queue, before_last_reads)
}

void
row_queue_fail(struct row_queue *queue, uint32_t status)
{
   queue->failure = status;
   row_queue_collect(queue, 0);
}
