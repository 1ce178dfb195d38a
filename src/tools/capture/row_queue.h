/* SPDX-License-Identifier: MIT */

/*
 * The queue of one context's rows. Providers (see provider.h) measure each row
 * while it is open. The row then waits here until the GPU has delivered its
 * results, and is written to the spool. Rows are written in order.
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

   /* An optional callback for each row that has values, just before it is
    * written.
    */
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

   /* The GPU has finished all rows, so polling is unnecessary. */
   bool is_device_done;

   uint32_t failure; /* if nonzero, the status of all further rows */
};

/* Returns false if memory runs out. */
bool row_queue_init(struct row_queue *queue, struct spool_session *session);
void row_queue_clear(struct row_queue *queue);

/* Makes provider "id" the source of a metric. Returns the metric's index, or -1
 * if it was not requested or another provider has already claimed it.
 */
int row_queue_claim(struct row_queue *queue, enum spool_provider id,
                    const char *symbol);

/* Releases all metrics that the provider has claimed. */
void row_queue_unclaim(struct row_queue *queue, enum spool_provider id);

/* Call this before the first row. The provider must come from malloc(), and the
 * queue takes ownership of it. If it has claimed no metric, this frees it and
 * returns false.
 */
bool row_queue_add_provider(struct row_queue *queue, enum spool_provider id,
                            struct provider *provider,
                            const struct provider_ops *ops);

/* Creates the context's spool file, and writes its SPOOL_CONTEXT record. */
void row_queue_start(struct row_queue *queue,
                     const struct spool_context *context, const char *renderer,
                     const char *version, const char *driver_file,
                     const char *driver_name);

/* Returns an empty row. If the queue is full, it returns NULL and counts the
 * row as lost. Frame rows have twice the limit, so that frames are still
 * recorded when their draws are dropped.
 */
struct sample *row_queue_new(struct row_queue *queue, enum spool_level level,
                             uint64_t frame);

/* Attaches a record, which will be written just before the sample's row. */
void row_queue_attach(struct row_queue *queue, struct sample *sample,
                      const struct record_parts *parts);

/* These run the providers; see struct provider_ops. */
void row_queue_begin(struct row_queue *queue, struct sample *sample);
void row_queue_before_work(struct row_queue *queue, const struct work *work);
void row_queue_after_work(struct row_queue *queue, const struct work *work);
void row_queue_pause(struct row_queue *queue);
void row_queue_yield(struct row_queue *queue);
void row_queue_end(struct row_queue *queue);

/* Use this if the open sample cannot be ended now, for example in the middle
 * of an immediate-mode primitive. It returns a replacement row with that status
 * and no values. The next row_queue_begin() ends the original and discards it.
 */
struct sample *row_queue_abandon(struct row_queue *queue, uint32_t status);

/* Marks a row that was never begun as having all its values missing, for the
 * reason in "status".
 */
void row_queue_give_up(struct row_queue *queue, struct sample *sample,
                       uint32_t status);

void row_queue_push(struct row_queue *queue, struct sample *sample);

/* Gives the newest frame's rows a later frame number. Returns false, and
 * changes nothing, if some of them have already been written.
 */
bool row_queue_renumber(struct row_queue *queue, uint64_t from, uint64_t to);

/* Writes the rows whose results are ready, without waiting. It does not poll
 * the newest "spared" rows, because that would make the driver flush work that
 * it has not yet submitted.
 */
void row_queue_collect(struct row_queue *queue, size_t spared);

/* Tells the providers that the caller will now poll until no row is left. */
void row_queue_prepare_last_reads(struct row_queue *queue);

/* Call this when no more results can arrive, as after a GPU reset. All queued
 * and future rows get that status, and the providers no longer measure.
 */
void row_queue_fail(struct row_queue *queue, uint32_t status);

/* Returns the open sample, or NULL if there is none or it was abandoned. */
static inline struct sample *
row_queue_current(const struct row_queue *queue)
{
   return queue->open_is_abandoned ? NULL : queue->open;
}
