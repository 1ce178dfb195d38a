/* SPDX-License-Identifier: MIT */

/*
 * The one owner of a GPU's perf stream in this process. The kernel allows one
 * stream, with one set, so the owner decides who gets it, and changes or closes
 * it only once the GPU has passed every snapshot that counts on it.
 *
 * Its clients are readers. Any thread may call any function, and the owner does
 * its own locking. Calls that may wait for the GPU say so.
 */

#ifndef OA_STREAM_OWNER_H
#define OA_STREAM_OWNER_H

#include "hw/oa_sum.h"
#include "i915/oa_perf_fd.h"
#include "oa_fence.h"
#include "oa_history.h"

/* How long a finished interval waits for its reports, which the kernel hands
 * over within 10 ms, and how long a waiting client sleeps between reads.
 */
#define OA_STREAM_DEADLINE_NS 500000000
#define OA_STREAM_WAIT_US     1000

struct oa_stream_owner;
struct oa_reader;

/* Both arguments must outlast the owner, and the owner its readers. */
struct oa_stream_owner *oa_stream_owner_create(const struct oa_kernel *kernel,
                                               const struct oa_device *device);
void oa_stream_owner_destroy(struct oa_stream_owner *owner);

/* Closes the stream as for a suspend, until it is called with false. */
void oa_stream_owner_pause(struct oa_stream_owner *owner, bool paused);

/* For pthread_atfork(). The child does not keep the parent's stream. */
void oa_stream_owner_before_fork(struct oa_stream_owner *owner);
void oa_stream_owner_after_fork(struct oa_stream_owner *owner, bool in_child);

/* A driver's reader tells the owner of its batches, and so needs "fences". The
 * library's readers pass NULL: their users submit batches that nobody sees.
 *
 * An open stream keeps the GPU awake and other profilers out. So while a
 * driver's reader has it open, a thread closes it after 1 s without use, even
 * if it is acquired. The next use opens it again. For any reader, the thread
 * closes it while the machine is suspended.
 */
struct oa_reader *oa_reader_create(struct oa_stream_owner *owner,
                                   const struct oa_fence_ops *fences,
                                   struct oa_driver *driver);

/* It must have no batches left. Releases what it has acquired. */
void oa_reader_destroy(struct oa_reader *reader);

/* Getting the stream, and giving it back. */

struct oa_stream_request {
   const struct oa_request *counters; /* that some set supplies */
   uint64_t period_ns;      /* see oa_stream_exponent(); for a new stream */
   struct oa_filter filter; /* the context to be measured, if there is one */
   bool exclusive;          /* for oa_reader_take_records() */
};

/* The stream that was acquired or, with OA_STATUS_BUSY, is in the way. */
struct oa_stream_info {
   bool is_loaded; /* if not, the kernel found the context too busy */
   struct oa_perf_params params;
   bool exclusive;
   /* Only the reader's own batches are in the way: it should submit them, wait
    * for them, and ask again.
    */
   bool blocked_by_own_batches;
};

/* Keeps a set that serves the request loaded until the matching release. To
 * change the set it waits for the GPU.
 */
enum oa_status oa_reader_acquire(struct oa_reader *reader,
                                 const struct oa_stream_request *request,
                                 struct oa_stream_info *info);
void oa_reader_release(struct oa_reader *reader);

/* A released stream stays open for the reader's next acquire, until this call.
 * The last reader to make it closes the stream. It does nothing while the
 * reader has the stream acquired.
 */
void oa_reader_allow_close(struct oa_reader *reader);

/* How often the stream has been closed for a suspend. It takes no lock. */
unsigned oa_reader_suspension_count(const struct oa_reader *reader);

/* A driver's batches that hold report commands. */

struct oa_stream_batch;

/* For a batch that is being built, while the stream is acquired. On success it
 * takes over the reference to the fence.
 */
struct oa_stream_batch *oa_reader_add_batch(struct oa_reader *reader,
                                            struct oa_fence *fence);

/* Call before every batch, with NULL for one without report commands. It opens
 * the stream again if that has to be, which waits for the GPU. If that fails,
 * the batch must not run its report commands.
 */
enum oa_status oa_reader_before_submit(struct oa_reader *reader,
                                       struct oa_stream_batch *batch,
                                       int64_t *issued_ticks);
void oa_reader_after_submit(struct oa_reader *reader,
                            struct oa_stream_batch *batch);

/* Once the GPU has passed the commands, and their intervals are added up. */
void oa_reader_remove_batch(struct oa_reader *reader,
                            struct oa_stream_batch *batch);

/* Intervals. A mark is a time before the GPU ran an interval's commands, at
 * which the set that they were meant for was loaded.
 */

/* The same as oa_reader_before_submit(), for commands in a batch that the owner
 * is not told of. From the first mark on, the history is retained for this
 * reader: 23 minutes or 65,536 reports of it.
 */
enum oa_status oa_reader_before_external_batch(struct oa_reader *reader,
                                               int64_t *issued_ticks);

/* Tells that commands with that mark met a GPU reset, or got no report. A reset
 * may have stopped the OA unit, so the stream is reopened before its next use.
 * Returns the status for a missing report: lost, unless a suspend explains it.
 */
enum oa_status oa_reader_note_possible_reset(struct oa_reader *reader,
                                             int64_t issued_ticks);

/* Flags the outcome unless the interval's reports give certain counts, and for
 * one that needs the stream stores those in *stream_counts. It goes by what has
 * been read so far, and returns false if it awaits more.
 *
 * *pending_ns starts as 0, and notes since when reports are awaited. A caller
 * with no place for it passes NULL; the GPU's clock then times the deadline.
 */
bool oa_reader_check(struct oa_reader *reader, int64_t issued_ticks,
                     struct oa_interval *interval, int64_t *pending_ns,
                     struct oa_outcome *outcome,
                     struct oa_totals *stream_counts);

/* Moves the kernel's reports into the history, without waiting. Returns the
 * GPU's time at which the stream was last read.
 */
int64_t oa_reader_read(struct oa_reader *reader);

/* The reports themselves. */

/* The GPU's time, unwrapped. False if the kernel does not tell it. */
bool oa_reader_now(struct oa_reader *reader, int64_t *ticks);

/* Copies the first report after that time that has been read, and tells whether
 * the counters ran without a stop in between. Only the history after that time
 * is then retained for this reader.
 */
bool oa_reader_next_report(struct oa_reader *reader, int64_t after_ticks,
                           struct oa_timed_report *next, bool *continuous);

/* Reopens a stream whose last read found it silent, or that was closed. */
void oa_reader_reopen_if_stopped(struct oa_reader *reader);

/* For an exclusive reader: the kernel's records as they are, and their size. A
 * stream that had to be reopened gives the record of a lost buffer.
 */
size_t oa_reader_take_records(struct oa_reader *reader, void *records,
                              size_t room_B);

/* Sleeps until there may be reports. False if a signal came. */
bool oa_reader_wait(struct oa_reader *reader, int timeout_ms);

#endif
