/* SPDX-License-Identifier: MIT */

/*
 * Converts the records of the i915 perf stream to the bytes of a recording
 * file.
 */

#include "library.h"

#include <stdio.h>
#include <stdlib.h>

#include "util/os_time.h"

#include "file_format.h"
#include "i915/oa_records.h"

#define READ_B (256 * (sizeof(file_header) + OA_REPORT_B))

#define CORRELATION_PERIOD_NS ONE_SECOND_IN_NS
#define LONGEST_POLL_MS       100

/* The most slices in a GPU, subslices in a slice, and execution units in a
 * subslice. These limits are enough for every GPU that we support.
 */
#define MAX_SLICES    3
#define MAX_SUBSLICES 8
#define MAX_EUS       16

struct crocus_perf_recorder {
   struct crocus_perf_recording_info info;
   struct crocus_perf_device *device;
   struct oa_reader *reader;
   int64_t correlated_ns;

   enum {
      RECORDING,
      STOPPING,
      FINISHED
   } state;
   uint32_t stop_ticks;
   int64_t stop_deadline_ns;

   uint8_t received[READ_B];
   /* The bytes to write to the file, which are made from the i915 perf stream's
    * data in "received". They can be a little longer than that data: a
    * malformed fragment at its end becomes a whole "report lost" record, and a
    * record that pairs the CPU's time with the GPU's may follow.
    */
   uint8_t bytes[READ_B + 64];
   size_t size_B;
};

static void
append(struct crocus_perf_recorder *recorder, uint32_t type,
       const void *payload, size_t payload_B)
{
   const file_header header = {.type = type,
                               .size = sizeof(header) + payload_B};
   uint8_t *record = recorder->bytes + recorder->size_B;

   memcpy(record, &header, sizeof(header));
   if (payload)
      memcpy(record + sizeof(header), payload, payload_B);
   recorder->size_B += header.size;
}

static void
append_correlation(struct crocus_perf_recorder *recorder)
{
   struct file_correlation moment;
   const int64_t before_ns = os_time_get_nano();
   const bool known =
      oa_kernel_read_ticks(&recorder->device->kernel, &moment.gpu_ticks);

   recorder->correlated_ns = os_time_get_nano();
   moment.monotonic_ns = before_ns + (recorder->correlated_ns - before_ns) / 2;
   if (known)
      append(recorder, FILE_RECORD_CORRELATION, &moment, sizeof(moment));
}

static void
append_topology(struct crocus_perf_recorder *recorder)
{
   const struct intel_device_info *mesa = &recorder->device->mesa;
   const unsigned subslices = recorder->device->core.generation->subslice_bits;
   struct {
      uint8_t head[sizeof(struct drm_i915_query_topology_info)];
      uint8_t slices;
      uint8_t subslices[MAX_SLICES];
      uint16_t eus[MAX_SLICES * MAX_SUBSLICES];
      uint32_t padding;
   } topology = {.slices = mesa->slice_masks};
   static_assert(sizeof(topology) % 8 == 0, "as the format pads it");

   const struct drm_i915_query_topology_info head = {
      .max_slices = MAX_SLICES,
      .max_subslices = subslices,
      .max_eus_per_subslice = MAX_EUS,
      .subslice_offset = sizeof(topology.slices),
      .subslice_stride = sizeof(topology.subslices[0]),
      .eu_offset = sizeof(topology.slices) + sizeof(topology.subslices),
      .eu_stride = sizeof(topology.eus[0]),
   };
   memcpy(topology.head, &head, sizeof(head));

   u_foreach_bit(bit, recorder->device->info.subslice_mask) {
      const unsigned slice = bit / subslices, subslice = bit % subslices;
      topology.subslices[slice] |= BITFIELD_BIT(subslice);
      for (unsigned eu = 0; eu < mesa->max_eus_per_subslice; eu++) {
         if (intel_device_info_eu_available(mesa, slice, subslice, eu))
            topology.eus[bit] |= BITFIELD_BIT(eu);
      }
   }
   append(recorder, FILE_RECORD_TOPOLOGY, &topology, sizeof(topology));
}

static void
append_head(struct crocus_perf_recorder *recorder)
{
   const struct crocus_perf_device_info *info = &recorder->device->info;
   const struct file_version version = {.version = FILE_VERSION};
   struct file_device device = {
      .timestamp_hz = info->timestamp_hz,
      .pci_id = info->pci_id,
      .revision = info->revision,
      .min_gpu_hz = info->min_gpu_hz,
      .max_gpu_hz = info->max_gpu_hz,
      .engine_class = I915_ENGINE_CLASS_RENDER,
      .i915_format = recorder->device->core.format->i915_format,
   };
   snprintf(device.set_symbol, sizeof(device.set_symbol), "%s",
            recorder->info.set->symbol);
   snprintf(device.set_guid, sizeof(device.set_guid), "%s",
            recorder->info.set->guid);

   append(recorder, FILE_RECORD_VERSION, &version, sizeof(version));
   append(recorder, FILE_RECORD_DEVICE, &device, sizeof(device));
   if (info->simulated)
      append(recorder, FILE_RECORD_SIMULATED, NULL, 0);
   append_topology(recorder);
   append_correlation(recorder);
}

enum crocus_perf_status
crocus_perf_recorder_create(struct crocus_perf_device *device,
                            const struct crocus_perf_set *set,
                            uint64_t period_ns,
                            struct crocus_perf_recorder **created)
{
   struct oa_request counters = {.exact_set = true};
   const struct oa_stream_request request = {
      .counters = &counters,
      .period_ns = period_ns,
      .exclusive = true,
   };

   *created = NULL;
   enum crocus_perf_status status = lib_need_oa_unit(device);
   if (status || (status = lib_core_set(device, set, &counters.preferred_set)))
      return status;
   if (!set || period_ns == 0)
      return lib_fail(CROCUS_PERF_INVALID,
                      "a recorder needs a set and a period; pass a metric set, "
                      "and a period_ns above 0");

   struct crocus_perf_recorder *recorder = calloc(1, sizeof(*recorder));
   if (!recorder)
      return lib_explain(CROCUS_PERF_NO_MEMORY);
   recorder->device = device;
   recorder->info = (struct crocus_perf_recording_info){
      .device = device,
      .set = set,
   };

   /* Write the file's header before the i915 perf stream opens. The header ends
    * with a record that pairs the CPU's time with the GPU's, and IGT's reader
    * needs the time of every report to lie between two such records.
    */
   append_head(recorder);
   struct oa_perf_params stream;
   if ((status = lib_create_reader(device, &recorder->reader)) ||
       (status = lib_acquire(device, recorder->reader, &request, &stream))) {
      crocus_perf_recorder_destroy(recorder);
      return status;
   }

   recorder->info.period_ns =
      oa_ticks_to_ns(&device->core, UINT64_C(2) << stream.exponent);
   *created = recorder;
   return CROCUS_PERF_OK;
}

void
crocus_perf_recorder_destroy(struct crocus_perf_recorder *recorder)
{
   if (!recorder)
      return;

   oa_reader_destroy(recorder->reader);
   free(recorder);
}

static void
postpone_deadline(struct crocus_perf_recorder *recorder)
{
   recorder->stop_deadline_ns =
      os_time_get_nano() + OA_STREAM_DEADLINE_NS + 2 * recorder->info.period_ns;
}

void
crocus_perf_recorder_stop(struct crocus_perf_recorder *recorder)
{
   uint64_t now_ticks;

   if (recorder->state != RECORDING)
      return;
   if (oa_kernel_read_ticks(&recorder->device->kernel, &now_ticks)) {
      recorder->state = STOPPING;
      recorder->stop_ticks = now_ticks;
      postpone_deadline(recorder);
   } else {
      recorder->state = FINISHED;
   }
}

static void
append_report(struct crocus_perf_recorder *recorder,
              const struct oa_report *report)
{
   append(recorder, DRM_I915_PERF_RECORD_SAMPLE, report, sizeof(*report));
   recorder->info.report_count++;
   if (recorder->state != STOPPING)
      return;

   /* crocus_perf_recorder_stop() was called at the GPU time stop_ticks. Finish
    * at the first report (copy of the counters) from that time on. But record
    * at least two reports, because every value is the difference between two.
    */
   const int32_t past_ticks =
      report->dw[OA_REPORT_TIMESTAMP_DW] - recorder->stop_ticks;
   if (past_ticks >= 0 && recorder->info.report_count >= 2)
      recorder->state = FINISHED;
   postpone_deadline(recorder);
}

/* Parses the records that were read from the i915 perf stream and writes each
 * one afresh, so that a malformed record cannot corrupt the file.
 */
static void
append_received(struct crocus_perf_recorder *recorder, size_t size_B)
{
   struct oa_records records = {recorder->received, size_B};
   struct oa_report report;

   for (enum oa_record_kind kind;
        recorder->state != FINISHED &&
        (kind = oa_records_next(&records, &report)) != OA_RECORD_END;) {
      if (kind == OA_RECORD_SAMPLE) {
         append_report(recorder, &report);
      } else {
         append(recorder,
                kind == OA_RECORD_BUFFER_LOST
                   ? DRM_I915_PERF_RECORD_OA_BUFFER_LOST
                   : DRM_I915_PERF_RECORD_OA_REPORT_LOST,
                NULL, 0);
         recorder->info.loss_count++;
      }
   }
}

/* Waits up to timeout_ms for data from the i915 perf stream, and appends what
 * has arrived to the recorder's output, recorder->bytes. Returns false if a
 * signal interrupted the wait.
 */
static bool
receive(struct crocus_perf_recorder *recorder, int timeout_ms)
{
   const bool may_go_on = oa_reader_wait(recorder->reader, timeout_ms);

   append_received(recorder, oa_reader_take_records(
                                recorder->reader, recorder->received, READ_B));

   const int64_t now_ns = os_time_get_nano();
   if (recorder->state == STOPPING && now_ns > recorder->stop_deadline_ns)
      recorder->state = FINISHED;
   if (recorder->state == FINISHED ||
       now_ns - recorder->correlated_ns >= CORRELATION_PERIOD_NS)
      append_correlation(recorder);
   return may_go_on;
}

enum crocus_perf_status
crocus_perf_recorder_read(struct crocus_perf_recorder *recorder,
                          uint64_t timeout_ns, const void **bytes,
                          size_t *size_B)
{
   const int64_t start_ns = os_time_get_nano();

   for (uint64_t waited_ns = 0;
        recorder->size_B == 0 && recorder->state != FINISHED;) {
      const int timeout_ms =
         MIN2((timeout_ns - waited_ns) / 1000000 + (timeout_ns > 0),
              LONGEST_POLL_MS);
      const bool may_go_on = receive(recorder, timeout_ms);
      waited_ns = os_time_get_nano() - start_ns;
      if (!may_go_on || waited_ns >= timeout_ns)
         break;
   }

   *bytes = recorder->bytes;
   *size_B = recorder->size_B;
   recorder->info.size_B += recorder->size_B;
   recorder->size_B = 0;
   if (*size_B)
      return CROCUS_PERF_OK;
   return recorder->state == FINISHED ? CROCUS_PERF_END : CROCUS_PERF_NOT_READY;
}

const struct crocus_perf_recording_info *
crocus_perf_recorder_info(const struct crocus_perf_recorder *recorder)
{
   return &recorder->info;
}
