/* SPDX-License-Identifier: MIT */

/* The descriptor of OpenCL. */

#include "cl_decoder.h"
#include "cl_work_groups.h"
#include "driver_code.h"
#include "layers/cl/cl_records.h"

/* A host "waits after every command" with a wait for this many or fewer, as in
 * a write, a kernel and a blocking read, and with enough waits to be a habit.
 */
#define COMMANDS_PER_WAIT 3
#define MIN_WAITS         8

/* With more than this many times OpenCL's time on the host, overlapping the two
 * would gain too little.
 */
#define MOST_HOST_TO_OVERLAP 4

static const struct status statuses[] = {
   {OPENCL_EXACT, STATUS_EXACT, "Nothing went wrong."},
   {OPENCL_FAILED, "failed",
    "The command, or an event that it waited for, ended with an error, so it "
    "has no times."},
   {OPENCL_UNFINISHED, "unfinished",
    "The program ended before the command was seen to. A clFinish before the "
    "end would give its times."},
   {OPENCL_UNTIMED, "untimed",
    "The command ran, but the runtime gave no usable times for it."},
   {0},
};

#define METRIC(symbol, unit, description)                                      \
   {                                                                           \
      symbol, symbol, unit, description                                        \
   }

static const struct metric metrics[] = {
   METRIC("gpu_time", "ns",
          "The device's time from the command's start to its end."),
   METRIC("cpu_time", "ns", "The host's time in the call that enqueued it."),
   METRIC("queue_time", "ns",
          "The wait in the queue, from the call to the command's start."),
   METRIC("submit_time", "ns",
          "The part of queue_time after the runtime had sent the command to "
          "the device."),
   METRIC("wait_time", "ns",
          "The host's time in a blocking call, clFinish, clWaitForEvents or a "
          "spin on an event. Each wait stands in one row."),
   METRIC("profiler_time", "ns",
          "The time after the call in which the profiler read the events of "
          "earlier commands."),
   METRIC("bytes", "bytes", "What was copied, mapped or filled."),
   METRIC("bytes_per_second", "bytes/s", "bytes over gpu_time."),
   METRIC("work_items", "items", "The product of the global sizes."),
   METRIC("local_memory", "bytes",
          "Local memory for each work group, with the kernel's arguments."),
   METRIC("private_memory", "bytes", "Private memory for each work item."),
   METRIC("max_work_group", "items",
          "The kernel's largest work group on this device."),
   METRIC("preferred_multiple", "items",
          "The size that the device likes the kernel's work groups to be a "
          "multiple of."),
   {0},
};

#define HOST_WAITS                                                             \
   "host waits",                                                               \
      "The host waits after nearly every command, so the device idles until "  \
      "the next one comes. Enqueue more before each wait."

static void
add_findings(const struct profile *profile, struct rules *rules)
{
   const struct condition many = {MIN_WAITS, {[SUM_WAITS] = 1}};
   const struct condition often = {
      0, {[SUM_WAITS] = COMMANDS_PER_WAIT, [SUM_COMMANDS] = -1}};
   const struct condition could_overlap = {
      0,
      {
         [SUM_ACTIVITY + IN_KERNELS] = MOST_HOST_TO_OVERLAP,
         [SUM_ACTIVITY + IN_TRANSFERS] = MOST_HOST_TO_OVERLAP,
         [SUM_ACTIVITY + IN_OVERHEAD] = MOST_HOST_TO_OVERLAP,
         [SUM_ACTIVITY + IN_HOST] = -1,
      }};

   const struct finding findings[] = {
      {NONE,
       "unknown",
       "No command has the device's times.",
       {{0, {[SUM_TIMED_COMMANDS] = -1}}}},
      {NONE,
       "unknown",
       "Most commands lack the device's times.",
       {{1, {[SUM_COMMANDS] = 1, [SUM_TIMED_COMMANDS] = -2}}}},
      {SUM_ACTIVITY + IN_OVERHEAD, HOST_WAITS, {many, often}},
      {SUM_ACTIVITY + IN_HOST, HOST_WAITS, {many, often, could_overlap}},
      {SUM_ACTIVITY + IN_TRANSFERS, "transfers",
       "Transfers take the largest part of the time. Keep data on the device, "
       "move less of it, or overlap the transfers with kernels."},
      {SUM_ACTIVITY + IN_BUILDING, "building",
       "Building programs takes the largest part of the time. Build each once, "
       "and keep its binary for the next run."},
      {SUM_ACTIVITY + IN_OVERHEAD, "launch overhead",
       "Starting commands takes longer than running them. Give each launch "
       "more work, or merge kernels."},
      {SUM_ACTIVITY + IN_HOST, "host",
       "For the largest part of the time the program asks nothing of OpenCL: "
       "it works on the host, or sleeps."},
      {NONE, "kernels",
       "Kernels take the largest part of the time. Start with the costliest."},
   };
   for (unsigned i = 0; i < G_N_ELEMENTS(findings); i++)
      list_add(rules->findings, findings[i]);
}

static bool
key_of(const struct profile *profile, const struct row *row,
       enum total_kind kind, struct total_key *key)
{
   static const char *const order[] = {
      "to device", "from device", "on device", "shared memory",
      "map",       "fill",        NULL};
   const bool is_kernel = row->kind == WORK_KERNEL;
   const char *direction =
      row->direction ? row->direction : work_kind_names[row->kind];
   *key = is_kernel
             ? (struct total_key){row->code_key, .text = row->label}
             : (struct total_key){0, {name_index(order, direction)}, direction};
   return kind == (is_kernel ? TOTAL_KERNEL : TOTAL_TRANSFER);
}

const struct api cl_api = {
   .name = "OpenCL",
   .driver_code = &driver_code,
   .statuses = statuses,
   .key_of = key_of,
   .add_findings = add_findings,
   .member = "opencl",
   .layer_variable = "OPENCL_LAYERS",
   .layer_library = "libcrocus-perf-cl.so",
   .metrics = metrics,
   .decoder = &cl_decoder,
   .advise = cl_advise_on_work_groups,
};
