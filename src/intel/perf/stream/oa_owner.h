/* SPDX-License-Identifier: MIT */

/*
 * The private declarations of the three files that implement oa_stream_owner.h,
 * which shares the i915 perf stream among its clients ("readers"):
 *
 *    oa_stream_owner.c     opens and closes the stream, as a state machine
 *    oa_reader.c           decides which reader gets the stream
 *    oa_reader_reports.c   gives readers the stream's reports
 */

#ifndef OA_OWNER_H
#define OA_OWNER_H

#include <pthread.h>

#include "util/list.h"
#include "util/simple_mtx.h"

#include "oa_batch_queue.h"
#include "oa_logind.h"
#include "oa_poller.h"
#include "oa_stream.h"
#include "oa_stream_owner.h"

/* The states of the process's i915 perf stream. The top of oa_stream_owner.c
 * explains each, with a diagram.
 */
enum oa_owner_state {
   OA_OWNER_UNLOADED,
   OA_OWNER_PARKED,
   OA_OWNER_RUNNING,
   OA_OWNER_BACKLOGGED,
   OA_OWNER_STALE,
   OA_OWNER_CLOSING,
   OA_OWNER_SUSPENDED,
};

enum oa_suspend_cause {
   OA_SUSPEND_FOR_SLEEP = 1 << 0,
   /* The program asked for a pause, through oa_stream_owner_pause(). */
   OA_SUSPEND_FOR_CALLER = 1 << 1,
};

/* Everything that is needed to reopen an i915 perf stream with the same
 * settings.
 */
struct oa_stream_config {
   struct oa_perf_params params;

   /* The kernel's id of the metric set that Intel's Metrics Discovery library
    * uploaded; 0 if the set is one of ours.
    */
   uint64_t mdapi_id;

   bool exclusive;
};

struct oa_stream_owner {
   /* Held while the i915 perf stream opens or closes. It is also held while
    * waiting for a GL context's batch, which keeps that context's entry in
    * "readers" (the list of the stream's clients) from being destroyed during
    * the wait. A thread that needs both this mutex and the member "lock" must
    * take this one first.
    */
   pthread_mutex_t open_close_lock;
   /* Guards the members below, every client of the i915 perf stream in the list
    * "readers", and those clients' batches. It is never held while waiting.
    */
   simple_mtx_t lock;

   enum oa_owner_state state;
   struct oa_stream stream;

   /* The settings with which the i915 perf stream is open, or will be reopened
    * at its next use. They are not valid in the state OA_OWNER_UNLOADED, in
    * which no settings have been chosen.
    */
   struct oa_stream_config loaded;

   struct list_head readers;
   struct oa_batch_queue queue;

   /* Whether Gen12's counter unit for the whole GPU (OAG) was running in the
    * last measurement that read it. When the unit first reads as zero, we
    * reopen the i915 perf stream in case that restarts it. This member keeps us
    * from reopening the stream again if the unit still reads as zero.
    */
   enum oa_global_unit global_unit;
   /* The CPU time at which a measurement was last found to be preempted. Other
    * contexts' counts can be removed reliably from such a measurement only if
    * the i915 perf stream was opened for the measuring GPU context. So for a
    * second after this time, we wait less long before we take the stream from
    * an idle context and reopen it for one that is measuring.
    */
   int64_t preempted_ns;

   /* The members from here to close_deadline_ns serve to close the stream
    * during a system suspend.
    */
   struct oa_logind logind;
   unsigned suspend_causes; /* a mask of enum oa_suspend_cause */
   unsigned suspensions;    /* the number of suspends so far; atomic */
   int64_t suspended_ticks; /* the GPU time at which the last suspend began */

   /* The CPU time at which to stop waiting for the GPU's batches and close the
    * i915 perf stream anyway. It is INT64_MAX (no deadline) unless a system
    * suspend is waiting for the stream to close.
    */
   int64_t close_deadline_ns;

   /* The CPU time at which fork() last gave a child a copy of the i915 perf
    * stream's descriptor. Until the child closes that copy, the kernel refuses
    * to open another stream. So for a short while after this time, we retry an
    * open that fails for that reason.
    */
   int64_t forked_ns;

   struct oa_poller poller;
   bool is_polling;

   /* The CPU time at which the background thread last saw an unfinished batch
    * in "queue". That thread closes the i915 perf stream once it has been
    * unused for a while, and it counts the stream as in use up to this time.
    */
   int64_t busy_ns;
};

#define OA_RETAIN_NOTHING INT64_MAX

struct oa_reader {
   struct list_head link;
   struct oa_stream_owner *owner;

   /* Counts this client's batches that need the i915 perf stream, and has the
    * callbacks for waiting for them. The callbacks (submitter.fences) are NULL
    * if the client is part of our library, libcrocus-perf, and not a GL driver,
    * because the library's users submit batches that we never see.
    */
   struct oa_submitter submitter;

   unsigned acquisitions;
   bool keeps_open;

   /* When this client of the i915 perf stream last acquired the stream or
    * submitted a batch. If that is long ago, the stream may be closed or given
    * to another client.
    */
   int64_t used_ns;

   /* The GPU context that this client last asked to measure. The i915 perf
    * stream may be open for another one, or for the whole GPU.
    */
   struct oa_filter context;

   /* The i915 perf stream's settings when this client last acquired it. They
    * are restored if another client has taken the stream over meanwhile.
    */
   struct oa_stream_config granted;

   /* The i915 perf stream's reports after this GPU time must be kept for this
    * client; OA_RETAIN_NOTHING if it needs none.
    */
   int64_t retained_ticks;

   /* For a client that records the i915 perf stream to a file: the GPU time at
    * which the stream that it last read was opened. If the present stream's
    * time differs, it was reopened, and the recording must show a gap.
    */
   int64_t recorded_opened_ticks;
};

/* Returns whether this client of the i915 perf stream still needs the stream to
 * keep the metric set that the client acquired. That is so until the client has
 * released the stream and has submitted all its batches with
 * MI_REPORT_PERF_COUNT commands. An unsubmitted batch counts because another
 * thread that wants to change the set cannot just wait for it: only the thread
 * that builds a batch can submit it.
 */
static inline bool
oa_reader_needs_its_set(const struct oa_reader *reader)
{
   return reader->acquisitions || reader->submitter.unsubmitted_count;
}

void oa_owner_lock_both(struct oa_stream_owner *owner);
void oa_owner_unlock_both(struct oa_stream_owner *owner);

/* The functions from here to oa_owner_look_for_reset() need owner->lock, and
 * never wait.
 */

bool oa_owner_is_loaded(const struct oa_stream_owner *owner);

/* Returns whether the counter hardware is known to be on, so that batches with
 * MI_REPORT_PERF_COUNT may be submitted.
 */
bool oa_owner_is_running(const struct oa_stream_owner *owner);

/* Marks the i915 perf stream to be closed and reopened before its next use. */
void oa_owner_mark_stale(struct oa_stream_owner *owner);

void oa_owner_trim_history(struct oa_stream_owner *owner);

/* Moves the reports of the i915 perf stream from the kernel into
 * owner->stream.history. If the kernel's buffer may have overflowed while
 * batches are queued, the read is deferred, because it would restart the
 * counter hardware while those batches need it.
 */
void oa_owner_read(struct oa_stream_owner *owner);

/* Moves the reports of the i915 perf stream into owner->stream.history, but
 * only if the kernel's buffer may be half full.
 */
void oa_owner_prevent_overflow(struct oa_stream_owner *owner);

void oa_owner_look_for_reset(struct oa_stream_owner *owner);

/* Makes sure that the i915 perf stream is running with the settings that it had
 * when this client acquired it (reader->granted). Call it with owner->lock,
 * which it releases for a while if it has to open the stream.
 */
enum oa_status oa_reader_keep_running(struct oa_reader *reader);

/* The caller of the functions below must hold both owner->open_close_lock and
 * owner->lock. They release owner->lock while they wait for the GPU. Where they
 * take a "reader", it is the client for which the i915 perf stream is being
 * opened.
 */

/* Closes the present i915 perf stream and opens a new one. It picks a metric
 * set for "counters", and the kind of stream that this process has permission
 * for. "config" gives the sampling period and the GPU context.
 */
enum oa_status oa_owner_load(struct oa_reader *reader,
                             const struct oa_request *counters,
                             struct oa_stream_config config);

/* Closes the present i915 perf stream, and opens one with the settings that
 * this client last acquired (reader->granted).
 */
enum oa_status oa_owner_restore(struct oa_reader *reader);

/* Reopens the i915 perf stream with its present settings, unless it is known to
 * be running.
 */
enum oa_status oa_owner_keep_running(struct oa_reader *reader);

void oa_owner_unload(struct oa_stream_owner *owner);

/* Waits for the queued batches, and then reads the i915 perf stream. Use this
 * if the kernel's buffer may have overflowed: a read then restarts the counter
 * hardware, which must not happen while batches need it.
 */
void oa_owner_clear_backlog(struct oa_stream_owner *owner);

/* Returns whether the i915 perf stream must stay closed, because the machine is
 * suspending or the program has called oa_stream_owner_pause(). It first reads
 * any new messages from systemd-logind, so that it notices at once when the
 * machine has woken up.
 */
bool oa_owner_is_suspended(struct oa_stream_owner *owner);

#endif
