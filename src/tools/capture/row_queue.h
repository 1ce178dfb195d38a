/* SPDX-License-Identifier: MIT */

/* One context's rows, on their way through the providers to the spool. An ended
 * row waits until its results are there, and rows leave in their order.
 */

#pragma once

#include "provider.h"

#define MAX_PROVIDERS 8

struct row_queue {
   struct spool_session *session;
   struct writer writer;

   struct provider *providers[MAX_PROVIDERS];
   unsigned provider_count;
   uint8_t *provider_of; /* enum spool_provider, for each metric */
   size_t provider_data_B;
   double *values;

   /* Optional: sees each row that has values, as it is written. */
   void (*on_read)(struct row_queue *queue, const struct sample *sample,
                   const double *values);

   struct sample *open;
   bool open_is_abandoned;
   struct sample *head;
   struct sample *tail;
   size_t length;
   struct sample *free_samples;
   struct sample *made_samples;
   uint64_t begun_count;
   uint64_t frames_written; /* one past the frame of the last row written */
   bool is_device_done;     /* with all rows, so that no poll is needed */
   uint32_t failure;        /* the status of every row from now on */
};

/* False without memory. */
bool row_queue_init(struct row_queue *queue, struct spool_session *session);
void row_queue_clear(struct row_queue *queue);

/* Takes a metric if it is wanted and free. Returns its index, or -1. */
int row_queue_claim(struct row_queue *queue, enum spool_provider id,
                    const char *symbol);

/* Gives back every metric that a provider has claimed. */
void row_queue_unclaim(struct row_queue *queue, enum spool_provider id);

/* Before the first row. The queue owns the provider, which is from malloc().
 * False, with the provider freed, if it has claimed nothing.
 */
bool row_queue_add_provider(struct row_queue *queue, enum spool_provider id,
                            struct provider *provider,
                            const struct provider_ops *ops);

/* Opens the context's file with its first record. */
void row_queue_start(struct row_queue *queue,
                     const struct spool_context *context, const char *renderer,
                     const char *version, const char *driver_file,
                     const char *driver_name);

/* An empty row. NULL if there is no room, and it is then counted as lost. A
 * frame's row is refused only without memory.
 */
struct sample *row_queue_new(struct row_queue *queue, enum spool_level level,
                             uint64_t frame);

/* Has a record written just before the sample's row. */
void row_queue_attach(struct row_queue *queue, struct sample *sample,
                      const struct record_parts *parts);

/* These run the providers; see struct provider_ops. */
void row_queue_begin(struct row_queue *queue, struct sample *sample);
void row_queue_before_work(struct row_queue *queue, const struct work *work);
void row_queue_after_work(struct row_queue *queue, const struct work *work);
void row_queue_pause(struct row_queue *queue);
void row_queue_yield(struct row_queue *queue);
void row_queue_end(struct row_queue *queue);

/* For when the open sample cannot be ended yet: returns a stand-in for it, with
 * that status and no values. The next row_queue_begin() ends the real one.
 */
struct sample *row_queue_abandon(struct row_queue *queue, uint32_t status);

/* Gives a row that was never begun its values, all of them missing. */
void row_queue_give_up(struct row_queue *queue, struct sample *sample,
                       uint32_t status);

void row_queue_push(struct row_queue *queue, struct sample *sample);

/* Moves the newest frame's rows to a later frame. False, with nothing changed,
 * if some of them are written already.
 */
bool row_queue_renumber(struct row_queue *queue, uint64_t from, uint64_t to);

/* Writes the rows that are ready, without waiting. The newest are spared: a
 * poll would make the driver flush work that it has not submitted yet.
 */
void row_queue_collect(struct row_queue *queue, size_t spared);

/* Tells the providers that the caller will now poll until no row is left. */
void row_queue_prepare_last_reads(struct row_queue *queue);

/* No result will come any more. Every row, now and later, gets that status, and
 * the providers are left alone.
 */
void row_queue_fail(struct row_queue *queue, uint32_t status);

/* The open sample, unless there is none or it was abandoned. */
static inline struct sample *
row_queue_current(const struct row_queue *queue)
{
   return queue->open_is_abandoned ? NULL : queue->open;
}
