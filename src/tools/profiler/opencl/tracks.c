/* SPDX-License-Identifier: MIT */

/* OpenCL in the Trace Event format: a process for each device, and a thread for
 * each of its queues.
 */

#include <math.h>

#include "source.h"

/* Above the ids that GL's contexts and their tracks take. */
#define FIRST_PROCESS_ID 500000000
#define FIRST_THREAD_ID  1000000000

/* Slices of one thread must not overlap in part, so a queue whose commands
 * overlap has further threads. Past this many, they become async slices.
 */
#define MAX_LANES 32

struct lane {
   unsigned thread;
   double end_ns;
};

struct track {
   unsigned process;
   char *name;
   GArray *lanes; /* NULL until it has a slice */
};

struct tracks {
   const json_t *inventory;
   opencl_event_sink *put;
   void *data;
   struct track *queues;
   unsigned thread_count;
   json_int_t async_count;
};

/* Takes over the name. */
static void
put_name(const struct tracks *tracks, const char *what, unsigned process,
         unsigned thread, json_t *name)
{
   tracks->put(json_pack("{ss ss si si s{so}}", "ph", "M", "name", what, "pid",
                         process, "tid", thread, "args", "name", name),
               tracks->data);
}

/* NULL if every lane is taken at that time. */
static struct lane *
free_lane(struct tracks *tracks, struct track *track, double start_ns)
{
   if (!track->lanes)
      track->lanes = g_array_new(false, false, sizeof(struct lane));

   unsigned index = 0;
   while (index < track->lanes->len &&
          g_array_index(track->lanes, struct lane, index).end_ns > start_ns)
      index++;
   if (index == MAX_LANES)
      return NULL;

   if (index == track->lanes->len) {
      const struct lane lane = {.thread =
                                   FIRST_THREAD_ID + tracks->thread_count++};
      g_array_append_val(track->lanes, lane);
      put_name(tracks, "thread_name", track->process, lane.thread,
               index ? json_sprintf("%s, overlap %u", track->name, index)
                     : json_string(track->name));
   }
   return &g_array_index(track->lanes, struct lane, index);
}

/* Takes over the slice, which has its name, category and arguments. */
static void
put_slice(struct tracks *tracks, struct track *track, json_t *slice,
          double start_ns, double duration_ns)
{
   json_object_update_new(slice, json_pack("{si sf}", "pid", track->process,
                                           "ts", start_ns / 1000));
   struct lane *lane = free_lane(tracks, track, start_ns);
   if (lane) {
      lane->end_ns = start_ns + duration_ns;
      json_object_update_new(slice, json_pack("{ss si sf}", "ph", "X", "tid",
                                              lane->thread, "dur",
                                              duration_ns / 1000));
      tracks->put(slice, tracks->data);
      return;
   }

   json_object_update_new(
      slice, json_pack("{ss sI}", "ph", "b", "id", ++tracks->async_count));
   json_t *end = json_copy(slice);
   json_object_del(end, "args");
   json_object_update_new(end, json_pack("{ss sf}", "ph", "e", "ts",
                                         (start_ns + duration_ns) / 1000));
   tracks->put(slice, tracks->data);
   tracks->put(end, tracks->data);
}

static void
track_clear(struct track *track)
{
   g_free(track->name);
   if (track->lanes)
      g_array_unref(track->lanes);
}

static json_t *
arguments_of(const struct command *command)
{
   json_t *arguments = json_pack("{ss ss*}", "call", command->call, "direction",
                                 command_direction(command->kind));
   if (command->frame >= 0)
      json_object_set_new(arguments, "frame", json_integer(command->frame));
   if (command->sizes.dimensions)
      json_object_update_new(
         arguments,
         json_pack("{ss ss}", "global_size",
                   work_sizes_text(&command->sizes, false, 'x').text,
                   "local_size",
                   work_sizes_text(&command->sizes, true, 'x').text));
   for (unsigned i = 0; i < COMMAND_VALUE_COUNT; i++) {
      if (!isnan(command->values[i]))
         json_object_set_new(arguments, command_metrics[i].name,
                             json_from_value(command->values[i]));
   }
   return arguments;
}

static void
put_command(const struct command *command, void *data)
{
   struct tracks *tracks = data;
   if (command->status == OPENCL_EXACT)
      put_slice(tracks, &tracks->queues[command->queue],
                json_pack("{ss ss so}", "name",
                          *command->label ? command->label : command->call,
                          "cat", command_kind_name(command->kind), "args",
                          arguments_of(command)),
                command->device_start_ns, command->values[COMMAND_GPU_TIME]);
}

static void
put_builds(struct tracks *tracks, unsigned process, uint64_t origin_ns)
{
   struct track track = {process, g_strdup("Builds"), NULL};
   for (size_t i = 0; i < inventory_count(tracks->inventory, "programs"); i++) {
      const json_t *program = inventory_item(tracks->inventory, "programs", i);
      const json_t *start = json_object_get(program, "start_ns");
      if (json_is_integer(start))
         put_slice(tracks, &track,
                   json_pack("{ss ss s{sI ss}}", "name",
                             member_text(program, "call"), "cat", "build",
                             "args", "program", (json_int_t)i, "options",
                             member_text(program, "options")),
                   (double)(json_int_t)(json_integer_value(start) - origin_ns),
                   member_number(program, "build_time_ns"));
   }
   if (track.lanes)
      put_name(tracks, "process_name", process, 0, json_string("OpenCL host"));
   track_clear(&track);
}

void
opencl_write_trace(const struct opencl_view *view, opencl_event_sink *put,
                   void *data)
{
   const json_t *inventory = view->opencl->inventory;
   const size_t device_count = inventory_count(inventory, "devices");
   const size_t queue_count = inventory_count(inventory, "queues");
   g_autofree struct track *queues = g_new0(struct track, queue_count);
   struct tracks tracks = {inventory, put, data, queues, 0, 0};

   for (size_t i = 0; i < device_count; i++)
      put_name(&tracks, "process_name", FIRST_PROCESS_ID + i, 0,
               json_sprintf("OpenCL device %zu: %s", i,
                            member_text(inventory_item(inventory, "devices", i),
                                        "name")));
   for (size_t i = 0; i < queue_count; i++) {
      queues[i].process = FIRST_PROCESS_ID + inventory_device_of(inventory, i);
      queues[i].name = g_strdup_printf("Queue %zu", i);
   }

   put_builds(&tracks, FIRST_PROCESS_ID + device_count, view->origin_ns);
   opencl_read(view, put_command, &tracks);
   for (size_t i = 0; i < queue_count; i++)
      track_clear(&queues[i]);
}
