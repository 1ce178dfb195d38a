/* SPDX-License-Identifier: MIT */

/*
 * What the three files behind oa_stream_owner.h share:
 *
 *    oa_stream_owner.c     opens and closes the stream: its states and events
 *    oa_reader.c           decides which reader gets it
 *    oa_reader_reports.c   reads it for them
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

/* oa_stream_owner.c draws these. */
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
   OA_SUSPEND_FOR_CALLER = 1 << 1, /* see oa_stream_owner_pause() */
};

/* All that it takes to open a stream again. */
struct oa_stream_config {
   struct oa_perf_params params;
   uint64_t mdapi_id; /* the kernel's id of the set, if that is not ours */
   bool exclusive;
};

struct oa_stream_owner {
   /* Held, outside "lock", while the stream opens or closes, and while waiting
    * for another reader's fence, which keeps that reader from going away.
    */
   pthread_mutex_t open_close_lock;
   /* Guards the rest, the readers and their batches. It is never held across a
    * wait.
    */
   simple_mtx_t lock;

   enum oa_owner_state state;
   struct oa_stream stream;
   struct oa_stream_config loaded; /* means nothing while unloaded */
   struct list_head readers;
   struct oa_batch_queue queue;

   /* What the last interval that read Gen12's global unit found. */
   enum oa_global_unit global_unit;
   int64_t preempted_ns; /* when an interval was last found switched out */

   /* Suspends. */
   struct oa_logind logind;
   unsigned suspend_causes;   /* enum oa_suspend_cause */
   unsigned suspensions;      /* atomic: how many there have been */
   int64_t suspended_ticks;   /* when the last one began */
   int64_t close_deadline_ns; /* INT64_MAX unless one is waiting for us */

   int64_t forked_ns; /* when a child last got a copy of the descriptor */

   struct oa_poller poller;
   bool is_polling;
   int64_t busy_ns; /* the last tick that found a batch on the GPU */
};

#define OA_RETAIN_NOTHING INT64_MAX

struct oa_reader {
   struct list_head link;
   struct oa_stream_owner *owner;
   struct oa_submitter submitter; /* without fences in the library */

   unsigned acquisitions;
   bool keeps_open;
   int64_t used_ns;                 /* when it last acquired or submitted */
   struct oa_filter context;        /* for which it acquired the stream last */
   struct oa_stream_config granted; /* what it got then */

   int64_t retained_ticks; /* the history after this time is kept for it */
   int64_t recorded_opened_ticks; /* of the stream that it took records from */
};

/* Whether it has a measurement that still needs the set that it was granted.
 * Only the thread that builds a batch can submit it, so nobody else can wait
 * for one that is unsubmitted.
 */
static inline bool
oa_reader_needs_its_set(const struct oa_reader *reader)
{
   return reader->acquisitions || reader->submitter.unsubmitted_count;
}

void oa_owner_lock_both(struct oa_stream_owner *owner);
void oa_owner_unlock_both(struct oa_stream_owner *owner);

/* These need "lock", and do not wait. */

bool oa_owner_is_loaded(const struct oa_stream_owner *owner);

/* Whether report commands may be submitted. */
bool oa_owner_is_running(const struct oa_stream_owner *owner);

/* Has the stream opened again before its next use. */
void oa_owner_mark_stale(struct oa_stream_owner *owner);

void oa_owner_trim_history(struct oa_stream_owner *owner);

/* Moves the kernel's reports into the history, if that is safe now. */
void oa_owner_read(struct oa_stream_owner *owner);

/* The same, only if the kernel's buffer is filling up. */
void oa_owner_prevent_overflow(struct oa_stream_owner *owner);

void oa_owner_look_for_reset(struct oa_stream_owner *owner);

/* Makes sure that the stream that the reader was granted runs. It needs "lock",
 * and lets it go if it has to open the stream.
 */
enum oa_status oa_reader_keep_running(struct oa_reader *reader);

/* These need both locks, and let "lock" go while they wait for the GPU. The
 * reader is the one that the stream is opened for.
 */

/* Replaces the stream. With counters it chooses the set, and the kind of stream
 * that this process is allowed; config has the exponent and the context.
 */
enum oa_status oa_owner_load(struct oa_reader *reader,
                             const struct oa_request *counters,
                             struct oa_stream_config config);

/* Replaces the stream by the one that the reader was granted. */
enum oa_status oa_owner_restore(struct oa_reader *reader);

/* Opens what is loaded again, unless it is known to run. */
enum oa_status oa_owner_keep_running(struct oa_reader *reader);

void oa_owner_unload(struct oa_stream_owner *owner);

/* Waits for the queued batches, and makes the read that they put off. */
void oa_owner_clear_backlog(struct oa_stream_owner *owner);

/* Whether no stream may be opened now. It notices a wake-up at once. */
bool oa_owner_is_suspended(struct oa_stream_owner *owner);

#endif
