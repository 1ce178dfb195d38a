/* SPDX-License-Identifier: MIT */

/*
 * The format of the files of GPU counters that IGT (the i915 test suite) calls
 * i915-perf recordings. A file is a series of records in the machine's byte
 * order, each of which starts with a struct drm_i915_perf_record_header.
 *
 * The first three records give the format's version, the device, and the GPU's
 * topology (its slices and execution units). Then come the records that were
 * read from the kernel's i915 perf stream, mixed with "correlation" records,
 * which pair the CPU's time with the GPU's. The last record is a correlation.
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

   /* This record's payload is a struct drm_i915_query_topology_info, padded to
    * a multiple of 8 bytes.
    */
   FILE_RECORD_TOPOLOGY,

   FILE_RECORD_CORRELATION,
   /* A record type that crocus-perf adds to IGT's format. It has no payload,
    * and says that the file was recorded on the simulated GPU. Other programs
    * skip record types that they do not know.
    */
   FILE_RECORD_SIMULATED = 0x6d697363, /* "csim" in ASCII */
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

/* One moment, as read from the CPU's clock and from the GPU's. */
struct file_correlation {
   uint64_t monotonic_ns;
   uint64_t gpu_ticks;
};

#endif
