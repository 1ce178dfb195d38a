/* SPDX-License-Identifier: MIT */

#include "oa_stream_owner.h"

#include <stdlib.h>

#include "util/list.h"
#include "util/os_time.h"
#include "util/simple_mtx.h"

#include "hw/oa_mdapi.h"
#include "i915/oa_access.h"
#include "i915/oa_config.h"
#include "i915/oa_records.h"
#include "oa_batch_queue.h"
#include "oa_stream.h"
#include "oa_ticker.h"

/* However often batches are submitted, the GPU's clock is read no more often.
 */
#define CHECK_INTERVAL_NS 10000000

/* The kernel hands a report over within two of its 5 ms polls. */
#define REPORT_LATENCY_MS 20

/* Together, they close an idle stream within 5 s. */
#define IDLE_NS       (4 * ONE_SECOND_IN_NS)
#define IDLE_CHECK_NS (ONE_SECOND_IN_NS / 4)

/* Moving the hold reopens the stream, so a context keeps it while it measures
 * at least this often.
 */
#define HOLD_KEPT_NS ONE_SECOND_IN_NS

#define RETAIN_NOTHING INT64_MAX

struct oa_stream_owner {
   /* Held, outside "lock", while the stream opens or closes, and while waiting
    * for another reader's fence, which keeps that reader from going away.
    */
   simple_mtx_t switch_lock;
   /* Guards the rest, the readers and their batches. It is never held across a
    * wait.
    */
   simple_mtx_t lock;

   struct oa_stream stream;
   /* While is_loaded, this is what the stream has, or will have once it is
    * opened again.
    */
   struct oa_stream_info loaded;
   bool is_loaded;
   uint64_t mdapi_id; /* the kernel's id of the loaded set, if it is not ours */
   bool is_suspect;   /* a reset may have stopped the OA unit */
   bool is_closing;   /* no report command may be submitted meanwhile */
   bool read_is_put_off; /* an interval waits for a read that is not safe yet */
   bool global_unit_read_zero; /* in the last interval that tried it */
   int64_t hold_used_ns;

   bool closes_when_idle; /* its readers are a driver's */
   bool is_ticking;
   struct oa_ticker ticker;
   bool was_used;   /* since the last tick */
   int64_t used_ns; /* the last tick that found it in use */

   struct list_head readers;
   struct oa_batch_queue queue;
};

struct oa_reader {
   struct list_head link;
   struct oa_stream_owner *owner;
   struct oa_submitter submitter; /* without fences in the library */

   unsigned acquisitions;
   bool keeps_open;
   struct oa_filter context; /* for which it acquired the stream last */
   int64_t retained_ticks;   /* the history after this time is kept for it */
};

/* The history. Here and below, a static function is called with "lock" held. */

static int64_t
oldest_wanted_ticks(const struct oa_stream_owner *owner)
{
   int64_t ticks = oa_batch_queue_oldest_mark(&owner->queue);

   list_for_each_entry(struct oa_reader, reader, &owner->readers, link)
      ticks = MIN2(ticks, reader->retained_ticks);
   return ticks;
}

static void
trim_history(struct oa_stream_owner *owner)
{
   oa_stream_trim_history(&owner->stream, oldest_wanted_ticks(owner));
}

/* Goes by the last look at the clock. After an overflow a read restarts the OA
 * unit, which must not happen under queued snapshots: then it returns false.
 */
static bool
drain(struct oa_stream_owner *owner)
{
   if (!oa_stream_has_history(&owner->stream))
      return true;
   if (oa_stream_may_have_overflowed(&owner->stream) &&
       oa_batch_queue_is_busy(&owner->queue))
      return false;

   if (!owner->loaded.exclusive) {
      trim_history(owner);
      oa_stream_drain(&owner->stream);
   }
   owner->read_is_put_off = false;
   return true;
}

static void
read_stream(struct oa_stream_owner *owner)
{
   if (owner->stream.fd >= 0 && oa_stream_read_clock(&owner->stream))
      owner->read_is_put_off = !drain(owner);
}

/* Keeps the kernel's buffer from overflowing. */
static void
tend_stream(struct oa_stream_owner *owner)
{
   if (owner->stream.fd >= 0 && oa_stream_read_clock(&owner->stream) &&
       oa_stream_is_filling(&owner->stream))
      drain(owner);
}

static bool
is_check_due(const struct oa_stream_owner *owner)
{
   return os_time_get_nano() - owner->stream.now_ns >= CHECK_INTERVAL_NS;
}

/* Any process can cause a GPU reset, and the kernel tells few of it. The other
 * sign is that the timer's reports have stopped.
 */
static void
look_for_reset(struct oa_stream_owner *owner)
{
   struct oa_stream *stream = &owner->stream;

   if (stream->fd < 0)
      return;
   owner->is_suspect |= oa_stream_was_reset(stream);
   tend_stream(owner);
   if (oa_stream_could_be_silent(stream) || oa_stream_is_silent(stream))
      drain(owner);
}

static bool
is_running(const struct oa_stream_owner *owner)
{
   return owner->stream.fd >= 0 && !owner->is_suspect && !owner->is_closing &&
          !oa_stream_is_silent(&owner->stream);
}

/* Opening and closing, with switch_lock too. The kernel waits for the GPU in
 * both, so "lock" is let go meanwhile.
 */

/* Results outlast the stream, so the reports that they need are read first. */
static void
read_last_reports(struct oa_stream_owner *owner)
{
   struct oa_stream *stream = &owner->stream;

   if (!oa_stream_has_history(&owner->stream) ||
       oldest_wanted_ticks(owner) == RETAIN_NOTHING)
      return;
   read_stream(owner);

   const int64_t needed_ticks = stream->now_ticks - stream->device->safe_ticks;
   for (unsigned waited_ms = 0; waited_ms < REPORT_LATENCY_MS &&
                                MAX2(stream->history.newest_ticks,
                                     oldest_wanted_ticks(owner)) < needed_ticks;
        waited_ms++) {
      simple_mtx_unlock(&owner->lock);
      os_time_sleep(1000);
      simple_mtx_lock(&owner->lock);
      read_stream(owner);
   }
}

static void
close_stream(struct oa_stream_owner *owner, bool ends_set)
{
   if (owner->stream.fd < 0)
      return;

   owner->is_closing = true;
   oa_batch_queue_wait(&owner->queue, &owner->lock);
   read_last_reports(owner);
   const int fd = oa_stream_detach(&owner->stream, ends_set);
   owner->is_closing = owner->is_suspect = owner->read_is_put_off = false;
   trim_history(owner);

   simple_mtx_unlock(&owner->lock);
   oa_perf_close(fd);
   simple_mtx_lock(&owner->lock);
}

static bool close_if_idle(void *data);

/* With a request it opens a new stream, and without one the loaded one again.
 */
static enum oa_status
open_stream(struct oa_reader *reader, const struct oa_stream_request *request)
{
   struct oa_stream_owner *owner = reader->owner;
   struct oa_stream *stream = &owner->stream;
   struct oa_perf_params params = owner->loaded.params;
   const struct oa_request *counters =
      request && !owner->mdapi_id ? request->counters : NULL;
   int fd;

   if (owner->closes_when_idle && !owner->is_ticking) {
      owner->is_ticking =
         oa_ticker_start(&owner->ticker, IDLE_CHECK_NS, close_if_idle, owner);
      if (!owner->is_ticking)
         return OA_STATUS_NO_MEMORY;
   }

   simple_mtx_unlock(&owner->lock);
   /* The open waits for the context anyway. Under the GuC it gives up after
    * half a second, and frees a page that the GPU has yet to write.
    */
   if (stream->device->generation->reports_per_context &&
       reader->submitter.fences)
      reader->submitter.fences->wait_for_render_slot(reader->submitter.driver);
   const enum oa_status status =
      request ? oa_access_open(stream->kernel, stream->device, counters,
                               &params, &fd)
              : oa_access_reopen(stream->kernel, stream->device, &params, &fd);
   simple_mtx_lock(&owner->lock);

   if (status == OA_STATUS_EXACT) {
      owner->loaded.params = params;
      oa_stream_attach(stream, fd, &params);
   }
   return status;
}

static enum oa_status
load(struct oa_reader *reader, const struct oa_stream_request *request,
     uint64_t mdapi_id)
{
   struct oa_stream_owner *owner = reader->owner;

   owner->loaded = (struct oa_stream_info){
      .params.exponent =
         oa_stream_exponent(owner->stream.device, request->period_ns),
      .params.filter = request->filter,
      .exclusive = request->exclusive,
   };
   owner->mdapi_id = mdapi_id;

   const enum oa_status status = open_stream(reader, request);
   owner->is_loaded = status == OA_STATUS_EXACT;
   owner->hold_used_ns = owner->stream.now_ns;
   return status;
}

/* Opens what is loaded again, unless it is known to run. */
static enum oa_status
keep_running(struct oa_reader *reader)
{
   struct oa_stream_owner *owner = reader->owner;

   if (is_running(owner))
      return OA_STATUS_EXACT;

   close_stream(owner, false);
   const enum oa_status status = open_stream(reader, NULL);

   /* If it failed, another process's set may be running by now. */
   oa_stream_mark_discontinuity(&owner->stream, status != OA_STATUS_EXACT);
   return status;
}

static void
unload(struct oa_stream_owner *owner)
{
   if (owner->is_loaded && owner->stream.fd < 0)
      oa_stream_mark_discontinuity(&owner->stream, true);
   close_stream(owner, true);
   owner->is_loaded = false;
}

/* Who gets the stream. */

static bool
is_loaded_set(void *data, int set)
{
   return ((const struct oa_perf_params *)data)->set == set;
}

static bool
filter_serves(const struct oa_stream_owner *owner,
              const struct oa_filter *context)
{
   const struct oa_device *device = owner->stream.device;
   const uint64_t key = owner->loaded.params.filter.key;

   if (key == context->key)
      return true;
   if (!key)
      return !device->generation->reports_per_context;
   return context->key && oa_filter_only_holds(device);
}

static bool
serves(struct oa_stream_owner *owner, const struct oa_stream_request *request,
       uint64_t mdapi_id)
{
   struct oa_perf_params *params = &owner->loaded.params;

   if (!owner->is_loaded || owner->loaded.exclusive || request->exclusive ||
       owner->mdapi_id != mdapi_id || !filter_serves(owner, &request->filter))
      return false;
   return mdapi_id ||
          oa_choose_set(&owner->stream.device->metrics, request->counters,
                        is_loaded_set, params) != OA_NO_SET;
}

/* Only the thread that builds a batch can submit it, so nobody else can wait
 * for one that is unsubmitted.
 */
static bool
is_in_use(const struct oa_stream_owner *owner, const struct oa_reader *asking)
{
   list_for_each_entry(struct oa_reader, reader, &owner->readers, link) {
      if (reader->acquisitions ||
          (reader != asking && reader->submitter.unsubmitted_count))
         return true;
   }
   return false;
}

/* Not in the library, whose users have batches that nobody can wait for. */
static bool
hold_can_move(const struct oa_reader *reader)
{
   return reader->submitter.fences && reader->context.key &&
          oa_filter_only_holds(reader->owner->stream.device);
}

/* Gives the hold to a reader that is served without it, if no other needs it.
 */
static void
move_hold(const struct oa_reader *reader)
{
   struct oa_stream_owner *owner = reader->owner;
   const struct oa_filter *context = &reader->context;
   struct oa_filter *holder = &owner->loaded.params.filter;

   if (!hold_can_move(reader))
      return;

   /* The callers look at the clock often enough. */
   const int64_t now_ns = owner->stream.now_ns;
   if (holder->key != context->key) {
      if (is_running(owner) && now_ns - owner->hold_used_ns < HOLD_KEPT_NS)
         return;
      *holder = *context;
      owner->is_suspect = owner->stream.fd >= 0;
   }
   owner->hold_used_ns = now_ns;
}

static void
lock_for_switch(struct oa_stream_owner *owner)
{
   simple_mtx_lock(&owner->switch_lock);
   simple_mtx_lock(&owner->lock);
}

static void
unlock_after_switch(struct oa_stream_owner *owner)
{
   simple_mtx_unlock(&owner->lock);
   simple_mtx_unlock(&owner->switch_lock);
}

/* The ticker's function. It also reads the stream for a program that sleeps. */
static bool
close_if_idle(void *data)
{
   struct oa_stream_owner *owner = data;

   lock_for_switch(owner);
   const int64_t now_ns = os_time_get_nano();
   if (owner->was_used || oa_batch_queue_is_busy(&owner->queue))
      owner->used_ns = now_ns;
   owner->was_used = false;

   if (now_ns - owner->used_ns < IDLE_NS)
      tend_stream(owner);
   else if (is_in_use(owner, NULL))
      close_stream(owner, false);
   else
      unload(owner);

   const bool goes_on = owner->is_ticking = owner->stream.fd >= 0;
   unlock_after_switch(owner);
   return goes_on;
}

/* keep_running() for a caller that holds only "lock". */
static enum oa_status
lock_and_keep_running(struct oa_reader *reader)
{
   struct oa_stream_owner *owner = reader->owner;

   if (is_running(owner))
      return OA_STATUS_EXACT;

   simple_mtx_unlock(&owner->lock);
   lock_for_switch(owner);
   const enum oa_status status = keep_running(reader);
   simple_mtx_unlock(&owner->switch_lock);
   return status;
}

enum oa_status
oa_reader_acquire(struct oa_reader *reader,
                  const struct oa_stream_request *request,
                  struct oa_stream_info *info)
{
   struct oa_stream_owner *owner = reader->owner;
   enum oa_status status = OA_STATUS_BUSY;
   bool blocked_by_own_batches = false;

   /* Metrics Discovery replaces its set between queries. */
   const uint64_t mdapi_id =
      request->counters->mdapi
         ? oa_config_id(owner->stream.kernel, OA_MDAPI_GUID)
         : 0;
   if (request->counters->mdapi && !mdapi_id && oa_ran_out_of_descriptors()) {
      *info = (struct oa_stream_info){0};
      return OA_STATUS_NO_DESCRIPTORS;
   }

   lock_for_switch(owner);
   reader->context = request->filter;
   if (serves(owner, request, mdapi_id)) {
      /* A client that measures draw after draw pays for this only now and then.
       */
      if (oa_batch_queue_is_empty(&owner->queue) || is_check_due(owner))
         look_for_reset(owner);
      move_hold(reader);
      status = keep_running(reader);
   } else if (is_in_use(owner, reader)) {
      status = OA_STATUS_BUSY;
   } else if (reader->submitter.batch_count) {
      blocked_by_own_batches = true;
   } else {
      unload(owner);
      status = load(reader, request, mdapi_id);
   }

   if (status == OA_STATUS_EXACT) {
      reader->acquisitions++;
      reader->keeps_open = true;
      owner->was_used = true;
   }
   *info = owner->loaded;
   info->blocked_by_own_batches = blocked_by_own_batches;
   unlock_after_switch(owner);
   return status;
}

void
oa_reader_release(struct oa_reader *reader)
{
   simple_mtx_lock(&reader->owner->lock);
   reader->acquisitions--;
   simple_mtx_unlock(&reader->owner->lock);
}

static void
close_if_unwanted(struct oa_stream_owner *owner)
{
   list_for_each_entry(struct oa_reader, reader, &owner->readers, link) {
      if (reader->keeps_open)
         return;
   }
   unload(owner);
}

void
oa_reader_allow_close(struct oa_reader *reader)
{
   lock_for_switch(reader->owner);
   reader->keeps_open = reader->acquisitions > 0;
   close_if_unwanted(reader->owner);
   unlock_after_switch(reader->owner);
}

struct oa_stream_owner *
oa_stream_owner_create(const struct oa_kernel *kernel,
                       const struct oa_device *device)
{
   struct oa_stream_owner *owner = calloc(1, sizeof(*owner));
   if (!owner)
      return NULL;

   simple_mtx_init(&owner->switch_lock, mtx_plain);
   simple_mtx_init(&owner->lock, mtx_plain);
   oa_stream_init(&owner->stream, kernel, device);
   list_inithead(&owner->readers);
   oa_batch_queue_init(&owner->queue);
   return owner;
}

void
oa_stream_owner_destroy(struct oa_stream_owner *owner)
{
   if (!owner)
      return;

   oa_ticker_stop(&owner->ticker);

   /* A screen can be destroyed while its contexts live on. */
   if (owner->stream.fd >= 0)
      oa_perf_close(owner->stream.fd);
   oa_history_finish(&owner->stream.history);
   simple_mtx_destroy(&owner->lock);
   simple_mtx_destroy(&owner->switch_lock);
   free(owner);
}

struct oa_reader *
oa_reader_create(struct oa_stream_owner *owner,
                 const struct oa_fence_ops *fences, struct oa_driver *driver)
{
   struct oa_reader *reader = malloc(sizeof(*reader));
   if (!reader)
      return NULL;

   *reader = (struct oa_reader){
      .owner = owner,
      .submitter = {.fences = fences, .driver = driver},
      .retained_ticks = RETAIN_NOTHING,
   };
   simple_mtx_lock(&owner->lock);
   list_addtail(&reader->link, &owner->readers);
   owner->closes_when_idle = fences != NULL;
   simple_mtx_unlock(&owner->lock);
   return reader;
}

void
oa_reader_destroy(struct oa_reader *reader)
{
   if (!reader)
      return;

   struct oa_stream_owner *owner = reader->owner;
   lock_for_switch(owner);
   list_del(&reader->link);
   if (hold_can_move(reader) &&
       reader->context.key == owner->loaded.params.filter.key) {
      owner->loaded.params.filter = (struct oa_filter){0};
      owner->hold_used_ns -= HOLD_KEPT_NS;
   }
   close_if_unwanted(owner);
   trim_history(owner);
   unlock_after_switch(owner);
   free(reader);
}

struct oa_stream_batch *
oa_reader_add_batch(struct oa_reader *reader, struct oa_fence *fence)
{
   simple_mtx_lock(&reader->owner->lock);
   struct oa_stream_batch *batch =
      oa_batch_queue_add(&reader->owner->queue, &reader->submitter, fence);
   simple_mtx_unlock(&reader->owner->lock);
   return batch;
}

enum oa_status
oa_reader_before_submit(struct oa_reader *reader, struct oa_stream_batch *batch,
                        int64_t *mark)
{
   struct oa_stream_owner *owner = reader->owner;
   enum oa_status status = OA_STATUS_EXACT;

   simple_mtx_lock(&owner->lock);
   owner->stream.batches++;
   if (is_check_due(owner))
      tend_stream(owner);

   /* A program that keeps the GPU busy would put the read off for ever. */
   if (batch && owner->read_is_put_off && !reader->submitter.submitting_count) {
      simple_mtx_unlock(&owner->lock);
      lock_for_switch(owner);
      oa_batch_queue_wait(&owner->queue, &owner->lock);
      read_stream(owner);
      simple_mtx_unlock(&owner->switch_lock);
   }

   if (batch && !reader->submitter.submitting_count) {
      move_hold(reader);
      status = lock_and_keep_running(reader);
   }

   *mark = owner->stream.now_ticks;
   if (batch) {
      oa_batch_queue_before_submit(batch, *mark);
      owner->was_used = true;
   }
   simple_mtx_unlock(&owner->lock);
   return status;
}

void
oa_reader_after_submit(struct oa_reader *reader, struct oa_stream_batch *batch)
{
   simple_mtx_lock(&reader->owner->lock);
   oa_batch_queue_after_submit(batch);
   simple_mtx_unlock(&reader->owner->lock);
}

void
oa_reader_remove_batch(struct oa_reader *reader, struct oa_stream_batch *batch)
{
   simple_mtx_lock(&reader->owner->lock);
   oa_batch_queue_remove(batch);
   simple_mtx_unlock(&reader->owner->lock);
}

enum oa_status
oa_reader_mark(struct oa_reader *reader, int64_t *mark)
{
   struct oa_stream_owner *owner = reader->owner;

   simple_mtx_lock(&owner->lock);
   owner->stream.batches++;
   look_for_reset(owner);
   const enum oa_status status = lock_and_keep_running(reader);
   *mark = owner->stream.now_ticks;
   reader->retained_ticks = MIN2(reader->retained_ticks, *mark);
   simple_mtx_unlock(&owner->lock);
   return status;
}

static void
suspect_reset(struct oa_stream_owner *owner, int64_t mark)
{
   if (owner->stream.fd >= 0 && mark >= owner->stream.opened_ticks)
      owner->is_suspect = true;
}

void
oa_reader_suspect_reset(struct oa_reader *reader, int64_t mark)
{
   simple_mtx_lock(&reader->owner->lock);
   suspect_reset(reader->owner, mark);
   simple_mtx_unlock(&reader->owner->lock);
}

/* Whether the reports up to a time, which are not there, may still come. */
static bool
may_still_come(struct oa_stream_owner *owner, int64_t ticks,
               int64_t *pending_ns)
{
   const struct oa_stream *stream = &owner->stream;

   if (!oa_stream_has_history(&owner->stream) ||
       oa_stream_has_overflowed(stream) ||
       !oa_history_is_continuous(&stream->history, ticks, ticks, INT64_MAX))
      return false;
   if (!pending_ns)
      return stream->read_ticks - ticks <=
             (int64_t)oa_ns_to_ticks(stream->device, OA_STREAM_DEADLINE_NS);

   if (*pending_ns == 0 || owner->read_is_put_off)
      *pending_ns = os_time_get_nano();
   return os_time_get_nano() - *pending_ns <= OA_STREAM_DEADLINE_NS;
}

/* A unit that answered while it was off may have been stopped by a reset. */
static void
check_units(struct oa_stream_owner *owner, int64_t mark,
            const struct oa_interval *interval, struct oa_outcome *outcome)
{
   const enum oa_global_unit global = interval->wanted.global_counters
                                         ? oa_interval_global_unit(interval)
                                         : OA_GLOBAL_UNIT_RAN;

   if (global == OA_GLOBAL_UNIT_STOOD_STILL ||
       oa_interval_has_blank_report(owner->stream.device, interval)) {
      oa_outcome_flag(outcome, OA_STATUS_REPORTS_LOST);
      suspect_reset(owner, mark);
   } else if (global == OA_GLOBAL_UNIT_READ_ZERO) {
      oa_outcome_lose(outcome, OA_STATUS_UNREADABLE, OA_INPUT_B_C);
      /* If a new stream does not help, no later one will. */
      if (!owner->global_unit_read_zero)
         suspect_reset(owner, mark);
   }
   if (interval->wanted.global_counters)
      owner->global_unit_read_zero = global == OA_GLOBAL_UNIT_READ_ZERO;
}

bool
oa_reader_check(struct oa_reader *reader, int64_t mark,
                const struct oa_interval *interval, int64_t *pending_ns,
                struct oa_outcome *outcome, struct oa_totals *long_counts)
{
   struct oa_stream_owner *owner = reader->owner;
   int64_t end_ticks;

   simple_mtx_lock(&owner->lock);
   enum oa_coverage coverage =
      oa_stream_cover(&owner->stream, mark, interval, long_counts, &end_ticks);
   if (coverage == OA_COVERAGE_PENDING &&
       !may_still_come(owner, end_ticks, pending_ns))
      coverage = OA_COVERAGE_LOST;

   if (coverage == OA_COVERAGE_LOST)
      oa_outcome_flag(outcome, OA_STATUS_REPORTS_LOST);
   else if (coverage == OA_COVERAGE_COMPLETE)
      check_units(owner, mark, interval, outcome);
   simple_mtx_unlock(&owner->lock);
   return coverage != OA_COVERAGE_PENDING;
}

int64_t
oa_reader_read(struct oa_reader *reader)
{
   simple_mtx_lock(&reader->owner->lock);
   read_stream(reader->owner);
   const int64_t read_ticks = reader->owner->stream.read_ticks;
   simple_mtx_unlock(&reader->owner->lock);
   return read_ticks;
}

bool
oa_reader_now(struct oa_reader *reader, int64_t *ticks)
{
   struct oa_stream_owner *owner = reader->owner;

   simple_mtx_lock(&owner->lock);
   const bool known = oa_stream_read_clock(&owner->stream);
   *ticks = owner->stream.now_ticks;
   simple_mtx_unlock(&owner->lock);
   return known;
}

bool
oa_reader_next_report(struct oa_reader *reader, int64_t after_ticks,
                      struct oa_timed_report *next, bool *continuous)
{
   const struct oa_history *history = &reader->owner->stream.history;

   simple_mtx_lock(&reader->owner->lock);
   reader->retained_ticks = after_ticks;
   const struct oa_timed_report *found = oa_history_next(history, after_ticks);
   if (found) {
      *next = *found;
      *continuous = oa_history_is_continuous(history, after_ticks, after_ticks,
                                             found->ticks);
   }
   simple_mtx_unlock(&reader->owner->lock);
   return found != NULL;
}

void
oa_reader_revive(struct oa_reader *reader)
{
   simple_mtx_lock(&reader->owner->lock);
   lock_and_keep_running(reader);
   simple_mtx_unlock(&reader->owner->lock);
}

size_t
oa_reader_take_records(struct oa_reader *reader, void *records, size_t room_B)
{
   struct oa_stream_owner *owner = reader->owner;
   size_t size_B = 0;

   simple_mtx_lock(&owner->lock);
   if (owner->stream.fd >= 0 && oa_stream_read_clock(&owner->stream))
      size_B = oa_stream_take_records(&owner->stream, records, room_B);
   if (!is_running(owner) && lock_and_keep_running(reader) == OA_STATUS_EXACT)
      size_B = oa_records_write_buffer_lost(records);
   simple_mtx_unlock(&owner->lock);
   return size_B;
}

bool
oa_reader_wait(struct oa_reader *reader, int timeout_ms)
{
   simple_mtx_lock(&reader->owner->lock);
   const int fd = reader->owner->stream.fd;
   simple_mtx_unlock(&reader->owner->lock);

   return oa_perf_wait(fd, timeout_ms);
}
