/* SPDX-License-Identifier: MIT */

/*
 * This folder manages the i915 perf stream: the file descriptor that keeps the
 * GPU's counter hardware (the OA unit) switched on, and delivers its periodic
 * reports.
 *
 * The kernel allows one stream for each GPU, with one metric set. So each
 * process has one owner of the stream, which decides who gets it. The owner
 * changes or closes the stream only after the GPU has executed every report
 * command (MI_REPORT_PERF_COUNT) that depends on it, because such a command may
 * hang the GPU if the OA unit is off.
 *
 * The owner's clients are called readers. Each GL context that measures has
 * one, and so does each query, sampler and recorder of libcrocus-perf. Any
 * thread may call any function here, and the owner does its own locking.
 * Functions that may wait for the GPU say so.
 */

#ifndef OA_STREAM_OWNER_H
#define OA_STREAM_OWNER_H

#include "hw/oa_sum.h"
#include "i915/oa_perf_fd.h"
#include "oa_fence.h"
#include "oa_history.h"

/* A finished measurement waits at most OA_STREAM_DEADLINE_NS for the reports of
 * the i915 perf stream, which normally arrive within 10 ms. A thread that waits
 * for them sleeps OA_STREAM_WAIT_US between reads.
 */
#define OA_STREAM_DEADLINE_NS 500000000
#define OA_STREAM_WAIT_US     1000

struct oa_stream_owner;
struct oa_reader;

/* Creates the object that opens and closes a GPU's i915 perf stream, and shares
 * it among the clients in this process. "kernel" and "device" must outlive it,
 * and it must outlive every oa_reader (client) created from it.
 */
struct oa_stream_owner *oa_stream_owner_create(const struct oa_kernel *kernel,
                                               const struct oa_device *device);
void oa_stream_owner_destroy(struct oa_stream_owner *owner);

/* With "paused" true, closes the i915 perf stream and keeps it closed, as
 * during a system suspend. With false, allows it to open again.
 */
void oa_stream_owner_pause(struct oa_stream_owner *owner, bool paused);

/* Handlers for pthread_atfork(). The child closes its copy of the parent's i915
 * perf stream, which would otherwise keep the counter hardware on and lock
 * other profilers out.
 */
void oa_stream_owner_before_fork(struct oa_stream_owner *owner);
void oa_stream_owner_after_fork(struct oa_stream_owner *owner, bool in_child);

/*
 * Creates a reader, which is one client of the i915 perf stream that "owner"
 * manages. A GL driver registers its batches with the owner, and passes the
 * callbacks "fences" so that the owner can wait for those batches. Our library,
 * libcrocus-perf, passes NULL, because its users submit batches that we never
 * see.
 *
 * An open stream keeps the GPU awake and locks other profilers out. So a
 * background thread closes a GL driver's stream after 1 s without use, even
 * while it is acquired, and the next use reopens it. The same thread closes any
 * reader's stream during a system suspend.
 */
struct oa_reader *oa_reader_create(struct oa_stream_owner *owner,
                                   const struct oa_fence_ops *fences,
                                   struct oa_driver *driver);

/* Destroys the reader, and releases the i915 perf stream if the reader has
 * acquired it. All of its batches must have been removed.
 */
void oa_reader_destroy(struct oa_reader *reader);

struct oa_stream_request {
   /* The counters to measure; one metric set must supply them all. */
   const struct oa_request *counters;

   /* The longest acceptable time between the i915 perf stream's periodic
    * reports, or 0 for the default. It applies only if a new stream has to be
    * opened.
    */
   uint64_t period_ns;

   struct oa_filter filter; /* the GPU context to measure, if any */

   /* Share the i915 perf stream with no other client. A recorder needs this,
    * because it takes the kernel's records for itself.
    */
   bool exclusive;
};

/* Describes the i915 perf stream that oa_reader_acquire() obtained. If that
 * call failed with OA_STATUS_BUSY, this describes the existing stream that was
 * in the way.
 */
struct oa_stream_info {
   /* Whether the process has an i915 perf stream. If oa_reader_acquire()
    * returned OA_STATUS_BUSY and this is false, the cause was not another
    * stream: the GPU context to be measured was too busy for the kernel to open
    * a stream for it.
    */
   bool is_loaded;

   struct oa_perf_params params;
   bool exclusive;
   /* True if the i915 perf stream cannot switch to the requested metric set
    * yet, but only because the caller's own batches still need the present set.
    * The caller should submit those batches, wait for them, and call
    * oa_reader_acquire() again.
    */
   bool blocked_by_own_batches;
};

/* Opens or joins the process's i915 perf stream, with a metric set that has the
 * requested counters. The client can measure with that set until the matching
 * oa_reader_release(). If the set has to change, this waits for the GPU.
 */
enum oa_status oa_reader_acquire(struct oa_reader *reader,
                                 const struct oa_stream_request *request,
                                 struct oa_stream_info *info);
void oa_reader_release(struct oa_reader *reader);

/* Says that this client does not expect to use the i915 perf stream again soon.
 * Until this call a released stream stays open, so that the next
 * oa_reader_acquire() is cheap. The stream closes once all clients have called
 * this. The call does nothing while the client has the stream acquired.
 */
void oa_reader_allow_close(struct oa_reader *reader);

/* Returns how often the i915 perf stream has been closed for a system suspend
 * or a pause. A caller compares two such counts to see whether a measurement
 * was interrupted. It takes no lock.
 */
unsigned oa_reader_suspension_count(const struct oa_reader *reader);

/* The record of a driver's batch that contains MI_REPORT_PERF_COUNT commands,
 * and so needs the i915 perf stream to stay open.
 */

struct oa_stream_batch;

/* Registers a batch that is still being built and will contain
 * MI_REPORT_PERF_COUNT commands, so that the i915 perf stream stays open for
 * it. oa_reader_acquire() must have succeeded. On success the result takes over
 * the reference to the fence. Returns NULL if out of memory.
 */
struct oa_stream_batch *oa_reader_add_batch(struct oa_reader *reader,
                                            struct oa_fence *fence);

/* Call this before submitting any batch. Pass NULL for a batch without
 * MI_REPORT_PERF_COUNT commands. It reopens the i915 perf stream if necessary,
 * which waits for the GPU, and stores the GPU's time in *issued_ticks. If it
 * fails, the counter hardware may be off, so the caller must remove those
 * commands from the batch.
 */
enum oa_status oa_reader_before_submit(struct oa_reader *reader,
                                       struct oa_stream_batch *batch,
                                       int64_t *issued_ticks);
void oa_reader_after_submit(struct oa_reader *reader,
                            struct oa_stream_batch *batch);

/* Records that a batch no longer needs the i915 perf stream to stay open. Call
 * this once the GPU has executed its MI_REPORT_PERF_COUNT commands and their
 * results have been added up.
 */
void oa_reader_remove_batch(struct oa_reader *reader,
                            struct oa_stream_batch *batch);

/* libcrocus-perf calls this instead of oa_reader_before_submit() when it writes
 * commands into a user's batch, whose submission we never see. It makes sure
 * that the i915 perf stream runs, and stores the GPU's time in *issued_ticks.
 * From the first call on, the stream's reports are kept for this reader, but
 * for no more than 23 minutes, and no more than 65,536 reports.
 */
enum oa_status oa_reader_before_external_batch(struct oa_reader *reader,
                                               int64_t *issued_ticks);

/* Call this if commands that were submitted at the GPU time issued_ticks, or
 * later, were hit by a GPU reset or wrote no counter report. A reset may have
 * stopped the counter hardware, so the i915 perf stream is reopened before its
 * next use. Returns the status for a measurement whose report is missing:
 * OA_STATUS_SUSPENDED if there has been a system suspend since, else
 * OA_STATUS_REPORTS_LOST.
 */
enum oa_status oa_reader_note_possible_reset(struct oa_reader *reader,
                                             int64_t issued_ticks);

/*
 * Checks an interval of GPU work against the reports read from the i915 perf
 * stream so far, and marks its hardware counters as lost in *outcome if they
 * cannot be trusted. For a long or preempted interval, it stores the counts
 * from the stream in *stream_counts. Returns false if more reports are needed;
 * call it again later.
 *
 * issued_ticks is a GPU time before the interval ran, such as that of its
 * batch's submission, at which the stream already had the interval's metric
 * set. Set *pending_ns to 0 before the first call. The function stores in it
 * when it began to wait, so that it can time out. If pending_ns is NULL, the
 * timeout runs from the end of the interval instead.
 */
bool oa_reader_check(struct oa_reader *reader, int64_t issued_ticks,
                     struct oa_interval *interval, int64_t *pending_ns,
                     struct oa_outcome *outcome,
                     struct oa_totals *stream_counts);

/* Reads and keeps the new reports of the i915 perf stream, without waiting.
 * Returns the GPU's time at which the stream was last read.
 */
int64_t oa_reader_read(struct oa_reader *reader);

/* Reads the GPU's clock, extended to 64 bits so that it does not wrap. Returns
 * false if the kernel refuses.
 */
bool oa_reader_now(struct oa_reader *reader, int64_t *ticks);

/* Copies the first report of the i915 perf stream after the GPU time
 * after_ticks to *next, or returns false if none has been read yet. *continuous
 * says whether the counters ran without interruption up to that report. Earlier
 * reports are no longer kept for this reader.
 */
bool oa_reader_next_report(struct oa_reader *reader, int64_t after_ticks,
                           struct oa_timed_report *next, bool *continuous);

/* Reopens the i915 perf stream if it was closed, or if the last read found that
 * its reports have stopped.
 */
void oa_reader_reopen_if_stopped(struct oa_reader *reader);

/* Copies the records of the i915 perf stream unchanged, and returns their size
 * in bytes. The reader must have acquired the stream exclusively. If the stream
 * had to be reopened, the result is one "buffer lost" record.
 */
size_t oa_reader_take_records(struct oa_reader *reader, void *records,
                              size_t room_B);

/* Sleeps until the i915 perf stream may have reports, or for timeout_ms.
 * Returns false if a signal interrupted the wait.
 */
bool oa_reader_wait(struct oa_reader *reader, int timeout_ms);

#endif
