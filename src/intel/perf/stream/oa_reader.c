/* SPDX-License-Identifier: MIT */

/*
 * Decides which reader gets the i915 perf stream. A reader is a GL context, or
 * a query, sampler or recorder of the library.
 *
 * The stream has one metric set, which cannot change while any reader has an
 * unfinished measurement under it. A stream may also be opened for ("filtered
 * on") one GPU context:
 *
 * - On Gen12, and on Haswell without privilege, it counts only that context.
 *   Another context can take the stream over once the first has finished
 *   measuring or has gone idle. (A splash screen goes idle with the HUD's
 *   monitor still active.) If the idle context submits again, it takes the
 *   stream back.
 * - On Gen9 and Gen11 every context can measure, but only the filtered one can
 *   be sure to have its long or preempted measurements corrected. So we move
 *   the filter to the context that is measuring.
 */

#include "oa_owner.h"

#include <stdlib.h>

#include "util/os_time.h"

#include "hw/oa_mdapi.h"
#include "i915/oa_config.h"

/* Reading the GPU's clock is a system call, so submitting batches does it at
 * most this often.
 */
#define CHECK_INTERVAL_NS 10000000

/* On some GPUs the i915 perf stream counts only the GPU context that it was
 * opened for. Another context may take the stream over once that context has
 * been idle for this long. We do not allow it sooner, because each takeover has
 * to close and reopen the stream.
 */
#define IDLE_CONTEXT_NS (ONE_SECOND_IN_NS / 10)

/* On Gen9 and Gen11, only the GPU context that the i915 perf stream was opened
 * for (the stream's "filter") has a stable id in the stream's reports. Once
 * that context has been idle for this long, the stream may be reopened for
 * another context that is measuring. We do so sooner while measurements are
 * being preempted, because correcting them needs the stable id.
 */
#define FILTER_KEPT_NS ONE_SECOND_IN_NS

static const struct oa_generation *
generation_of(const struct oa_reader *reader)
{
   return reader->owner->stream.device->generation;
}

static bool
is_check_due(const struct oa_stream_owner *owner)
{
   return os_time_get_nano() - owner->stream.now_ns >= CHECK_INTERVAL_NS;
}

static bool
is_set_of(void *data, int set)
{
   return ((const struct oa_perf_params *)data)->set == set;
}

static bool
filter_satisfies(const struct oa_reader *reader, const struct oa_filter *filter,
                 const struct oa_filter *context)
{
   if (filter->key == context->key)
      return true;
   if (!filter->key)
      return !generation_of(reader)->reports_per_context;
   return context->key && oa_generation_cuts_at_switches(generation_of(reader));
}

static bool
satisfies(const struct oa_reader *reader, struct oa_stream_config *config,
          const struct oa_stream_request *request, uint64_t mdapi_id)
{
   if (config->exclusive || request->exclusive ||
       config->mdapi_id != mdapi_id ||
       !filter_satisfies(reader, &config->params.filter, &request->filter))
      return false;
   return mdapi_id || oa_choose_set(&reader->owner->stream.device->metrics,
                                    request->counters, is_set_of,
                                    &config->params) != OA_NO_SET;
}

/* Returns whether the i915 perf stream that this client acquired has since been
 * given up, or replaced by one with another metric set or for another context.
 */
static bool
is_displaced(const struct oa_reader *reader)
{
   const struct oa_stream_config *loaded = &reader->owner->loaded;
   const struct oa_stream_config *granted = &reader->granted;

   return !oa_owner_is_loaded(reader->owner) ||
          loaded->params.set != granted->params.set ||
          loaded->mdapi_id != granted->mdapi_id ||
          (generation_of(reader)->counts_one_context &&
           loaded->params.filter.key != granted->params.filter.key);
}

static bool
has_been_idle(const struct oa_reader *reader, int64_t idle_ns)
{
   return os_time_get_nano() - reader->used_ns >= idle_ns &&
          !oa_batch_queue_is_busy(&reader->owner->queue, &reader->submitter);
}

/* Returns whether another GL context may take the i915 perf stream away from
 * this client ("reader"), although the client's measurement is unfinished. A
 * client in our library, libcrocus-perf, which is recognized by having no fence
 * callbacks, never gives the stream up: we cannot see when the library's users
 * submit batches, so we cannot tell that it is idle.
 */
static bool
yields_stream(const struct oa_reader *reader)
{
   return reader->submitter.fences &&
          generation_of(reader)->counts_one_context &&
          reader->granted.params.filter.key &&
          (is_displaced(reader) || has_been_idle(reader, IDLE_CONTEXT_NS));
}

static bool
is_set_needed_by_another(const struct oa_reader *asking)
{
   list_for_each_entry(struct oa_reader, reader, &asking->owner->readers,
                       link) {
      if (reader != asking && oa_reader_needs_its_set(reader) &&
          !yields_stream(reader))
         return true;
   }
   return false;
}

static bool
filter_can_move(const struct oa_reader *reader)
{
   return reader->submitter.fences && reader->context.key &&
          oa_generation_cuts_at_switches(generation_of(reader));
}

/* Returns whether the GPU context of "other", for which the i915 perf stream
 * was opened, is still too active for the stream to be reopened for another
 * context.
 */
static bool
keeps_filter(const struct oa_reader *other)
{
   const bool gpu_is_shared =
      os_time_get_nano() - other->owner->preempted_ns < FILTER_KEPT_NS;

   if (!gpu_is_shared)
      return !has_been_idle(other, FILTER_KEPT_NS);
   return !has_been_idle(other,
                         oa_reader_needs_its_set(other) ? IDLE_CONTEXT_NS : 0);
}

static void
move_filter_here(const struct oa_reader *reader)
{
   struct oa_stream_owner *owner = reader->owner;
   struct oa_filter *filter = &owner->loaded.params.filter;

   if (filter->key == reader->context.key || !filter_can_move(reader))
      return;

   if (oa_owner_is_running(owner)) {
      /* The running i915 perf stream may be for the whole GPU (filter->key is
       * 0) because the kernel refused to open it for one GPU context. So if
       * such a stream was opened less than FILTER_KEPT_NS ago, do not reopen it
       * to try again yet.
       */
      if (!filter->key &&
          owner->stream.now_ticks - owner->stream.opened_ticks <
             (int64_t)oa_ns_to_ticks(owner->stream.device, FILTER_KEPT_NS))
         return;
      list_for_each_entry(struct oa_reader, other, &owner->readers, link) {
         if (filter->key && other->context.key == filter->key &&
             keeps_filter(other))
            return;
      }
   }
   *filter = reader->context;
   oa_owner_mark_stale(owner);
}

/* Makes sure that the i915 perf stream runs with the settings that it had when
 * this client acquired it (reader->granted). The caller holds the owner's
 * open_close_lock and "lock", and oa_reader_needs_its_set() must be true.
 */
static enum oa_status
run_granted_stream(struct oa_reader *reader)
{
   if (oa_owner_is_suspended(reader->owner))
      return OA_STATUS_SUSPENDED;
   if (is_displaced(reader))
      return oa_owner_restore(reader);
   return oa_owner_keep_running(reader);
}

enum oa_status
oa_reader_keep_running(struct oa_reader *reader)
{
   struct oa_stream_owner *owner = reader->owner;

   if (oa_owner_is_running(owner) && !is_displaced(reader))
      return OA_STATUS_EXACT;

   simple_mtx_unlock(&owner->lock);
   oa_owner_lock_both(owner);
   const enum oa_status status = run_granted_stream(reader);
   pthread_mutex_unlock(&owner->open_close_lock);
   return status;
}

static enum oa_status
get_stream(struct oa_reader *reader, const struct oa_stream_request *request,
           uint64_t mdapi_id, bool *blocked_by_own_batches)
{
   struct oa_stream_owner *owner = reader->owner;

   if (oa_owner_is_suspended(owner))
      return OA_STATUS_SUSPENDED;

   const bool wants_back =
      oa_reader_needs_its_set(reader) && is_displaced(reader);
   if (!wants_back && oa_owner_is_loaded(owner) &&
       satisfies(reader, &owner->loaded, request, mdapi_id)) {
      /* Looking for a GPU reset takes system calls. While batches are queued we
       * do it only now and then, so that measuring every draw stays cheap.
       */
      if (oa_batch_queue_is_empty(&owner->queue) || is_check_due(owner))
         oa_owner_look_for_reset(owner);
      move_filter_here(reader);
      return oa_owner_keep_running(reader);
   }

   if (is_set_needed_by_another(reader))
      return OA_STATUS_BUSY;
   if (wants_back && satisfies(reader, &reader->granted, request, mdapi_id))
      return oa_owner_restore(reader);
   if (reader->acquisitions || reader->submitter.batch_count) {
      *blocked_by_own_batches = !reader->acquisitions;
      return OA_STATUS_BUSY;
   }

   const struct oa_stream_config config = {
      .params.exponent = oa_stream_exponent(
         owner->stream.device, request->period_ns, &request->filter),
      .params.filter = request->filter,
      .mdapi_id = mdapi_id,
      .exclusive = request->exclusive,
   };
   return oa_owner_load(reader, mdapi_id ? NULL : request->counters, config);
}

enum oa_status
oa_reader_acquire(struct oa_reader *reader,
                  const struct oa_stream_request *request,
                  struct oa_stream_info *info)
{
   struct oa_stream_owner *owner = reader->owner;

   *info = (struct oa_stream_info){0};

   /* Intel's Metrics Discovery library uploads a new metric set under one GUID
    * between queries, so look up the set's id every time.
    */
   const uint64_t mdapi_id =
      request->counters->mdapi
         ? oa_config_id(owner->stream.kernel, OA_MDAPI_GUID)
         : 0;
   if (request->counters->mdapi && !mdapi_id && oa_ran_out_of_descriptors())
      return OA_STATUS_NO_DESCRIPTORS;

   oa_owner_lock_both(owner);
   reader->context = request->filter;
   const enum oa_status status =
      get_stream(reader, request, mdapi_id, &info->blocked_by_own_batches);
   if (status == OA_STATUS_EXACT) {
      reader->acquisitions++;
      reader->keeps_open = true;
      reader->granted = owner->loaded;
      /* used_ns records when this client last used the i915 perf stream, and
       * serves only to detect idle clients. So the CPU time that was cached at
       * the last read of the GPU's clock is precise enough. Using it saves
       * reading the CPU's clock at the start of every measurement.
       */
      reader->used_ns = owner->stream.now_ns;
      reader->recorded_opened_ticks = owner->stream.opened_ticks;
   }
   info->is_loaded = oa_owner_is_loaded(owner);
   info->params = owner->loaded.params;
   info->exclusive = owner->loaded.exclusive;
   oa_owner_unlock_both(owner);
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
   oa_owner_unload(owner);
}

void
oa_reader_allow_close(struct oa_reader *reader)
{
   oa_owner_lock_both(reader->owner);
   reader->keeps_open = reader->acquisitions > 0;
   close_if_unwanted(reader->owner);
   oa_owner_unlock_both(reader->owner);
}

unsigned
oa_reader_suspension_count(const struct oa_reader *reader)
{
   return p_atomic_read(&reader->owner->suspensions);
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
      .retained_ticks = OA_RETAIN_NOTHING,
   };
   simple_mtx_lock(&owner->lock);
   list_addtail(&reader->link, &owner->readers);
   simple_mtx_unlock(&owner->lock);
   return reader;
}

void
oa_reader_destroy(struct oa_reader *reader)
{
   if (!reader)
      return;

   struct oa_stream_owner *owner = reader->owner;
   oa_owner_lock_both(owner);
   list_del(&reader->link);
   close_if_unwanted(owner);
   oa_owner_trim_history(owner);
   oa_owner_unlock_both(owner);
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
                        int64_t *issued_ticks)
{
   struct oa_stream_owner *owner = reader->owner;
   enum oa_status status = OA_STATUS_EXACT;

   simple_mtx_lock(&owner->lock);
   owner->stream.batches++;
   if (is_check_due(owner))
      oa_owner_prevent_overflow(owner);

   /* The steps below may wait for all queued batches. Skip them if this GL
    * context is in the middle of submitting another batch, or it would wait for
    * itself.
    */
   if (batch && !reader->submitter.submitting_count) {
      /* OA_OWNER_BACKLOGGED means that a read of the i915 perf stream was put
       * off until the GPU has no batches queued. The kernel's buffer may have
       * overflowed, and the read would then restart the counter hardware while
       * those batches need it. If the program keeps the GPU busy, the read
       * would never happen, so wait for the batches and do it now.
       */
      if (owner->state == OA_OWNER_BACKLOGGED) {
         simple_mtx_unlock(&owner->lock);
         oa_owner_lock_both(owner);
         oa_owner_clear_backlog(owner);
         pthread_mutex_unlock(&owner->open_close_lock);
      }
      move_filter_here(reader);
      status = oa_reader_keep_running(reader);
   }

   *issued_ticks = owner->stream.now_ticks;
   if (batch) {
      oa_batch_queue_before_submit(batch, *issued_ticks);
      reader->used_ns = owner->stream.now_ns;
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
oa_reader_before_external_batch(struct oa_reader *reader, int64_t *issued_ticks)
{
   struct oa_stream_owner *owner = reader->owner;

   simple_mtx_lock(&owner->lock);
   owner->stream.batches++;
   oa_owner_look_for_reset(owner);
   const enum oa_status status = oa_reader_keep_running(reader);
   *issued_ticks = owner->stream.now_ticks;
   reader->retained_ticks = MIN2(reader->retained_ticks, *issued_ticks);
   simple_mtx_unlock(&owner->lock);
   return status;
}
