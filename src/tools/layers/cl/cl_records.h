/* SPDX-License-Identifier: MIT */

/*
 * The records that the OpenCL layer writes to the spool (the folder through
 * which it passes its results to crocus-perf), and that
 * profiler/api/cl_decoder.c reads. Each process writes one file, called its
 * stream. A record has a fixed struct, and may also have strings ("texts") and
 * an array.
 *
 * The ids of devices, queues and programs are unique across all streams,
 * because a forked child may use its parent's objects. 0 is never a valid id.
 */

#pragma once

#include "capture/spool.h"

#define OPENCL_STREAM_PREFIX "cl-"

/* Marks a size that the runtime did not report. */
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
   uint64_t key; /* a hash of all inputs of the build */
   uint32_t process_id;
   uint32_t thread_id;
   uint8_t succeeded;

   /* The build happened during the part of the run that is measured. */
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

/* The number of values that opencl_command::slot, a hash of the addresses of a
 * command's names, can have. It is a prime, so that aligned addresses spread
 * over all values.
 */
#define OPENCL_SLOT_COUNT 251

/*
 * The record of one enqueued command. It is first written with the status
 * OPENCL_UNFINISHED, and completed in place when the command finishes.
 *
 * In the file, this struct is followed by a struct opencl_launch and by the
 * names of the OpenCL function and of the kernel. If these are omitted, they
 * are the same as for the previous command with the same "slot". That halves
 * the size of most records.
 */
struct SPOOL_LAYOUT opencl_command {
   uint64_t queue;
   uint64_t frame;
   uint64_t size_B;

   /* Times on CLOCK_MONOTONIC. enqueue_ns and host_ns are the start and
    * duration of the call that enqueued the command. wait_start_ns and wait_ns
    * are those of the program's first wait that found the command finished, or
    * 0. Each wait is attributed to only one command.
    */
   uint64_t enqueue_ns;
   uint64_t host_ns;
   uint64_t wait_start_ns;
   uint64_t wait_ns;
   uint32_t thread_id;
   uint32_t wait_thread_id;

   /* The time that the layer spent after the enqueuing call, reading the events
    * of earlier commands.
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
