/* SPDX-License-Identifier: MIT */

/*
 * The OpenCL layer's records in the spool. Each process writes one stream.
 *
 * Devices, queues and programs have ids that are unique among all streams,
 * since a forked child may use its parent's objects. 0 is no id.
 */

#pragma once

#include "capture/spool.h"

#define OPENCL_STREAM_PREFIX "cl-"

/* A size that the runtime did not tell. */
#define OPENCL_UNKNOWN UINT64_MAX

enum opencl_record_type {
   OPENCL_RECORD_DEVICE,
   OPENCL_RECORD_QUEUE,
   OPENCL_RECORD_BUILD,
   OPENCL_RECORD_OPTIONS,
   OPENCL_RECORD_SOURCE,
   OPENCL_RECORD_COMMAND,
   OPENCL_RECORD_USER_EVENT, /* a uint64_t: when the host set its status */
};

enum opencl_device_text {
   OPENCL_PLATFORM_NAME,
   OPENCL_PLATFORM_VENDOR,
   OPENCL_PLATFORM_VERSION,
   OPENCL_DEVICE_NAME,
   OPENCL_DEVICE_VENDOR,
   OPENCL_DEVICE_VERSION,
   OPENCL_DRIVER_VERSION,
   OPENCL_DEVICE_TEXT_COUNT,
};

/* Texts: enum opencl_device_text. */
struct SPOOL_LAYOUT opencl_device {
   uint64_t id;
   uint64_t type; /* cl_device_type */
   uint64_t global_memory_B;
   uint64_t local_memory_B;
   uint64_t max_work_group;
   uint32_t address_bits;
   uint32_t compute_units;
   uint32_t index;   /* in its platform */
   uint8_t uuid[16]; /* zero without cl_khr_device_uuid */
};

struct SPOOL_LAYOUT opencl_queue {
   uint64_t id;
   uint64_t device;
   uint32_t process_id;
   uint32_t is_out_of_order;
};

/* Text: the call. Its options and its source follow in pieces, each a record
 * with the build's id and an array of bytes.
 */
struct SPOOL_LAYOUT opencl_build {
   uint64_t id;
   uint64_t start_ns;
   uint64_t duration_ns;
   uint64_t key; /* a hash of all that it was built from */
   uint32_t process_id;
   uint32_t thread_id;
   uint8_t succeeded;
   uint8_t is_measured; /* it lies in the part of the run that was asked for */
};

enum opencl_kind {
   OPENCL_KERNEL,
   OPENCL_TO_DEVICE,
   OPENCL_FROM_DEVICE,
   OPENCL_ON_DEVICE,
   OPENCL_SHARED_MEMORY, /* a copy between pointers, wherever they lie */
   OPENCL_MAP,
   OPENCL_FILL,
   OPENCL_KIND_COUNT,
};

enum opencl_status {
   OPENCL_EXACT,
   OPENCL_FAILED,
   OPENCL_UNFINISHED,
   OPENCL_UNTIMED,
   OPENCL_STATUS_COUNT,
};

struct SPOOL_LAYOUT opencl_launch {
   uint64_t program;
   uint64_t global_size[3];
   uint64_t local_memory_B;
   uint64_t private_memory_B;
   uint32_t local_size[3];      /* zero if the runtime chooses */
   uint32_t max_work_group;     /* zero if unknown */
   uint32_t preferred_multiple; /* zero if unknown */
   uint32_t dimensions;         /* zero for a command without work sizes */
};

/* A prime, so that aligned addresses spread over all. */
#define OPENCL_SLOT_COUNT 251

/* It is written as OPENCL_UNFINISHED, and completed in place.
 *
 * Texts: the call, the kernel's name. Array: the launch. Without these, it has
 * those of the latest command in its slot, which halves most rows.
 */
struct SPOOL_LAYOUT opencl_command {
   uint64_t queue;
   uint64_t frame;
   uint64_t size_B;

   /* By CLOCK_MONOTONIC: the call that enqueued it, and the first wait that
    * found it finished, if there was one. A wait is given to one command only.
    */
   uint64_t enqueue_ns;
   uint64_t host_ns;
   uint64_t wait_start_ns;
   uint64_t wait_ns;
   uint32_t thread_id;
   uint32_t wait_thread_id;

   /* The layer's time after the call, in reading earlier commands' events. */
   uint64_t profiler_ns;

   /* By the device's clock. They hold only where the status is OPENCL_EXACT. */
   uint64_t queued_ns;
   uint64_t submit_ns;
   uint64_t start_ns;
   uint64_t end_ns;

   uint16_t slot;
   uint16_t kind;
   uint32_t status;
};
