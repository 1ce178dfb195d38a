/* SPDX-License-Identifier: MIT */

/* Reads the OpenCL layer's streams. */

#include <errno.h>
#include <math.h>
#include <string.h>

#include "profiler/cursor.h"
#include "device_clock.h"
#include "source.h"

struct spool_opencl {
   struct opencl base;
   const struct round *round;
   unsigned stream_count;

   /* From the layer's ids to indexes into the inventory, plus 1. */
   GHashTable *devices;
   GHashTable *queues;
   GHashTable *programs;
};

typedef void record_visitor(const struct record *record, void *data);

/* The program may have overwritten any part of a stream. */
static bool
is_whole(const struct record *record)
{
   switch ((enum opencl_record_type)record->type) {
   case OPENCL_RECORD_DEVICE:
      return record->fixed_B == sizeof(struct opencl_device);
   case OPENCL_RECORD_QUEUE:
      return record->fixed_B == sizeof(struct opencl_queue);
   case OPENCL_RECORD_BUILD:
      return record->fixed_B == sizeof(struct opencl_build);
   case OPENCL_RECORD_OPTIONS:
   case OPENCL_RECORD_SOURCE:
      return record->fixed_B == sizeof(uint64_t);
   case OPENCL_RECORD_COMMAND:
      break;
   default:
      return false;
   }

   const struct opencl_command *command = record->fixed;
   const struct opencl_launch *launch = record->array;
   return record->fixed_B == sizeof(*command) &&
          command->kind < OPENCL_KIND_COUNT &&
          command->status < OPENCL_STATUS_COUNT &&
          command->slot < OPENCL_SLOT_COUNT &&
          (!record->array_B ||
           (record->array_B == sizeof(*launch) && launch->dimensions <= 3));
}

static void
read_stream(const struct spool_opencl *spool, unsigned stream,
            record_visitor *visit, void *data)
{
   struct cursor *cursor =
      cursor_open_file(spool->round, OPENCL_STREAM_PREFIX, stream);
   for (const struct record *record; (record = cursor_next(cursor));) {
      if (is_whole(record))
         visit(record, data);
      else
         spool->round->session->error = EBADMSG;
   }
   cursor_close(cursor);
}

static int
index_of(GHashTable *indexes, uint64_t id)
{
   return GPOINTER_TO_INT(g_hash_table_lookup(indexes, &id)) - 1;
}

static void
set_index(GHashTable *indexes, uint64_t id, size_t index)
{
   g_hash_table_insert(indexes, g_memdup2(&id, sizeof(id)),
                       GINT_TO_POINTER(index + 1));
}

/* The state of the first reading, which makes the inventory. */
struct survey {
   struct spool_opencl *spool;
   GHashTable *indexes; /* of platforms and devices, by what tells them apart */
   json_t *program;     /* the latest, whose texts are coming in */
   GString *options;
   GString *source;
};

/* Takes over the item, and gives it its index under that name. */
static size_t
append_item(const struct survey *survey, const char *list, const char *name,
            json_t *item)
{
   json_t *items = json_object_get(survey->spool->base.inventory, list);
   const size_t index = json_array_size(items);
   json_t *numbered = json_pack("{sI}", name, (json_int_t)index);
   json_object_update_new(numbered, item);
   json_array_append_new(items, numbered);
   return index;
}

/* The same, unless another process has described it. */
static size_t
append_once(const struct survey *survey, const char *list, const char *name,
            json_t *item, const char *distinction)
{
   char *dump = json_dumps(item, JSON_COMPACT);
   char *key = g_strconcat(dump, distinction, NULL);
   free(dump);

   const size_t known =
      GPOINTER_TO_SIZE(g_hash_table_lookup(survey->indexes, key));
   const size_t index =
      known ? known - 1 : append_item(survey, list, name, json_incref(item));
   g_hash_table_insert(survey->indexes, key, GSIZE_TO_POINTER(index + 1));
   json_decref(item);
   return index;
}

static const char *
device_type_name(uint64_t type)
{
   /* By the bits of cl_device_type. Bit 0 marks the default device. */
   static const char *const names[] = {NULL, "CPU", "GPU", "accelerator",
                                       "custom"};
   for (unsigned bit = 1; bit < G_N_ELEMENTS(names); bit++) {
      if (type & (1u << bit))
         return names[bit];
   }
   return "unknown";
}

static void
add_device(const struct survey *survey, const struct record *record)
{
   const struct opencl_device *device = record->fixed;
   const char *const *texts = record->texts;
   const size_t platform = append_once(
      survey, "platforms", "platform",
      json_pack("{so so so}", "name",
                json_from_text(texts[OPENCL_PLATFORM_NAME]), "vendor",
                json_from_text(texts[OPENCL_PLATFORM_VENDOR]), "version",
                json_from_text(texts[OPENCL_PLATFORM_VERSION])),
      "");

   json_t *item = json_pack(
      "{sI so so ss so so sI sI sI sI sI}", "platform", (json_int_t)platform,
      "name", json_from_text(texts[OPENCL_DEVICE_NAME]), "vendor",
      json_from_text(texts[OPENCL_DEVICE_VENDOR]), "type",
      device_type_name(device->type), "version",
      json_from_text(texts[OPENCL_DEVICE_VERSION]), "driver_version",
      json_from_text(texts[OPENCL_DRIVER_VERSION]), "address_bits",
      (json_int_t)device->address_bits, "compute_units",
      (json_int_t)device->compute_units, "max_work_group",
      (json_int_t)device->max_work_group, "global_memory",
      (json_int_t)device->global_memory_B, "local_memory",
      (json_int_t)device->local_memory_B);

   /* Two cards of one model differ only in these. */
   static const uint8_t no_uuid[sizeof(device->uuid)];
   g_autofree char *distinction =
      memcmp(device->uuid, no_uuid, sizeof(no_uuid)) == 0
         ? g_strdup_printf("%u", device->index)
         : g_base64_encode(device->uuid, sizeof(device->uuid));
   set_index(survey->spool->devices, device->id,
             append_once(survey, "devices", "device", item, distinction));
}

static void
add_queue(const struct survey *survey, const struct opencl_queue *queue)
{
   const int device = index_of(survey->spool->devices, queue->device);
   if (device >= 0)
      set_index(survey->spool->queues, queue->id,
                append_item(survey, "queues", "queue",
                            json_pack("{si sI sb}", "device", device, "process",
                                      (json_int_t)queue->process_id,
                                      "out_of_order", queue->is_out_of_order)));
}

static void
end_program(struct survey *survey)
{
   if (survey->program) {
      json_object_set_new(survey->program, "options",
                          json_from_text(survey->options->str));
      json_object_set_new(survey->program, "source",
                          survey->source->len
                             ? json_from_text(survey->source->str)
                             : json_null());
   }
   g_string_truncate(survey->options, 0);
   g_string_truncate(survey->source, 0);
}

static void
add_program(struct survey *survey, const struct record *record)
{
   const struct opencl_build *build = record->fixed;
   struct opencl *base = &survey->spool->base;
   end_program(survey);

   const size_t index = append_item(
      survey, "programs", "program",
      json_pack("{sI so sb so sI}", "process", (json_int_t)build->process_id,
                "call", json_from_text(record->texts[0]), "succeeded",
                build->succeeded, "start_ns",
                build->is_measured ? json_integer(build->start_ns)
                                   : json_null(),
                "build_time_ns", (json_int_t)build->duration_ns));
   set_index(survey->spool->programs, build->id, index);
   survey->program = inventory_item(base->inventory, "programs", index);
   if (build->is_measured)
      base->first_ns = MIN(base->first_ns, build->start_ns);
}

static void
survey_record(const struct record *record, void *data)
{
   struct survey *survey = data;
   const struct opencl_command *command = record->fixed;
   struct opencl *base = &survey->spool->base;

   switch ((enum opencl_record_type)record->type) {
   case OPENCL_RECORD_DEVICE:
      add_device(survey, record);
      break;
   case OPENCL_RECORD_QUEUE:
      add_queue(survey, record->fixed);
      break;
   case OPENCL_RECORD_BUILD:
      add_program(survey, record);
      break;
   case OPENCL_RECORD_OPTIONS:
      g_string_append_len(survey->options, record->array, record->array_B);
      break;
   case OPENCL_RECORD_SOURCE:
      g_string_append_len(survey->source, record->array, record->array_B);
      break;
   case OPENCL_RECORD_COMMAND:
      base->first_ns = MIN(base->first_ns, command->enqueue_ns);
      break;
   }
}

/* What the later commands in a slot leave out. */
struct slot {
   char *call;
   char *label;
   struct opencl_launch launch;
};

/* The state of a reading of one stream's commands. */
struct reading {
   const struct spool_opencl *spool;
   uint64_t origin_ns;
   struct device_clock *clocks; /* by device */
   struct slot *slots;
   command_visitor *visit;
   void *data;
};

static double
known_size(uint64_t size)
{
   return size == OPENCL_UNKNOWN ? NAN : (double)size;
}

static double
since_origin(const struct reading *reading, uint64_t time_ns)
{
   return fmax((double)(int64_t)(time_ns - reading->origin_ns), 0);
}

static void
set_device_times(const struct reading *reading, struct command *command,
                 const struct opencl_command *record)
{
   const unsigned device =
      inventory_device_of(reading->spool->base.inventory, command->queue);
   command->device_start_ns = since_origin(
      reading, device_clock_start_ns(&reading->clocks[device], record));

   double *values = command->values;
   values[COMMAND_GPU_TIME] = (double)(record->end_ns - record->start_ns);
   if (record->queued_ns && record->queued_ns <= record->start_ns)
      values[COMMAND_QUEUE_TIME] =
         (double)(record->start_ns - record->queued_ns);
   if (record->submit_ns && record->submit_ns <= record->start_ns)
      values[COMMAND_SUBMIT_TIME] =
         (double)(record->start_ns - record->submit_ns);
   if (values[COMMAND_GPU_TIME] > 0)
      values[COMMAND_RATE] =
         round(values[COMMAND_BYTES] * 1e9 / values[COMMAND_GPU_TIME]);
}

static void
set_launch(const struct reading *reading, struct command *command,
           const struct opencl_launch *launch)
{
   double *values = command->values;
   command->program = index_of(reading->spool->programs, launch->program);
   command->sizes.dimensions = launch->dimensions;
   for (unsigned i = 0; i < launch->dimensions; i++) {
      command->sizes.global[i] = launch->global_size[i];
      command->sizes.local[i] = launch->local_size[i];
      values[COMMAND_WORK_ITEMS] =
         (i ? values[COMMAND_WORK_ITEMS] : 1) * (double)launch->global_size[i];
   }

   values[COMMAND_LOCAL_MEMORY] = known_size(launch->local_memory_B);
   values[COMMAND_PRIVATE_MEMORY] = known_size(launch->private_memory_B);
   if (launch->max_work_group)
      values[COMMAND_MAX_WORK_GROUP] = launch->max_work_group;
   if (launch->preferred_multiple)
      values[COMMAND_PREFERRED_MULTIPLE] = launch->preferred_multiple;
}

static void
slot_clear(struct slot *slot)
{
   g_free(slot->call);
   g_free(slot->label);
}

static const struct slot *
slot_of(const struct reading *reading, const struct record *record)
{
   const struct opencl_command *head = record->fixed;
   struct slot *slot = &reading->slots[head->slot];
   if (record->array_B) {
      slot_clear(slot);
      slot->call = g_utf8_make_valid(record->texts[0], -1);
      slot->label = g_utf8_make_valid(record->texts[1], -1);
      memcpy(&slot->launch, record->array, sizeof(slot->launch));
   }
   return slot;
}

static void
show_command(const struct record *record, void *data)
{
   const struct reading *reading = data;
   const struct opencl_command *head = record->fixed;
   if ((enum opencl_record_type)record->type != OPENCL_RECORD_COMMAND)
      return;
   const int queue = index_of(reading->spool->queues, head->queue);
   const struct slot *slot = slot_of(reading, record);
   if (queue < 0 || !slot->call) {
      reading->spool->round->session->error = EBADMSG;
      return;
   }

   struct command command = {
      .call = slot->call,
      .label = slot->label,
      .kind = head->kind,
      .status = head->status,
      .frame = (int64_t)head->frame,
      .queue = queue,
      .program = -1,
      .start_ns = since_origin(reading, head->enqueue_ns),
      .device_start_ns = NAN,
      .wait_start_ns = NAN,
   };
   for (unsigned i = 0; i < COMMAND_VALUE_COUNT; i++)
      command.values[i] = NAN;
   command.values[COMMAND_CPU_TIME] = (double)head->host_ns;
   command.values[COMMAND_PROFILER_TIME] = (double)head->profiler_ns;
   command.values[COMMAND_BYTES] = known_size(head->size_B);

   if (head->wait_start_ns) {
      command.wait_start_ns = since_origin(reading, head->wait_start_ns);
      command.values[COMMAND_WAIT_TIME] = (double)head->wait_ns;
   }
   if (head->status == OPENCL_EXACT)
      set_device_times(reading, &command, head);
   if (head->kind == OPENCL_KERNEL)
      set_launch(reading, &command, &slot->launch);
   reading->visit(&command, reading->data);
}

static void
read_commands(const struct opencl *opencl, uint64_t origin_ns,
              command_visitor *visit, void *data)
{
   const struct spool_opencl *spool = (const struct spool_opencl *)opencl;
   for (unsigned stream = 0; stream < spool->stream_count; stream++) {
      /* A runtime may count from the start of its process. */
      struct device_clock *clocks = g_new0(
         struct device_clock, inventory_count(opencl->inventory, "devices"));
      struct slot slots[OPENCL_SLOT_COUNT] = {0};
      read_stream(
         spool, stream, show_command,
         &(struct reading){spool, origin_ns, clocks, slots, visit, data});
      for (unsigned i = 0; i < OPENCL_SLOT_COUNT; i++)
         slot_clear(&slots[i]);
      g_free(clocks);
   }
}

static void
clear(struct opencl *opencl)
{
   struct spool_opencl *spool = (struct spool_opencl *)opencl;
   g_hash_table_unref(spool->devices);
   g_hash_table_unref(spool->queues);
   g_hash_table_unref(spool->programs);
}

static GHashTable *
indexes_new(void)
{
   return g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
}

struct opencl *
opencl_from_spool(const struct round *round)
{
   if (!round->session || !round->session->stream_count)
      return NULL;

   struct spool_opencl *spool = g_new(struct spool_opencl, 1);
   *spool = (struct spool_opencl){
      .base = {.inventory = json_pack("{s[] s[] s[] s[]}", "platforms",
                                      "devices", "queues", "programs"),
               .first_ns = UINT64_MAX,
               .read = read_commands,
               .clear = clear},
      .round = round,
      .stream_count = round->session->stream_count,
      .devices = indexes_new(),
      .queues = indexes_new(),
      .programs = indexes_new(),
   };

   g_autoptr(GHashTable) indexes =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
   g_autoptr(GString) options = g_string_new(NULL);
   g_autoptr(GString) source = g_string_new(NULL);
   struct survey survey = {spool, indexes, NULL, options, source};
   for (unsigned stream = 0; stream < spool->stream_count; stream++)
      read_stream(spool, stream, survey_record, &survey);
   end_program(&survey);

   if (inventory_count(spool->base.inventory, "queues"))
      return &spool->base;
   opencl_free(&spool->base);
   return NULL;
}
