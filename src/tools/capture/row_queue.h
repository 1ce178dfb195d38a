/* SPDX-License-Identifier: MIT */

/*
 * The queue of one context's "rows", which are the measurements of draws,
 * passes or frames. "Providers" (see provider.h), such as timer queries,
 * measure one row at a time. The row then waits here until the GPU has
 * delivered its results, and is written to a temporary file for crocus-perf.
 * Rows are written in order.
 */

#pragma once

#include "provider.h"

#define MAX_PROVIDERS 8

struct row_queue {
   struct spool_session *session;
   struct writer writer;

   struct provider *providers[MAX_PROVIDERS];
   unsigned provider_count;

   /* For each metric that the user has requested, the mechanism (enum
    * spool_provider), such as timer queries, that measures it in this context.
    */
   uint8_t *provider_of;

   size_t provider_data_B;
   double *values;

   /* An optional callback that sees each measurement's values just before they
    * are written.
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

   /* The frame number of the last measurement that was written to the file,
    * plus 1. row_queue_renumber() refuses to change the number of a frame below
    * this value, because the file may already have measurements with that
    * number.
    */
   uint64_t frames_written;

   /* True if the GPU is known to have finished the work of all queued
    * measurements, so that their results can be read without first asking
    * whether they are ready.
    */
   bool is_device_done;

   /* Normally 0. When the driver can deliver no more results, as after a GPU
    * reset, row_queue_fail() sets this to the reason (an enum spool_status).
    * All further measurements then get that status and no values.
    */
   uint32_t failure;
};

/* Returns false if memory runs out. */
bool row_queue_init(struct row_queue *queue, struct spool_session *session);
void row_queue_clear(struct row_queue *queue);

/* If the user has requested the metric named "symbol", records that the source
 * "id" (such as timer queries) will measure it. Returns the metric's index in
 * each measurement's array of values. Returns -1 if it was not requested, or if
 * another source already measures it.
 */
int row_queue_claim(struct row_queue *queue, enum spool_provider id,
                    const char *symbol);

/* Undoes all calls of row_queue_claim() for "id", a source of values such as
 * timer queries, so that another source can be assigned to measure those
 * metrics.
 */
void row_queue_unclaim(struct row_queue *queue, enum spool_provider id);

/* Adds a provider, which is a source of some metrics' values. Call this before
 * the first measurement. The provider must come from malloc(), and the queue
 * takes ownership of it. If row_queue_claim() has given it no metric, this
 * frees it and returns false.
 */
bool row_queue_add_provider(struct row_queue *queue, enum spool_provider id,
                            struct provider *provider,
                            const struct provider_ops *ops);

/* Creates the file for the context's measurements, and writes its SPOOL_CONTEXT
 * record.
 */
void row_queue_start(struct row_queue *queue,
                     const struct spool_context *context, const char *renderer,
                     const char *version, const char *driver_file,
                     const char *driver_name);

/* Returns an empty measurement of a draw, pass or frame. If the queue is full,
 * it returns NULL and counts the measurement as lost. The limit is twice as
 * high for frames, so that they are still recorded when their draws are
 * dropped.
 */
struct sample *row_queue_new(struct row_queue *queue, enum spool_level level,
                             uint64_t frame);

/* Stores a copy of an extra record with a measurement. The copy is written to
 * the file just before the measurement's own record.
 */
void row_queue_attach(struct row_queue *queue, struct sample *sample,
                      const struct record_parts *parts);

/* Each of these calls the operation of the same name in struct provider_ops,
 * for every source of metrics (such as timer queries) that was added to the
 * queue. row_queue_begin() starts the measurement "sample", and row_queue_end()
 * stops it. The others apply to the measurement in progress.
 */
void row_queue_begin(struct row_queue *queue, struct sample *sample);
void row_queue_before_work(struct row_queue *queue, const struct work *work);
void row_queue_after_work(struct row_queue *queue, const struct work *work);
void row_queue_pause(struct row_queue *queue);
void row_queue_yield(struct row_queue *queue);
void row_queue_end(struct row_queue *queue);

/* Gives up the measurement in progress. Use this if it cannot be ended now, for
 * example in the middle of an immediate-mode primitive. Returns a copy for the
 * caller to queue in its place, which has no values and "status" as the reason,
 * or NULL if the queue is full. The next row_queue_begin() ends the original
 * and discards it.
 */
struct sample *row_queue_abandon(struct row_queue *queue, uint32_t status);

/* Use this in place of row_queue_begin() for work that cannot be measured. The
 * measurement is then written with all its values missing, and with "status" to
 * tell the user why.
 */
void row_queue_give_up(struct row_queue *queue, struct sample *sample,
                       uint32_t status);

void row_queue_push(struct row_queue *queue, struct sample *sample);

/* Changes the frame number of the measurements of frame "from", which must be
 * the queue's newest frame, to the higher number "to". No two swaps may end the
 * same frame, so a context needs this if it finds at its swap that another
 * context has reserved the number "from". Returns false, and changes nothing,
 * if some of those measurements have already been written to the file.
 */
bool row_queue_renumber(struct row_queue *queue, uint64_t from, uint64_t to);

/* Writes the queued measurements whose results are ready to the file, oldest
 * first and without waiting. It leaves the newest "spared" measurements alone,
 * because asking for their results would make the driver flush work that it has
 * not yet submitted.
 */
void row_queue_collect(struct row_queue *queue, size_t spared);

/* Call this when the context is going away, before calling row_queue_collect()
 * until the queue is empty. It lets the sources of metrics do what is needed to
 * make their last results arrive, and may block.
 */
void row_queue_prepare_last_reads(struct row_queue *queue);

/* Call this when no more results can arrive, as after a GPU reset. All queued
 * and future measurements get that status and no values.
 */
void row_queue_fail(struct row_queue *queue, uint32_t status);

/* Returns the measurement in progress, or NULL if there is none or
 * row_queue_abandon() gave it up.
 */
static inline struct sample *
row_queue_current(const struct row_queue *queue)
{
   return queue->open_is_abandoned ? NULL : queue->open;
}
