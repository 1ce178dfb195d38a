/* SPDX-License-Identifier: MIT */

/* One reading of the commands gives the profile's "opencl" member. */

#include <math.h>

#include "kernel_totals.h"
#include "source.h"
#include "timeline.h"
#include "verdict.h"

/* Of a device or a queue. */
struct load {
   uint64_t commands;
   struct coverage busy;
};

struct memory_total {
   uint64_t count;
   double size_B;
   double total_ns;

   /* Of the commands that have both. */
   double rated_B;
   double rated_ns;
};

struct tally {
   const json_t *inventory;
   struct timeline timeline;
   struct kernel_totals *kernels;
   struct memory_total by_kind[OPENCL_KIND_COUNT];
   struct load *devices;
   struct load *queues;
   uint64_t by_status[OPENCL_STATUS_COUNT];
   uint64_t commands;
   uint64_t waits;
   double wait_ns;
   double all_ns;
};

static void
add_load(struct load *load, const struct command *command)
{
   load->commands++;
   coverage_add(&load->busy, command->device_start_ns,
                command->device_start_ns + command->values[COMMAND_GPU_TIME]);
}

static void
add_memory(struct memory_total *total, const double *values)
{
   total->count++;
   total->size_B += fmax(values[COMMAND_BYTES], 0);
   total->total_ns += fmax(values[COMMAND_GPU_TIME], 0);
   if (!isnan(values[COMMAND_BYTES] + values[COMMAND_GPU_TIME])) {
      total->rated_B += values[COMMAND_BYTES];
      total->rated_ns += values[COMMAND_GPU_TIME];
   }
}

static void
add_command(const struct command *command, void *data)
{
   struct tally *tally = data;
   const unsigned device =
      inventory_device_of(tally->inventory, command->queue);
   add_load(&tally->devices[device], command);
   add_load(&tally->queues[command->queue], command);

   tally->commands++;
   tally->by_status[command->status]++;
   tally->all_ns += fmax(command->values[COMMAND_GPU_TIME], 0);
   tally->waits += !isnan(command->values[COMMAND_WAIT_TIME]);
   tally->wait_ns += fmax(command->values[COMMAND_WAIT_TIME], 0);

   bool is_first = false;
   if (command->kind == OPENCL_KERNEL)
      is_first =
         kernel_totals_add(tally->kernels, command,
                           inventory_item(tally->inventory, "devices", device));
   else
      add_memory(&tally->by_kind[command->kind], command->values);
   timeline_add_command(&tally->timeline, command, is_first);
}

/* Puts the builds on the profile's clock. Returns the time of those that belong
 * to the view. In a range of frames, that is the ones amid its commands.
 */
static double
add_builds(struct tally *tally, const struct opencl_view *view,
           json_t *programs)
{
   const struct timeline commands = tally->timeline;
   double total_ns = 0;
   for (size_t i = 0; i < json_array_size(programs); i++) {
      json_t *program = json_array_get(programs, i);
      json_t *start = json_object_get(program, "start_ns");
      if (!json_is_integer(start))
         continue;
      json_integer_set(start, json_integer_value(start) - view->origin_ns);

      const double start_ns = json_number_value(start);
      if ((view->first_frame && !(start_ns >= commands.first_ns)) ||
          (view->last_frame != UINT64_MAX && !(start_ns <= commands.last_ns)))
         continue;
      const double duration_ns = member_number(program, "build_time_ns");
      timeline_add_build(&tally->timeline, start_ns, duration_ns);
      total_ns += duration_ns;
   }
   return total_ns;
}

/* Also frees the loads. */
static void
describe_loads(json_t *items, struct load *loads, double span_ns)
{
   for (size_t i = 0; i < json_array_size(items); i++) {
      const double busy_ns = coverage_finish(&loads[i].busy);
      json_object_update_new(json_array_get(items, i),
                             json_pack("{sI so so}", "commands",
                                       (json_int_t)loads[i].commands, "busy_ns",
                                       json_from_value(busy_ns), "busy_share",
                                       json_from_value(busy_ns / span_ns)));
   }
   g_free(loads);
}

static json_t *
describe_transfers(const struct tally *tally)
{
   json_t *list = json_array();
   for (unsigned kind = 0; kind < OPENCL_KIND_COUNT; kind++) {
      const struct memory_total *total = &tally->by_kind[kind];
      const char *direction = command_direction(kind);
      if (total->count)
         json_array_append_new(
            list,
            json_pack(
               "{ss sI so so so}", "direction",
               direction ? direction : command_kind_name(kind), "count",
               (json_int_t)total->count, "bytes",
               json_from_value(total->size_B), "total_ns",
               json_from_value(total->total_ns), "bytes_per_second",
               json_from_value(round(total->rated_B * 1e9 / total->rated_ns))));
   }
   return list;
}

static json_t *
describe_flagged(const struct tally *tally)
{
   json_t *list = json_array();
   for (unsigned status = OPENCL_EXACT + 1; status < OPENCL_STATUS_COUNT;
        status++) {
      if (tally->by_status[status])
         json_array_append_new(
            list, json_pack("{ss sI ss}", "status", command_status_name(status),
                            "rows", (json_int_t)tally->by_status[status],
                            "explanation", command_status_explanation(status)));
   }
   return list;
}

static json_t *
describe_metrics(void)
{
   json_t *list = json_array();
   for (unsigned i = 0; i < COMMAND_VALUE_COUNT; i++)
      json_array_append_new(
         list, json_pack("{ss ss ss}", "name", command_metrics[i].name, "unit",
                         command_metrics[i].unit, "description",
                         command_metrics[i].description));
   return list;
}

static json_t *
describe_times(const double *times_ns)
{
   static const char *const names[ACTIVITY_COUNT] = {
      [IN_KERNELS] = "kernels",   [IN_TRANSFERS] = "transfers",
      [IN_BUILDING] = "building", [IN_OVERHEAD] = "overhead",
      [IN_HOST] = "host",
   };
   json_t *object = json_object();
   for (unsigned i = 0; i < ACTIVITY_COUNT; i++)
      json_object_set_new(object, names[i], json_from_value(times_ns[i]));
   return object;
}

json_t *
opencl_analyse(const struct opencl_view *view)
{
   json_t *member = json_deep_copy(view->opencl->inventory);
   struct tally tally = {
      .inventory = member,
      .kernels = kernel_totals_new(),
      .devices = g_new0(struct load, inventory_count(member, "devices")),
      .queues = g_new0(struct load, inventory_count(member, "queues")),
   };
   timeline_init(&tally.timeline);
   opencl_read(view, add_command, &tally);
   const double build_ns =
      add_builds(&tally, view, json_object_get(member, "programs"));

   double times_ns[ACTIVITY_COUNT];
   const double span_ns = timeline_finish(&tally.timeline, times_ns);
   describe_loads(json_object_get(member, "devices"), tally.devices, span_ns);
   describe_loads(json_object_get(member, "queues"), tally.queues, span_ns);

   json_object_update_new(
      member,
      json_pack("{so sI sI so so so so sI so so so}", "metrics",
                describe_metrics(), "commands", (json_int_t)tally.commands,
                "timed_commands", (json_int_t)tally.by_status[OPENCL_EXACT],
                "flagged", describe_flagged(&tally), "span_ns",
                json_from_value(span_ns), "time_ns", describe_times(times_ns),
                "build_ns", json_from_value(build_ns), "waits",
                (json_int_t)tally.waits, "wait_ns",
                json_from_value(tally.wait_ns), "kernels",
                kernel_totals_finish(tally.kernels, tally.all_ns), "transfers",
                describe_transfers(&tally)));
   json_object_set_new(member, "verdict", opencl_judge(member));
   json_object_set_new(member, "advice", opencl_advice());

   /* The later runs have no rows, so they cannot be cut to a range. */
   if (view->opencl->repeats && !view->first_frame &&
       view->last_frame == UINT64_MAX)
      json_object_set(member, "repeats", view->opencl->repeats);
   return member;
}

void
opencl_add_repeat(struct opencl *opencl, const struct round *round)
{
   static const char *const kept[] = {"commands", "timed_commands",
                                      "flagged",  "span_ns",
                                      "kernels",  "transfers"};
   json_t *totals = json_object();
   struct opencl *run = opencl_from_spool(round);
   if (run) {
      json_auto_t *member = opencl_analyse(
         &(struct opencl_view){run, run->first_ns, .last_frame = UINT64_MAX});
      for (unsigned i = 0; i < G_N_ELEMENTS(kept); i++)
         json_object_set(totals, kept[i], json_object_get(member, kept[i]));
      opencl_free(run);
   }

   if (!opencl->repeats)
      opencl->repeats = json_array();
   json_array_append_new(opencl->repeats, totals);
}
