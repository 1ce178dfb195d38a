/* SPDX-License-Identifier: MIT */

/*
 * IGT's i915-perf recording: records with the kernel's header, in the machine's
 * byte order. First come version, device and topology; then the stream's own
 * records among correlations, one of which is last.
 */

#ifndef FILE_FORMAT_H
#define FILE_FORMAT_H

#include <assert.h>
#include <stdint.h>

#include "drm-uapi/i915_drm.h"

#define FILE_VERSION 1

enum file_record_type {
   FILE_RECORD_VERSION = 0x10000,
   FILE_RECORD_DEVICE,
   FILE_RECORD_TOPOLOGY, /* struct drm_i915_query_topology_info, padded to 8 */
   FILE_RECORD_CORRELATION,
   /* Ours, without payload. Other readers skip a type that they do not know. */
   FILE_RECORD_SIMULATED = 0x6d697363, /* "csim" */
};

typedef struct drm_i915_perf_record_header file_header;

struct file_version {
   uint32_t version;
   uint32_t padding;
};

struct file_device {
   uint64_t timestamp_hz;
   uint32_t pci_id;
   uint32_t revision;
   uint32_t min_gpu_hz;
   uint32_t max_gpu_hz;
   uint32_t engine_class;
   uint32_t engine_instance;
   uint32_t i915_format;
   char set_symbol[256];
   char set_guid[40];
   uint32_t padding;
};
static_assert(sizeof(struct file_device) == 336, "IGT's size");

/* One moment by both clocks. */
struct file_correlation {
   uint64_t monotonic_ns;
   uint64_t gpu_ticks;
};

#endif
