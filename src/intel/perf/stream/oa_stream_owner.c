/* SPDX-License-Identifier: MIT */

/*
 * Opens and closes the i915 perf stream, as a state machine. The stream's
 * descriptor is open in the states inside the box.
 *
 *                    +----------------------------------------------+
 *            OPEN    |              DEFER_READ                      |
 *  UNLOADED -------> | RUNNING ---------------------> BACKLOGGED    |
 *     ^              |  ^ | | <---------------------   |    |       |
 *     |              |  | | |          READ            |    |       |
 *     | UNLOAD       |  | | | INVALIDATE    INVALIDATE |    |       |
 *     |      OPEN    |  | | +---------> STALE <--------+    |       |
 *   PARKED ----------|--+ |               |                 |       |
 *     ^  ^           |    +---------------+-----------------+       |
 *     |  |           |                    | BEGIN_CLOSE             |
 *     |  |   CLOSE   |                    v                         |
 *     |  +-----------|---------------- CLOSING                      |
 *     |              +----------------------------------------------+
 *     | RESUME
 *  SUSPENDED <-- SUSPEND, from UNLOADED or PARKED
 *
 * UNLOADED     No metric set is chosen.
 * PARKED       A set is chosen, and its stream opens at the next use. The
 *              stream was closed while idle, or could not be reopened.
 * RUNNING      Batches with report commands (MI_REPORT_PERF_COUNT) may be
 *              submitted.
 * BACKLOGGED   Like RUNNING, but a result needs a read that is not safe yet.
 *              After an overflow, a read makes the kernel restart the OA unit,
 *              which must not happen while report commands are queued.
 * STALE        The stream is reopened before its next use: a GPU reset may have
 *              stopped the OA unit, or it must serve another GPU context.
 * CLOSING      We wait for the GPU to execute the queued report commands,
 *              because one that finds the OA unit off may hang the GPU.
 * SUSPENDED    The machine is going to sleep, or the process is about to be
 *              stopped. No stream may open.
 *
 * A polling thread runs from an OPEN until it finds the stream closed. It keeps
 * the kernel's buffer from overflowing, closes a driver's idle stream, and
 * listens to logind for suspends.
 */

#include "oa_owner.h"

#include <errno.h>
#include <stdlib.h>

#include "util/os_time.h"

#include "i915/oa_access.h"
#include "i915/oa_own_batch.h"

#define POLL_PERIOD_NS (ONE_SECOND_IN_NS / 10)

/* A GL driver's i915 perf stream is closed after this long without use. The
 * time is short because an open stream hangs a system suspend, and a process
 * that has been stopped (as by Ctrl-Z) cannot close its stream when a suspend
 * begins. Reopening the stream takes a few milliseconds, which a program pays
 * at most once a second.
 */
#define IDLE_NS ONE_SECOND_IN_NS

/* Before closing the i915 perf stream for a system suspend, we wait at most
 * this long for the GPU, since systemd-logind delays a suspend for only 5 s.
 * Closing the stream early may hang a batch, but the kernel recovers from that.
 * It does not recover from a hung suspend.
 */
#define SUSPEND_DEADLINE_NS (4 * ONE_SECOND_IN_NS)

/* How long to wait for a GPU context to become idle. The kernel cancels any
 * batch after 20 s, so this is enough.
 */
#define CONTEXT_DEADLINE_NS (25 * ONE_SECOND_IN_NS)

/* After fork() the child has a copy of the i915 perf stream's descriptor until
 * it runs and closes it. For this long after a fork, we retry if the kernel
 * says that the stream is in use.
 */
#define FORK_GRACE_NS (ONE_SECOND_IN_NS / 2)

/* The longest time that a report of the i915 perf stream takes to reach us
 * after the GPU writes it. The kernel checks for new reports every 5 ms, and
 * delivers each within two checks. From Gen9, on a stream that was opened for
 * one context, delivery takes one sampling period plus one check, which we make
 * more frequent there. That is also within this limit.
 */
#define REPORT_LATENCY_MS 20

enum event {
   OPEN,
   DEFER_READ,
   READ,
   INVALIDATE,
   BEGIN_CLOSE,
   CLOSE,
   UNLOAD,
   SUSPEND,
   RESUME,
};

#define FROM(state) BITFIELD_BIT(OA_OWNER_##state)

/* For each event, the states in which it applies and the state that it leads
 * to. In any other state the event is ignored.
 */
static const struct {
   unsigned from;
   enum oa_owner_state to;
} transitions[] = {
   [OPEN] = {FROM(UNLOADED) | FROM(PARKED), OA_OWNER_RUNNING},
   [DEFER_READ] = {FROM(RUNNING), OA_OWNER_BACKLOGGED},
   [READ] = {FROM(BACKLOGGED), OA_OWNER_RUNNING},
   [INVALIDATE] = {FROM(RUNNING) | FROM(BACKLOGGED), OA_OWNER_STALE},
   [BEGIN_CLOSE] = {FROM(RUNNING) | FROM(BACKLOGGED) | FROM(STALE),
                    OA_OWNER_CLOSING},
   [CLOSE] = {FROM(CLOSING), OA_OWNER_PARKED},
   [UNLOAD] = {FROM(PARKED), OA_OWNER_UNLOADED},
   [SUSPEND] = {FROM(UNLOADED) | FROM(PARKED), OA_OWNER_SUSPENDED},
   [RESUME] = {FROM(SUSPENDED), OA_OWNER_PARKED},
};

/* Applies the event to the state machine. Returns whether the state changed. */
static bool
handle(struct oa_stream_owner *owner, enum event event)
{
   if (!(transitions[event].from & BITFIELD_BIT(owner->state)))
      return false;
   owner->state = transitions[event].to;
   return true;
}

void
oa_owner_lock_both(struct oa_stream_owner *owner)
{
   pthread_mutex_lock(&owner->open_close_lock);
   simple_mtx_lock(&owner->lock);
}

void
oa_owner_unlock_both(struct oa_stream_owner *owner)
{
   simple_mtx_unlock(&owner->lock);
   pthread_mutex_unlock(&owner->open_close_lock);
}

bool
oa_owner_is_loaded(const struct oa_stream_owner *owner)
{
   return owner->state != OA_OWNER_UNLOADED &&
          owner->state != OA_OWNER_SUSPENDED;
}

bool
oa_owner_is_running(const struct oa_stream_owner *owner)
{
   return (owner->state == OA_OWNER_RUNNING ||
           owner->state == OA_OWNER_BACKLOGGED) &&
          !oa_stream_is_silent(&owner->stream);
}

void
oa_owner_mark_stale(struct oa_stream_owner *owner)
{
   handle(owner, INVALIDATE);
}

/* The functions in this section read the i915 perf stream. */

static int64_t
oldest_wanted_ticks(const struct oa_stream_owner *owner)
{
   int64_t ticks = oa_batch_queue_oldest_issued_ticks(&owner->queue);

   list_for_each_entry(struct oa_reader, reader, &owner->readers, link)
      ticks = MIN2(ticks, reader->retained_ticks);
   return ticks;
}

void
oa_owner_trim_history(struct oa_stream_owner *owner)
{
   oa_stream_trim_history(&owner->stream, oldest_wanted_ticks(owner));
}

/* Moves the kernel's reports into owner->stream.history. The caller must have
 * just read the GPU's clock. Returns false without reading if the kernel's
 * buffer may have overflowed while batches are queued: the read would restart
 * the counter hardware while those batches need it.
 */
static bool
drain(struct oa_stream_owner *owner)
{
   if (!oa_stream_has_history(&owner->stream))
      return true;
   if (oa_stream_may_have_overflowed(&owner->stream) &&
       oa_batch_queue_is_busy(&owner->queue, NULL))
      return false;

   if (!owner->loaded.exclusive) {
      oa_owner_trim_history(owner);
      oa_stream_drain(&owner->stream);
   }
   handle(owner, READ);
   return true;
}

static bool
read_clock_if_open(struct oa_stream_owner *owner)
{
   return owner->stream.fd >= 0 && oa_stream_read_clock(&owner->stream);
}

void
oa_owner_read(struct oa_stream_owner *owner)
{
   if (read_clock_if_open(owner) && !drain(owner))
      handle(owner, DEFER_READ);
}

void
oa_owner_prevent_overflow(struct oa_stream_owner *owner)
{
   if (read_clock_if_open(owner) && oa_stream_is_filling(&owner->stream))
      drain(owner);
}

/* Checks whether a GPU reset has stopped the counter hardware. Any process can
 * cause a reset, and the kernel reports only some resets, and only to
 * privileged processes. So we also read the i915 perf stream to see whether its
 * periodic reports have stopped.
 */
void
oa_owner_look_for_reset(struct oa_stream_owner *owner)
{
   struct oa_stream *stream = &owner->stream;

   if (stream->fd < 0)
      return;
   if (oa_stream_was_reset(stream))
      handle(owner, INVALIDATE);
   oa_owner_prevent_overflow(owner);
   if (oa_stream_could_be_silent(stream) || oa_stream_is_silent(stream))
      drain(owner);
}

static void
wait_for_batches(struct oa_stream_owner *owner)
{
   oa_batch_queue_wait(&owner->queue, &owner->lock, &owner->close_deadline_ns);
}

void
oa_owner_clear_backlog(struct oa_stream_owner *owner)
{
   wait_for_batches(owner);
   oa_owner_read(owner);
}

/* The functions in this section close the i915 perf stream. */

/* Reads the reports that pending results still need. Call this before closing
 * the i915 perf stream, since a program may ask for those results afterwards.
 */
static void
read_last_reports(struct oa_stream_owner *owner)
{
   struct oa_stream *stream = &owner->stream;

   if (!oa_stream_has_history(stream) ||
       oldest_wanted_ticks(owner) == OA_RETAIN_NOTHING)
      return;
   oa_owner_read(owner);

   /* Wait briefly until the reports up to needed_ticks have arrived. If the
    * stream reports context switches, a preempted measurement may need every
    * report up to the present. Otherwise the reports serve only to catch
    * counters that wrap in long measurements, so we can do without those of the
    * last safe_ticks, a time in which no counter can wrap all the way round.
    */
   const int64_t needed_ticks =
      stream->now_ticks -
      (oa_stream_has_switches(stream) ? 0 : stream->device->safe_ticks);
   for (unsigned waited_ms = 0; waited_ms < REPORT_LATENCY_MS &&
                                MAX2(stream->history.newest_ticks,
                                     oldest_wanted_ticks(owner)) < needed_ticks;
        waited_ms++) {
      simple_mtx_unlock(&owner->lock);
      os_time_sleep(1000);
      simple_mtx_lock(&owner->lock);
      oa_owner_read(owner);
   }
}

static void
close_stream(struct oa_stream_owner *owner, bool set_may_change)
{
   if (!handle(owner, BEGIN_CLOSE))
      return;

   wait_for_batches(owner);
   read_last_reports(owner);
   const int fd = oa_stream_detach(&owner->stream, set_may_change);
   handle(owner, CLOSE);
   oa_owner_trim_history(owner);

   simple_mtx_unlock(&owner->lock);
   oa_perf_close(fd);
   simple_mtx_lock(&owner->lock);
}

void
oa_owner_unload(struct oa_stream_owner *owner)
{
   if (owner->state == OA_OWNER_PARKED)
      oa_stream_mark_discontinuity(&owner->stream, true);
   close_stream(owner, true);
   handle(owner, UNLOAD);
}

/* The functions in this section open the i915 perf stream. */

static bool poll_stream(void *data);

/* On Gen12 the kernel can open an i915 perf stream only on an idle GPU context
 * (see oa_perf_open()), so wait for that. A GL driver can wait on the context's
 * last fence. libcrocus-perf has no fence, so it submits an empty batch and
 * waits for that.
 */
static enum oa_status
wait_for_idle_context(const struct oa_reader *reader,
                      const struct oa_filter *filter)
{
   const struct oa_submitter *submitter = &reader->submitter;

   if (!filter->key ||
       !reader->owner->stream.device->generation->reports_per_context)
      return OA_STATUS_EXACT;
   if (submitter->fences) {
      submitter->fences->wait_for_render_slot(submitter->driver);
      return OA_STATUS_EXACT;
   }

   /* Wait for the GPU context by submitting an empty batch to it. Any error
    * other than a timeout or a lack of memory means that the context accepts no
    * batches. It is then idle, so we return success (OA_STATUS_EXACT).
    */
   const int error =
      oa_wait_for_context(filter->drm_fd, filter->context_id,
                          os_time_get_nano() + CONTEXT_DEADLINE_NS);
   return error == ETIME || error == ENOMEM ? oa_status_of_errno(error)
                                            : OA_STATUS_EXACT;
}

/* Says how to open the i915 perf stream. If is_new is true, oa_access_open()
 * chooses new settings that can measure "counters". Otherwise
 * oa_access_reopen() opens a stream with earlier settings again.
 */
struct opening {
   bool is_new;
   const struct oa_request *counters;
};

static enum oa_status
ask_kernel(struct oa_reader *reader, struct opening opening,
           struct oa_perf_params *params, int *fd)
{
   struct oa_stream_owner *owner = reader->owner;
   const struct oa_stream *stream = &owner->stream;
   const struct oa_perf_params wanted = *params;

   enum oa_status status = wait_for_idle_context(reader, &params->filter);
   if (status != OA_STATUS_EXACT)
      return status;
   if (!oa_logind_delay_sleep(&owner->logind))
      return OA_STATUS_SUSPENDED;

   for (;; os_time_sleep(OA_STREAM_WAIT_US)) {
      *params = wanted;
      status = opening.is_new ? oa_access_open(stream->kernel, stream->device,
                                               opening.counters, params, fd)
                              : oa_access_reopen(stream->kernel, stream->device,
                                                 params, fd);
      if (status != OA_STATUS_HELD ||
          os_time_get_nano() - owner->forked_ns > FORK_GRACE_NS)
         return status;
   }
}

static enum oa_status
open_stream(struct oa_reader *reader, struct opening opening,
            struct oa_stream_config config)
{
   struct oa_stream_owner *owner = reader->owner;
   int fd;

   if (!owner->is_polling)
      owner->is_polling =
         oa_poller_start(&owner->poller, POLL_PERIOD_NS, poll_stream, owner);
   if (!owner->is_polling)
      return OA_STATUS_NO_MEMORY;

   simple_mtx_unlock(&owner->lock);
   const enum oa_status status =
      ask_kernel(reader, opening, &config.params, &fd);
   simple_mtx_lock(&owner->lock);

   if (status == OA_STATUS_EXACT) {
      owner->loaded = config;
      oa_stream_attach(&owner->stream, fd, &config.params);
      handle(owner, OPEN);
   }
   return status;
}

enum oa_status
oa_owner_load(struct oa_reader *reader, const struct oa_request *counters,
              struct oa_stream_config config)
{
   oa_owner_unload(reader->owner);
   return open_stream(reader, (struct opening){true, counters}, config);
}

enum oa_status
oa_owner_restore(struct oa_reader *reader)
{
   oa_owner_unload(reader->owner);
   return open_stream(reader, (struct opening){0}, reader->granted);
}

enum oa_status
oa_owner_keep_running(struct oa_reader *reader)
{
   struct oa_stream_owner *owner = reader->owner;

   if (oa_owner_is_running(owner))
      return OA_STATUS_EXACT;

   close_stream(owner, false);
   const enum oa_status status =
      open_stream(reader, (struct opening){0}, owner->loaded);

   /* Record the gap in counting. If the stream did not reopen, another process
    * may have loaded its own metric set by now.
    */
   oa_stream_mark_discontinuity(&owner->stream, status != OA_STATUS_EXACT);
   return status;
}

/* The functions in this section close the i915 perf stream for a system
 * suspend, and reopen it afterwards.
 */

static bool
is_set_needed(const struct oa_stream_owner *owner)
{
   list_for_each_entry(struct oa_reader, reader, &owner->readers, link) {
      if (oa_reader_needs_its_set(reader))
         return true;
   }
   return false;
}

/* Waits for the GPU contexts that libcrocus-perf's queries measure to finish
 * their batches, so that the i915 perf stream can close safely. Their batches
 * are not in owner->queue, because the library's users submit them.
 */
static void
wait_for_library_contexts(struct oa_stream_owner *owner)
{
   const int64_t deadline_ns = owner->close_deadline_ns;

   list_for_each_entry(struct oa_reader, reader, &owner->readers, link) {
      const struct oa_filter context = reader->context;
      if (reader->submitter.fences || !reader->acquisitions || !context.key)
         continue;

      simple_mtx_unlock(&owner->lock);
      oa_wait_for_context(context.drm_fd, context.context_id, deadline_ns);
      simple_mtx_lock(&owner->lock);
   }
}

static void
suspend(struct oa_stream_owner *owner)
{
   owner->close_deadline_ns =
      MIN2(owner->close_deadline_ns, os_time_get_nano() + SUSPEND_DEADLINE_NS);
   if (owner->stream.fd >= 0)
      wait_for_library_contexts(owner);
   oa_owner_unload(owner);
   owner->close_deadline_ns = INT64_MAX;

   owner->suspended_ticks = owner->stream.now_ticks;
   p_atomic_inc(&owner->suspensions);
   handle(owner, SUSPEND);
}

/* Ends a system suspend or a pause. A GL driver reopens the i915 perf stream
 * when it next submits a batch. A user of libcrocus-perf may submit
 * MI_REPORT_PERF_COUNT commands without telling us, so for the library we
 * reopen it now.
 */
static void
resume(struct oa_stream_owner *owner)
{
   handle(owner, RESUME);
   if (!is_set_needed(owner))
      handle(owner, UNLOAD);

   list_for_each_entry(struct oa_reader, reader, &owner->readers, link) {
      if (reader->acquisitions && !reader->submitter.fences) {
         oa_owner_keep_running(reader);
         break;
      }
   }
}

static void
set_suspend_cause(struct oa_stream_owner *owner, enum oa_suspend_cause cause,
                  bool applies)
{
   const unsigned before = owner->suspend_causes;

   owner->suspend_causes = applies ? before | cause : before & ~cause;
   if (owner->suspend_causes && !before)
      suspend(owner);
   else if (before && !owner->suspend_causes)
      resume(owner);
   if (applies)
      oa_logind_allow_sleep(&owner->logind);
}

static void
follow_logind(struct oa_stream_owner *owner)
{
   set_suspend_cause(owner, OA_SUSPEND_FOR_SLEEP,
                     oa_logind_is_sleep_due(&owner->logind));
}

bool
oa_owner_is_suspended(struct oa_stream_owner *owner)
{
   if (owner->state == OA_OWNER_SUSPENDED)
      follow_logind(owner);
   return owner->state == OA_OWNER_SUSPENDED;
}

void
oa_stream_owner_pause(struct oa_stream_owner *owner, bool paused)
{
   oa_owner_lock_both(owner);
   set_suspend_cause(owner, OA_SUSPEND_FOR_CALLER, paused);
   oa_owner_unlock_both(owner);
}

/* The functions in this section run on the background thread that periodically
 * checks the open i915 perf stream.
 */

static void
maintain_driver_stream(struct oa_stream_owner *owner)
{
   const int64_t now_ns = os_time_get_nano();

   if (oa_batch_queue_is_busy(&owner->queue, NULL))
      owner->busy_ns = now_ns;
   int64_t used_ns = owner->busy_ns;
   list_for_each_entry(struct oa_reader, reader, &owner->readers, link)
      used_ns = MAX2(used_ns, reader->used_ns);

   if (now_ns - used_ns < IDLE_NS)
      oa_owner_prevent_overflow(owner);
   else if (is_set_needed(owner))
      close_stream(owner, false);
   else
      oa_owner_unload(owner);
}

/* Reads libcrocus-perf's i915 perf stream before the kernel's buffer overflows.
 * We cannot tell when the library's users have MI_REPORT_PERF_COUNT commands
 * queued. So, unlike a GL driver's stream, this one is never closed for being
 * idle. Nor is it read here after a possible overflow, because that would
 * restart the counter hardware.
 */
static void
maintain_library_stream(struct oa_stream_owner *owner)
{
   if (read_clock_if_open(owner) && oa_stream_is_near_overflow(&owner->stream))
      drain(owner);
}

/* Returns whether this copy of the code runs in our library, libcrocus-perf,
 * rather than in the GL driver. The library's clients of the i915 perf stream
 * (the entries of owner->readers) have no fence callbacks, and the driver's do.
 * The library and the driver each link their own copy of this code, so all
 * clients in the list are of one kind, and it is enough to look at the first.
 */
static bool
belongs_to_library(const struct oa_stream_owner *owner)
{
   return !list_is_empty(&owner->readers) &&
          !list_first_entry(&owner->readers, struct oa_reader, link)
              ->submitter.fences;
}

static bool
poll_stream(void *data)
{
   struct oa_stream_owner *owner = data;

   /* The thread that has open_close_lock may be waiting for a long batch.
    * Normally we skip this poll rather than block behind it. If a suspend is
    * due, we set a deadline that ends that thread's wait, and then take the
    * lock.
    */
   if (oa_logind_is_sleep_due(&owner->logind)) {
      simple_mtx_lock(&owner->lock);
      owner->close_deadline_ns = os_time_get_nano() + SUSPEND_DEADLINE_NS;
      simple_mtx_unlock(&owner->lock);
      pthread_mutex_lock(&owner->open_close_lock);
   } else if (pthread_mutex_trylock(&owner->open_close_lock)) {
      return true;
   }
   simple_mtx_lock(&owner->lock);

   follow_logind(owner);
   owner->close_deadline_ns = INT64_MAX;
   if (belongs_to_library(owner))
      maintain_library_stream(owner);
   else
      maintain_driver_stream(owner);

   const bool goes_on = owner->is_polling =
      owner->stream.fd >= 0 || owner->suspend_causes & OA_SUSPEND_FOR_SLEEP;
   if (!goes_on)
      oa_logind_disconnect(&owner->logind);
   oa_owner_unlock_both(owner);
   return goes_on;
}

/* The functions in this section handle fork(). */

void
oa_stream_owner_before_fork(struct oa_stream_owner *owner)
{
   oa_owner_lock_both(owner);
   simple_mtx_lock(&owner->logind.lock);
}

void
oa_stream_owner_after_fork(struct oa_stream_owner *owner, bool in_child)
{
   if (in_child) {
      /* Close only the child's copy of the descriptor. The parent's copy keeps
       * the counter hardware on, so there is no need to wait for the GPU.
       */
      if (handle(owner, BEGIN_CLOSE)) {
         oa_perf_close(owner->stream.fd);
         owner->stream.fd = -1;
         handle(owner, CLOSE);
      }
      oa_logind_forget(&owner->logind);
      owner->poller = (struct oa_poller){0};
      owner->is_polling = false;
   } else if (owner->stream.fd >= 0) {
      owner->forked_ns = os_time_get_nano();
   }
   simple_mtx_unlock(&owner->logind.lock);
   oa_owner_unlock_both(owner);
}

struct oa_stream_owner *
oa_stream_owner_create(const struct oa_kernel *kernel,
                       const struct oa_device *device)
{
   struct oa_stream_owner *owner = calloc(1, sizeof(*owner));
   if (!owner)
      return NULL;

   pthread_mutex_init(&owner->open_close_lock, NULL);
   simple_mtx_init(&owner->lock, mtx_plain);
   oa_stream_init(&owner->stream, kernel, device);
   list_inithead(&owner->readers);
   oa_batch_queue_init(&owner->queue);
   oa_logind_init(&owner->logind);
   owner->close_deadline_ns = INT64_MAX;
   return owner;
}

void
oa_stream_owner_destroy(struct oa_stream_owner *owner)
{
   if (!owner)
      return;

   oa_poller_stop(&owner->poller);

   /* The stream may still be open, because a program can destroy a screen
    * without destroying its contexts.
    */
   if (owner->stream.fd >= 0)
      oa_perf_close(owner->stream.fd);
   oa_logind_disconnect(&owner->logind);
   oa_history_finish(&owner->stream.history);
   simple_mtx_destroy(&owner->lock);
   pthread_mutex_destroy(&owner->open_close_lock);
   free(owner);
}
