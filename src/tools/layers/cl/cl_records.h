/* SPDX-License-Identifier: MIT */

/*
 * The format in which the OpenCL layer passes its results to crocus-perf, where
 * profiler/api/cl_decoder.c reads them. Each process writes one file of
 * records. A record has a type and one of the structs in this header, which may
 * be followed by an array and by strings.
 *
 * The layer gives each device, queue and build an id. These ids are unique
 * across the files of all processes, because a forked child may use its
 * parent's objects. 0 is never a valid id.
 */

#pragma once

#include "capture/spool.h"

#define OPENCL_STREAM_PREFIX "cl-"

/* The value that is stored for a size in bytes when the size is unknown. */
#define OPENCL_UNKNOWN UINT64_MAX

enum opencl_record_type {
   OPENCL_RECORD_DEVICE,
   OPENCL_RECORD_QUEUE,
   OPENCL_RECORD_BUILD,
   OPENCL_RECORD_OPTIONS,
   OPENCL_RECORD_SOURCE,
   OPENCL_RECORD_COMMAND,

   /* The record is one uint64_t: the time at which the program called
    * clSetUserEventStatus().
    */
   OPENCL_RECORD_USER_EVENT,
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

/* Describes a device. The strings that follow this struct in the file are
 * indexed by enum opencl_device_text.
 */
struct SPOOL_LAYOUT opencl_device {
   uint64_t id;
   uint64_t type; /* cl_device_type */
   uint64_t global_memory_B;
   uint64_t local_memory_B;
   uint64_t max_work_group;
   uint32_t address_bits;
   uint32_t compute_units;
   /* The device's position among its platform's devices. */
   uint32_t index;
   /* All zeros if the device lacks cl_khr_device_uuid. */
   uint8_t uuid[16];
};

struct SPOOL_LAYOUT opencl_queue {
   uint64_t id;
   uint64_t device;
   uint32_t process_id;
   uint32_t is_out_of_order;
};

/* Describes one build of an OpenCL program. In the file, this struct is
 * followed by the name of the OpenCL function that was called. The options and
 * the source follow in pieces, as OPENCL_RECORD_OPTIONS and
 * OPENCL_RECORD_SOURCE records, each with the build's id and an array of bytes.
 */
struct SPOOL_LAYOUT opencl_build {
   uint64_t id;
   uint64_t start_ns;
   uint64_t duration_ns;
   /* A hash of the build's source or binary and its options. crocus-perf
    * reports builds with equal keys as repeats.
    */
   uint64_t key;
   uint32_t process_id;
   uint32_t thread_id;
   uint8_t succeeded;

   /* The build happened in the part of the run that the user asked to measure,
    * for example with --delay.
    */
   uint8_t is_measured;
};

enum opencl_kind {
   OPENCL_KERNEL,
   OPENCL_TO_DEVICE,
   OPENCL_FROM_DEVICE,
   OPENCL_ON_DEVICE,

   /* A copy between two pointers, each of which may point to host or device
    * memory.
    */
   OPENCL_SHARED_MEMORY,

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
   /* Zero if the program lets the runtime choose the work-group size. */
   uint32_t local_size[3];
   uint32_t max_work_group;     /* zero if unknown */
   uint32_t preferred_multiple; /* zero if unknown */
   uint32_t dimensions;         /* zero for a command without work sizes */
};

/* Many commands repeat the function name, kernel name and struct opencl_launch
 * of an earlier one. To keep its file small, the layer omits such repeats, and
 * crocus-perf fills them in from a cache when it reads the file. This is the
 * number of entries in that cache. It is a prime, so that a hash of aligned
 * addresses spreads over all of them.
 */
#define OPENCL_SLOT_COUNT 251

/*
 * The record of one enqueued command. It is first written with the status
 * OPENCL_UNFINISHED, and completed in place when the command finishes.
 *
 * In the file, this struct is followed by a struct opencl_launch, the name of
 * the OpenCL function and the name of the kernel. When crocus-perf reads the
 * file, it stores those three in a cache, at the index "slot". A later record
 * with the same "slot" omits them if they are unchanged, which halves the size
 * of most records.
 */
struct SPOOL_LAYOUT opencl_command {
   uint64_t queue;
   uint64_t frame;
   uint64_t size_B;

   /* Times on CLOCK_MONOTONIC. enqueue_ns and host_ns are the start and
    * duration of the call that enqueued the command. wait_start_ns and wait_ns
    * are those of the call, such as clFinish(), in which the program waited for
    * the command. A wait that covers several commands is stored in only one of
    * them, and the others have 0.
    */
   uint64_t enqueue_ns;
   uint64_t host_ns;
   uint64_t wait_start_ns;
   uint64_t wait_ns;
   uint32_t thread_id;
   uint32_t wait_thread_id;

   /* Profiling overhead: the time by which the layer prolonged the enqueuing
    * call, to read the timestamps of earlier commands.
    */
   uint64_t profiler_ns;

   /* Times on the device's clock. They are valid only if the status is
    * OPENCL_EXACT.
    */
   uint64_t queued_ns;
   uint64_t submit_ns;
   uint64_t start_ns;
   uint64_t end_ns;

   uint16_t slot;
   uint16_t kind;
   uint32_t status;
};
