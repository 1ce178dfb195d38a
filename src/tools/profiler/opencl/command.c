/* SPDX-License-Identifier: MIT */

#include "command.h"

#include <glib.h>
#include <inttypes.h>
#include <math.h>

#include "profiler/json_values.h"

const struct command_metric command_metrics[COMMAND_VALUE_COUNT] = {
   [COMMAND_GPU_TIME] = {"gpu_time", "ns",
                         "The device's time from the command's start to its "
                         "end."},
   [COMMAND_CPU_TIME] = {"cpu_time", "ns",
                         "The host's time in the call that enqueued it."},
   [COMMAND_QUEUE_TIME] = {"queue_time", "ns",
                           "The wait in the queue, from the call to the "
                           "command's start."},
   [COMMAND_SUBMIT_TIME] = {"submit_time", "ns",
                            "The part of queue_time after the runtime had "
                            "sent the command to the device."},
   [COMMAND_WAIT_TIME] =
      {"wait_time", "ns",
       "The host's time in a blocking call, clFinish, "
       "clWaitForEvents or a spin on an event. Each wait stands in one row."},
   [COMMAND_PROFILER_TIME] = {"profiler_time", "ns",
                              "The time after the call in which the profiler "
                              "read the events of earlier commands."},
   [COMMAND_BYTES] = {"bytes", "bytes", "What was copied, mapped or filled."},
   [COMMAND_RATE] = {"bytes_per_second", "bytes/s", "bytes over gpu_time."},
   [COMMAND_WORK_ITEMS] = {"work_items", "items",
                           "The product of the global sizes."},
   [COMMAND_LOCAL_MEMORY] = {"local_memory", "bytes",
                             "Local memory for each work group, with the "
                             "kernel's arguments."},
   [COMMAND_PRIVATE_MEMORY] = {"private_memory", "bytes",
                               "Private memory for each work item."},
   [COMMAND_MAX_WORK_GROUP] = {"max_work_group", "items",
                               "The kernel's largest work group on this "
                               "device."},
   [COMMAND_PREFERRED_MULTIPLE] = {"preferred_multiple", "items",
                                   "The size that the device likes the "
                                   "kernel's work groups to be a multiple of."},
};

static const struct {
   const char *name;
   const char *direction;
} kinds[OPENCL_KIND_COUNT] = {
   [OPENCL_KERNEL] = {"kernel", NULL},
   [OPENCL_TO_DEVICE] = {"transfer", "to device"},
   [OPENCL_FROM_DEVICE] = {"transfer", "from device"},
   [OPENCL_ON_DEVICE] = {"transfer", "on device"},
   [OPENCL_SHARED_MEMORY] = {"transfer", "shared memory"},
   [OPENCL_MAP] = {"map", NULL},
   [OPENCL_FILL] = {"fill", NULL},
};

static const struct {
   const char *name;
   const char *explanation;
} statuses[OPENCL_STATUS_COUNT] = {
   [OPENCL_EXACT] = {"exact", "Nothing went wrong."},
   [OPENCL_FAILED] = {"failed", "The command, or an event that it waited for, "
                                "ended with an error, so it has no times."},
   [OPENCL_UNFINISHED] = {"unfinished",
                          "The program ended before the command was seen to. "
                          "A clFinish before the end would give its times."},
   [OPENCL_UNTIMED] = {"untimed", "The command ran, but the runtime gave no "
                                  "usable times for it."},
};

const char *
command_kind_name(enum opencl_kind kind)
{
   return kinds[kind].name;
}

const char *
command_direction(enum opencl_kind kind)
{
   return kinds[kind].direction;
}

const char *
command_status_name(enum opencl_status status)
{
   return statuses[status].name;
}

const char *
command_status_explanation(enum opencl_status status)
{
   return statuses[status].explanation;
}

json_t *
work_sizes_to_json(const struct work_sizes *sizes, bool local)
{
   if (!sizes->dimensions || (local && !sizes->local[0]))
      return json_null();

   json_t *list = json_array();
   for (unsigned i = 0; i < sizes->dimensions; i++)
      json_array_append_new(
         list, json_integer(local ? sizes->local[i] : sizes->global[i]));
   return list;
}

struct sizes_text
work_sizes_text(const struct work_sizes *sizes, bool local, char separator)
{
   struct sizes_text result = {""};
   const uint64_t *values = local ? sizes->local : sizes->global;
   for (unsigned i = 0, length = 0;
        i < sizes->dimensions && (!local || values[0]); i++) {
      if (i)
         result.text[length++] = separator;
      length += sprintf(result.text + length, "%" PRIu64, values[i]);
   }
   return result;
}

struct work_sizes
work_sizes_from_json(const json_t *object)
{
   const json_t *global = json_object_get(object, "global_size");
   const json_t *local = json_object_get(object, "local_size");
   struct work_sizes sizes = {.dimensions = MIN(json_array_size(global), 3)};
   for (unsigned i = 0; i < sizes.dimensions; i++) {
      sizes.global[i] = json_integer_value(json_array_get(global, i));
      sizes.local[i] = json_integer_value(json_array_get(local, i));
   }
   return sizes;
}

static const char *
text_in(const json_t *object, const char *name)
{
   return json_string_value(json_object_get(object, name));
}

bool
command_from_json(struct command *command, const json_t *row)
{
   const uint64_t program = member_index(row, "program", UINT64_MAX);
   *command = (struct command){
      .call = text_in(row, "call"),
      .label = text_in(row, "label"),
      .frame = (int64_t)member_index(row, "frame", UINT64_MAX),
      .queue = MIN(member_index(row, "queue", UINT_MAX), UINT_MAX),
      .program = program <= INT_MAX ? (int)program : -1,
      .sizes = work_sizes_from_json(row),
      .start_ns = member_number(row, "start_ns"),
      .device_start_ns = member_number(row, "device_start_ns"),
      .wait_start_ns = member_number(row, "wait_start_ns"),
   };
   while (
      command->kind < OPENCL_KIND_COUNT &&
      (g_strcmp0(kinds[command->kind].name, text_in(row, "kind")) ||
       g_strcmp0(kinds[command->kind].direction, text_in(row, "direction"))))
      command->kind++;
   while (command->status < OPENCL_STATUS_COUNT &&
          g_strcmp0(statuses[command->status].name, text_in(row, "status")))
      command->status++;

   for (unsigned i = 0; i < COMMAND_VALUE_COUNT; i++)
      command->values[i] =
         member_number(json_object_get(row, "values"), command_metrics[i].name);

   const bool has_times = !isnan(command->device_start_ns) &&
                          command->values[COMMAND_GPU_TIME] >= 0;
   return command->call && command->label && !isnan(command->start_ns) &&
          command->kind < OPENCL_KIND_COUNT &&
          command->status < OPENCL_STATUS_COUNT &&
          has_times == (command->status == OPENCL_EXACT);
}
