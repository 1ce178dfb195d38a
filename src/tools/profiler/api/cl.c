/* SPDX-License-Identifier: MIT */

/* Describes OpenCL to the rest of the profiler, as a struct api. */

#include "cl_decoder.h"
#include "cl_work_groups.h"
#include "driver_code.h"
#include "layers/cl/cl_records.h"
#include "queues.h"

static const struct status statuses[] = {
   {OPENCL_EXACT, STATUS_EXACT, "Nothing went wrong."},
   {OPENCL_FAILED, "failed",
    "The command, or an event that it waited for, ended with an error, so it "
    "has no times."},
   {OPENCL_UNFINISHED, "unfinished",
    "The program ended before the command was seen to complete. Call clFinish "
    "before the program ends to get its times."},
   {OPENCL_UNTIMED, "untimed",
    "The command ran, but the runtime gave no usable times for it."},
   {0},
};

static const struct metric metrics[] = {
   QUEUE_METRIC("gpu_time", "ns",
                "The device's time from the command's start to its end."),
   QUEUE_METRIC("cpu_time", "ns",
                "The host's time in the call that enqueued it."),
   QUEUE_METRIC("queue_time", "ns",
                "The wait in the queue, from the call to the command's start."),
   QUEUE_METRIC(
      "submit_time", "ns",
      "The part of queue_time after the runtime had sent the command to "
      "the device."),
   QUEUE_METRIC(
      "wait_time", "ns",
      "The host's time in a blocking call, clFinish, clWaitForEvents or a "
      "spin on an event. Each wait is counted in only one row."),
   QUEUE_METRIC(
      "profiler_time", "ns",
      "The time after the call in which the profiler read the events of "
      "earlier commands."),
   QUEUE_METRIC("bytes", "bytes",
                "The number of bytes copied, mapped or filled."),
   QUEUE_METRIC("bytes_per_second", "bytes/s",
                "The transfer rate: bytes divided by gpu_time."),
   QUEUE_METRIC("work_items", "items", "The product of the global sizes."),
   QUEUE_METRIC("local_memory", "bytes",
                "Local memory for each work group, including the kernel's "
                "__local arguments."),
   QUEUE_METRIC("private_memory", "bytes",
                "Private memory for each work item."),
   QUEUE_METRIC("max_work_group", "items",
                "The kernel's largest work group on this device."),
   QUEUE_METRIC("preferred_multiple", "items",
                "The kernel runs best on this device if its work-group size is "
                "a multiple of this."),
   {0},
};

const struct api cl_api = {
   .name = "OpenCL",
   .driver_code = &driver_code,
   .statuses = statuses,
   .key_of = queues_key_of,
   .add_queue_findings = queues_add_findings,
   .member = "opencl",
   .layer_variable = "OPENCL_LAYERS",
   .layer_library = "libcrocus-perf-cl.so",
   .metrics = metrics,
   .decoder = &cl_decoder,
   .advise = cl_advise_on_work_groups,
};
