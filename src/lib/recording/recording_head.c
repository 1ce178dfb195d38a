/* SPDX-License-Identifier: MIT */

/*
 * Reads the records at the start of a recording, which say on which GPU and
 * with which metric set it was made.
 */

#include "recording.h"

#include <inttypes.h>

#define MAX_SLICES 8
#define MAX_EUS    16

/* The plausible range of a GPU's timestamp frequency. The timestamp is driven
 * by a crystal clock, divided by up to 8, and the crystals that the i915 kernel
 * driver supports run at 19.2 to 38.4 MHz.
 */
#define SLOWEST_TIMESTAMP_HZ 2400000
#define FASTEST_TIMESTAMP_HZ 38400000

struct head {
   struct file_device device;
   struct oa_variables topology;
   bool has_device;
   bool simulated;
};

struct masks {
   const uint8_t *bytes;
   size_t size_B;
};

static bool
has_bit(struct masks masks, size_t offset_B, unsigned bit)
{
   offset_B += bit / 8;
   return offset_B < masks.size_B && (masks.bytes[offset_B] >> bit % 8 & 1);
}

static bool
parse_topology(const struct record *record, unsigned subslice_bits,
               struct oa_variables *topology)
{
   struct drm_i915_query_topology_info layout;
   if (record->payload_B < sizeof(layout))
      return false;
   memcpy(&layout, record->payload, sizeof(layout));

   const struct masks masks = {(const uint8_t *)record->payload +
                                  sizeof(layout),
                               record->payload_B - sizeof(layout)};
   const size_t all_subslices =
      (size_t)layout.max_slices * layout.max_subslices;
   if (layout.max_slices > MAX_SLICES ||
       layout.max_eus_per_subslice > MAX_EUS ||
       layout.eu_offset + all_subslices * layout.eu_stride > masks.size_B)
      return false;

   for (size_t i = 0; i < all_subslices; i++) {
      const unsigned slice = i / layout.max_subslices;
      const unsigned subslice = i % layout.max_subslices;
      if (!has_bit(masks, 0, slice) ||
          !has_bit(masks,
                   layout.subslice_offset + slice * layout.subslice_stride,
                   subslice))
         continue;
      if (subslice >= subslice_bits || (slice + 1) * subslice_bits > 32)
         return false;

      topology->slice_mask |= BITFIELD_BIT(slice);
      topology->subslice_mask |= BITFIELD_BIT(slice * subslice_bits + subslice);
      for (unsigned eu = 0; eu < layout.max_eus_per_subslice; eu++)
         topology->eu_count +=
            has_bit(masks, layout.eu_offset + i * layout.eu_stride, eu);
   }
   return topology->eu_count > 0;
}

static enum crocus_perf_status
check_version(const struct record *record)
{
   const struct file_version *version = record->payload;

   if (version->version != FILE_VERSION)
      return lib_fail(CROCUS_PERF_UNSUPPORTED,
                      "the recording has version %" PRIu32
                      " of the format, and "
                      "only version %d is known",
                      version->version, FILE_VERSION);
   return CROCUS_PERF_OK;
}

/* Reads the records up to the topology record (the GPU's slices and subslices),
 * which it leaves unparsed in *record. The caller parses it after checking the
 * GPU's model. Otherwise a recording of an unsupported GPU might be reported as
 * a damaged file.
 */
static enum crocus_perf_status
read_records(struct input *input, struct head *head, struct record *record)
{
   enum crocus_perf_status status = input_next(input, record);
   if (status || (status = check_version(record)))
      return status;

   while ((status = input_next(input, record)) == CROCUS_PERF_OK) {
      if (record->type == FILE_RECORD_TOPOLOGY && head->has_device)
         return CROCUS_PERF_OK;

      if (record->type == FILE_RECORD_DEVICE &&
          record->payload_B == sizeof(head->device)) {
         memcpy(&head->device, record->payload, sizeof(head->device));
         head->device.set_symbol[sizeof(head->device.set_symbol) - 1] = '\0';
         head->has_device = true;
      } else if (record->type == FILE_RECORD_SIMULATED) {
         head->simulated = true;
      } else if (!record_is_skippable(record)) {
         return input_damaged(record);
      }
   }
   if (status == CROCUS_PERF_END)
      return lib_fail(CROCUS_PERF_BAD_FILE,
                      "the recording is cut short, within its header");
   return status;
}

static enum crocus_perf_status
check_format(const struct crocus_perf_device *device,
             const struct file_device *file)
{
   const struct oa_report_format *format = device->core.format;
   const bool rate_depends_on_board =
      device->core.generation->timestamp_varies &&
      file->timestamp_hz >= SLOWEST_TIMESTAMP_HZ &&
      file->timestamp_hz <= FASTEST_TIMESTAMP_HZ;
   const uint64_t timestamp_hz =
      rate_depends_on_board ? file->timestamp_hz
                            : device->core.metrics.variables.timestamp_hz;

   if (!format)
      return lib_fail(CROCUS_PERF_BAD_FILE,
                      "the recording claims to be of %s, which has no OA unit",
                      device->mesa.name);
   if (file->i915_format != format->i915_format ||
       file->timestamp_hz != timestamp_hz)
      return lib_fail(CROCUS_PERF_UNSUPPORTED,
                      "the recording has report format %" PRIu32 " at %" PRIu64
                      " Hz; for %s only format %" PRIu32 " at %" PRIu64
                      " Hz is known",
                      file->i915_format, file->timestamp_hz, device->mesa.name,
                      format->i915_format, timestamp_hz);
   return CROCUS_PERF_OK;
}

/* Copies the recorded GPU's properties from the file's header into the device.
 * It also sets the GPU frequency from which we compute how soon a counter can
 * wrap. The GPU can boost beyond the maximum that the file gives, so we use the
 * highest frequency of any GPU of that generation if that is higher.
 */
static void
adopt_head(struct crocus_perf_device *device, const struct head *head)
{
   struct oa_variables *variables = &device->core.metrics.variables;

   variables->timestamp_hz = head->device.timestamp_hz;
   variables->revision = head->device.revision;
   variables->eu_count = head->topology.eu_count;
   variables->slice_mask = head->topology.slice_mask;
   variables->subslice_mask = head->topology.subslice_mask;
   variables->slice_count = util_bitcount(variables->slice_mask);
   variables->subslice_count = util_bitcount(variables->subslice_mask);
   oa_device_set_top_clock(
      &device->core,
      MAX2(variables->max_gpu_hz, device->core.generation->top_gpu_hz));

   device->mesa.pci_revision_id = head->device.revision;
   device->info.min_gpu_hz = head->device.min_gpu_hz;
   device->info.simulated = head->simulated;
}

enum crocus_perf_status
recording_read_head(struct input *input, struct crocus_perf_device **device,
                    struct crocus_perf_recording_info *info)
{
   struct head head = {0};
   struct record topology;

   enum crocus_perf_status status = read_records(input, &head, &topology);
   if (status ||
       (status = lib_device_describe(head.device.pci_id, head.device.max_gpu_hz,
                                     device)) ||
       (status = check_format(*device, &head.device)))
      return status;
   if (!parse_topology(&topology, (*device)->core.generation->subslice_bits,
                       &head.topology))
      return lib_fail(CROCUS_PERF_BAD_FILE,
                      "the recording is damaged at byte %" PRIu64
                      ": its topology is impossible for its GPU",
                      topology.offset_B);

   adopt_head(*device, &head);
   if ((status = lib_device_finish(device)))
      return status;

   info->device = *device;
   info->set = crocus_perf_find_set(*device, head.device.set_symbol);
   if (!info->set)
      return CROCUS_PERF_UNSUPPORTED;
   info->other_guid =
      strncmp(head.device.set_guid, info->set->guid, OA_GUID_LENGTH) != 0;
   return CROCUS_PERF_OK;
}
