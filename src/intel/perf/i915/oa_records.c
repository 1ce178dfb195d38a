/* SPDX-License-Identifier: MIT */

#include "oa_records.h"

#include <string.h>

#include "drm-uapi/i915_drm.h"

enum oa_record_kind
oa_records_next(struct oa_records *records, struct oa_report *report)
{
   if (records->left_B == 0)
      return OA_RECORD_END;

   struct drm_i915_perf_record_header header = {0};
   if (records->left_B >= sizeof(header))
      memcpy(&header, records->next, sizeof(header));
   if (header.size < sizeof(header) || header.size > records->left_B) {
      records->left_B = 0;
      return OA_RECORD_MALFORMED;
   }

   const uint8_t *payload = records->next + sizeof(header);
   records->next += header.size;
   records->left_B -= header.size;

   switch (header.type) {
   case DRM_I915_PERF_RECORD_SAMPLE:
      if (header.size != sizeof(header) + sizeof(*report))
         return OA_RECORD_MALFORMED;
      memcpy(report, payload, sizeof(*report));
      return OA_RECORD_SAMPLE;
   case DRM_I915_PERF_RECORD_OA_REPORT_LOST:
      return OA_RECORD_REPORT_LOST;
   case DRM_I915_PERF_RECORD_OA_BUFFER_LOST:
      return OA_RECORD_BUFFER_LOST;
   default:
      return OA_RECORD_MALFORMED;
   }
}

size_t
oa_records_write_buffer_lost(void *record)
{
   const struct drm_i915_perf_record_header header = {
      .type = DRM_I915_PERF_RECORD_OA_BUFFER_LOST,
      .size = sizeof(header),
   };
   memcpy(record, &header, sizeof(header));
   return sizeof(header);
}
