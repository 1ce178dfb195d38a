/* SPDX-License-Identifier: MIT */

/* Who gets the stream, and when it may change or close. */

#include "oa_unit.h"

#include "hw/oa_mdapi.h"

static bool
serves(const struct oa_unit *unit, const struct oa_claim *claim,
       uint64_t foreign_id)
{
   const struct oa_request *request = claim->request;

   if (unit->stream.fd < 0 || unit->foreign_id != foreign_id ||
       (unit->context_key && unit->context_key != claim->context_key))
      return false;
   if (foreign_id || unit->set == request->preferred_set)
      return true;
   return !request->exact_set &&
          oa_set_supplies(&unit->device, unit->set, request->selection);
}

static bool
has_unsubmitted_reports(const struct oa_span_queue *queue)
{
   return queue->unsubmitted_reports[OA_LANE_RENDER] ||
          queue->unsubmitted_reports[OA_LANE_COMPUTE];
}

/* Only the thread that builds a batch can submit it. */
static bool
is_needed_by_others(const struct oa_unit *unit, const struct oa_span_queue *own)
{
   list_for_each_entry(struct oa_span_queue, queue, &unit->queues, link) {
      if (queue != own && has_unsubmitted_reports(queue))
         return true;
   }
   return unit->users > 0;
}

static void
submit_reports(struct oa_unit *unit, struct oa_span_queue *own)
{
   for (enum oa_lane lane = 0; lane < OA_LANE_COUNT; lane++) {
      if (own->unsubmitted_reports[lane]) {
         simple_mtx_unlock(&unit->lock);
         own->ops->submit(own->driver, lane);
         simple_mtx_lock(&unit->lock);
      }
   }
}

static void
wait_for_reports(struct oa_unit *unit, struct oa_span_queue *queue)
{
   oa_unit_advance(unit, queue);
   while (queue->submitted_reports)
      oa_unit_wait(unit, queue);
}

/* The kernel waits for the GPU in a close and in an open, so both are done
 * unlocked; switch_lock keeps other claims away.
 */
static void
close_stream(struct oa_unit *unit)
{
   struct oa_stream closing = unit->stream;

   unit->stream = (struct oa_stream){.fd = -1};
   simple_mtx_unlock(&unit->lock);
   oa_stream_close(&closing);
   simple_mtx_lock(&unit->lock);
}

/* Without privilege nothing can be uploaded, so any set that supplies the
 * request and is in the kernel will do.
 */
static enum oa_status
open_for_one_context(const struct oa_unit *unit, const struct oa_claim *claim,
                     struct oa_stream_request *stream, int *fd)
{
   struct oa_kernel kernel = unit->kernel;
   kernel.drm_fd = claim->drm_fd;
   stream->one_context = true;
   stream->context_id = claim->context_id;

   enum oa_status status =
      oa_kernel_open_stream(&kernel, &unit->device, stream, fd);
   if (claim->request->exact_set)
      return status;

   for (int set = OA_NO_SET;
        status == OA_STATUS_DENIED &&
        (set = oa_next_set(&unit->device, set, claim->request->selection)) !=
           OA_NO_SET;) {
      stream->set = set;
      status = oa_kernel_open_stream(&kernel, &unit->device, stream, fd);
   }
   return status;
}

static enum oa_status
open_stream(struct oa_unit *unit, const struct oa_claim *claim,
            uint64_t foreign_id)
{
   struct oa_stream_request stream = {
      .set = foreign_id ? OA_NO_SET : claim->request->preferred_set,
      .guid = OA_MDAPI_GUID,
      .exponent =
         claim->exponent ? claim->exponent : oa_stream_exponent(&unit->device),
   };
   int fd;

   simple_mtx_unlock(&unit->lock);
   enum oa_status status =
      oa_kernel_open_stream(&unit->kernel, &unit->device, &stream, &fd);
   if (status == OA_STATUS_DENIED && claim->context_key &&
       oa_device_counts_one_context(&unit->device))
      status = open_for_one_context(unit, claim, &stream, &fd);
   simple_mtx_lock(&unit->lock);

   if (status == OA_STATUS_EXACT) {
      oa_stream_init(&unit->stream, &unit->kernel, stream.exponent, fd);
      unit->set = stream.set;
      unit->foreign_id = foreign_id;
      unit->context_key = stream.one_context ? claim->context_key : 0;
   }
   return status;
}

static enum oa_status
switch_stream(struct oa_unit *unit, const struct oa_claim *claim,
              uint64_t foreign_id)
{
   if (is_needed_by_others(unit, claim->queue))
      return OA_STATUS_BUSY;

   if (claim->queue)
      submit_reports(unit, claim->queue);
   list_for_each_entry(struct oa_span_queue, queue, &unit->queues, link)
      wait_for_reports(unit, queue);
   close_stream(unit);
   return open_stream(unit, claim, foreign_id);
}

enum oa_status
oa_unit_claim(struct oa_unit *unit, const struct oa_claim *claim, int *set)
{
   /* Metrics Discovery replaces its set between queries. */
   const uint64_t foreign_id =
      claim->request->mdapi ? oa_kernel_config_id(&unit->kernel, OA_MDAPI_GUID)
                            : 0;

   simple_mtx_lock(&unit->switch_lock);
   simple_mtx_lock(&unit->lock);

   const enum oa_status status = serves(unit, claim, foreign_id)
                                    ? OA_STATUS_EXACT
                                    : switch_stream(unit, claim, foreign_id);
   if (status == OA_STATUS_EXACT) {
      unit->users++;
      unit->holders += !*claim->holding;
      *claim->holding = true;
      *set = unit->set;
   }

   simple_mtx_unlock(&unit->lock);
   simple_mtx_unlock(&unit->switch_lock);
   return status;
}

void
oa_unit_unhold(struct oa_unit *unit, struct oa_span_queue *queue, bool *holding)
{
   if (!*holding)
      return;

   if (queue) {
      simple_mtx_lock(&unit->lock);
      submit_reports(unit, queue);
      wait_for_reports(unit, queue);
      simple_mtx_unlock(&unit->lock);
   }

   simple_mtx_lock(&unit->switch_lock);
   simple_mtx_lock(&unit->lock);
   *holding = false;
   if (--unit->holders == 0)
      close_stream(unit);
   simple_mtx_unlock(&unit->lock);
   simple_mtx_unlock(&unit->switch_lock);
}
