/* SPDX-License-Identifier: MIT */

#include "cl_decoder.h"

#include <string.h>

#include "cl_clock.h"

struct state {
   struct profile *profile;
   uint64_t *origin_ns;

   /* Both hash tables give the index of an OpenCL object, such as a device, in
    * the profile's list of such objects. by_id is keyed by the id that our
    * OpenCL layer gave the object when recording it, which is unique across all
    * types of object. It stores the index plus 1, so that 0 means not found.
    * by_description is keyed by a text that is the same for a platform or
    * device in every process.
    */
   GHashTable *by_id;
   GHashTable *by_description;

   /* The latest program build. Its options and source arrive in pieces in later
    * records, and are collected in "options" and "source".
    */
   struct build *build;
   GString *options;
   GString *source;

   /* The CLOCK_MONOTONIC times at which the program called
    * clSetUserEventStatus(), in ascending order. A command that waits for a
    * user event cannot start before that call, so these times show whether the
    * program itself delayed a command.
    */
   GPtrArray *releases_ns; /* a GArray for each process */
   unsigned stream;

   /* When each program build started, on CLOCK_MONOTONIC. build::start_ns
    * counts from the start of the profile, which is known only once all records
    * have been read. So the times are kept here until then, and converted
    * afterwards.
    */
   GArray *build_starts_ns;

   /* The estimated offset of each device's clock from the host's. These are
    * reset for each process, since a runtime's clock may count from the start
    * of its process.
    */
   GArray *clocks; /* struct device_clock, indexed by device */
   struct slot {
      const char *call;
      const char *label;
      struct opencl_launch launch;
   } slots[OPENCL_SLOT_COUNT];
};

static void *
create(struct profile *profile, uint64_t *origin_ns)
{
   struct state *state = g_new(struct state, 1);
   *state = (struct state){
      .profile = profile,
      .origin_ns = origin_ns,
      .by_id = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
      .by_description = g_hash_table_new(NULL, NULL),
      .releases_ns = list_new(profile->pool, (GDestroyNotify)g_array_unref),
      .options = g_string_new(NULL),
      .source = g_string_new(NULL),
      .build_starts_ns = g_array_new(false, false, sizeof(uint64_t)),
      .clocks = g_array_new(false, true, sizeof(struct device_clock)),
   };
   return state;
}

static void
destroy(void *data)
{
   struct state *state = data;
   g_hash_table_unref(state->by_id);
   g_hash_table_unref(state->by_description);
   g_string_free(state->options, true);
   g_string_free(state->source, true);
   g_array_unref(state->build_starts_ns);
   g_array_unref(state->clocks);
   g_free(state);
}

static void *
find_by_id(const struct state *state, const GPtrArray *list, uint64_t id)
{
   return list_at(list,
                  GPOINTER_TO_INT(g_hash_table_lookup(state->by_id, &id)) - 1);
}

static void
set_index(struct state *state, uint64_t id, int64_t index)
{
   g_hash_table_insert(state->by_id, g_memdup2(&id, sizeof(id)),
                       GINT_TO_POINTER(index + 1));
}

/* Returns the index in "list" of the platform or device that the text
 * "description" identifies, so that one used by several processes is listed
 * only once. If the description is new, the result is the list's length, and
 * the caller must append the object.
 */
static int64_t
index_for(struct state *state, const GPtrArray *list, const char *description)
{
   if (!g_hash_table_contains(state->by_description, description))
      g_hash_table_insert(state->by_description, (char *)description,
                          GINT_TO_POINTER(list->len));
   return GPOINTER_TO_INT(
      g_hash_table_lookup(state->by_description, description));
}

static const char *
device_type_name(uint64_t type)
{
   /* Indexed by bit number in cl_device_type. Bit 0 is CL_DEVICE_TYPE_DEFAULT,
    * which is not a type.
    */
   static const char *const names[] = {NULL, "CPU", "GPU", "accelerator",
                                       "custom"};
   for (unsigned bit = 1; bit < G_N_ELEMENTS(names); bit++) {
      if (type & (1u << bit))
         return names[bit];
   }
   return "unknown";
}

static void
add_device(struct state *state, const struct record *record)
{
   const struct profile *profile = state->profile;
   const struct opencl_device *head = record->fixed;
   const char *texts[OPENCL_DEVICE_TEXT_COUNT + 1] = {0};
   for (unsigned i = 0; i < OPENCL_DEVICE_TEXT_COUNT; i++)
      texts[i] = text_keep(record->texts[i]);

   struct platform platform = {0, texts[OPENCL_PLATFORM_NAME],
                               texts[OPENCL_PLATFORM_VENDOR],
                               texts[OPENCL_PLATFORM_VERSION]};
   platform.number = index_for(state, profile->platforms,
                               text_printf("%s\n%s\n%s", platform.name,
                                           platform.vendor, platform.version));
   if (platform.number == profile->platforms->len)
      list_add(profile->platforms, platform);

   /* Two cards of the same model have the same names, so the text that
    * identifies a device includes the UUID, or the device's index if it has no
    * UUID.
    */
   static const uint8_t no_uuid[sizeof(head->uuid)];
   const bool has_uuid = memcmp(head->uuid, no_uuid, sizeof(no_uuid)) != 0;
   g_autofree char *uuid = g_base64_encode(head->uuid, sizeof(head->uuid));
   g_autofree char *names = g_strjoinv("\n", (char **)texts);

   const struct device device = {
      .number = index_for(
         state, profile->devices,
         text_printf("%s\n%s %u", names, uuid, has_uuid ? 0 : head->index)),
      .platform = platform.number,
      .name = texts[OPENCL_DEVICE_NAME],
      .vendor = texts[OPENCL_DEVICE_VENDOR],
      .type = device_type_name(head->type),
      .version = texts[OPENCL_DEVICE_VERSION],
      .driver_version = texts[OPENCL_DRIVER_VERSION],
      .address_bits = head->address_bits,
      .compute_units = head->compute_units,
      .max_work_group = (double)head->max_work_group,
      .global_memory_B = (double)head->global_memory_B,
      .local_memory_B = (double)head->local_memory_B,
   };
   if (device.number == profile->devices->len)
      list_add(profile->devices, device);
   set_index(state, head->id, device.number);
}

static void
add_queue(struct state *state, const struct opencl_queue *head)
{
   GPtrArray *queues = state->profile->queues;
   const struct device *device =
      find_by_id(state, state->profile->devices, head->device);
   if (device) {
      set_index(state, head->id, queues->len);
      list_add(queues,
               (struct queue){queues->len, device->number, head->process_id,
                              head->is_out_of_order, "OpenCL"});
   }
}

static void
end_build(struct state *state)
{
   if (state->build) {
      state->build->options = text_keep(state->options->str);
      state->build->source =
         state->source->len ? text_keep(state->source->str) : NULL;
   }
   state->build = NULL;
   g_string_truncate(state->options, 0);
   g_string_truncate(state->source, 0);
}

static void
add_build(struct state *state, const struct record *record)
{
   const struct opencl_build *head = record->fixed;
   GPtrArray *builds = state->profile->builds;
   end_build(state);
   set_index(state, head->id, builds->len);
   state->build = list_add(
      builds,
      (struct build){builds->len, head->process_id, text_keep(record->texts[0]),
                     head->succeeded, head->is_measured ? 0 : NAN,
                     (double)head->duration_ns, .same_source_as = NONE,
                     head->key, head->thread_id});
   g_array_append_val(state->build_starts_ns, head->start_ns);
   if (head->is_measured)
      *state->origin_ns = MIN(*state->origin_ns, head->start_ns);
}

static bool
is_valid_command(const struct record *record)
{
   const struct opencl_command *command = record->fixed;
   const struct opencl_launch *launch = record->array;
   return record->fixed_B == sizeof(*command) &&
          command->kind < OPENCL_KIND_COUNT &&
          command->status < OPENCL_STATUS_COUNT &&
          command->slot < OPENCL_SLOT_COUNT &&
          (!record->array_B ||
           (record->array_B == sizeof(*launch) && launch->dimensions <= 3));
}

static bool
survey(void *data, const struct record *record)
{
   static const size_t sizes_B[] = {
      [OPENCL_RECORD_DEVICE] = sizeof(struct opencl_device),
      [OPENCL_RECORD_QUEUE] = sizeof(struct opencl_queue),
      [OPENCL_RECORD_BUILD] = sizeof(struct opencl_build),
      [OPENCL_RECORD_OPTIONS] = sizeof(uint64_t),
      [OPENCL_RECORD_SOURCE] = sizeof(uint64_t),
      [OPENCL_RECORD_COMMAND] = sizeof(struct opencl_command),
      [OPENCL_RECORD_USER_EVENT] = sizeof(uint64_t),
   };
   struct state *state = data;
   const unsigned type = record->type;
   if (type >= G_N_ELEMENTS(sizes_B) || record->fixed_B != sizes_B[type])
      return false;

   const struct opencl_command *command = record->fixed;
   if (type == OPENCL_RECORD_DEVICE)
      add_device(state, record);
   else if (type == OPENCL_RECORD_QUEUE)
      add_queue(state, record->fixed);
   else if (type == OPENCL_RECORD_BUILD)
      add_build(state, record);
   else if (type == OPENCL_RECORD_USER_EVENT)
      g_array_append_vals(state->releases_ns->pdata[state->stream],
                          record->fixed, 1);
   else if (type == OPENCL_RECORD_COMMAND)
      *state->origin_ns = MIN(*state->origin_ns, command->enqueue_ns);
   else
      g_string_append_len(type == OPENCL_RECORD_SOURCE ? state->source
                                                       : state->options,
                          record->array, (gssize)record->array_B);
   return true;
}

static double
since_origin(const struct state *state, uint64_t time_ns)
{
   return fmax((double)(int64_t)(time_ns - *state->origin_ns), 0);
}

static void
begin_stream(void *data, unsigned stream)
{
   struct state *state = data;
   end_build(state);
   state->stream = stream;
   if (stream == state->releases_ns->len)
      g_ptr_array_add(state->releases_ns,
                      g_array_new(false, false, sizeof(uint64_t)));
   memset(state->slots, 0, sizeof(state->slots));
   g_array_set_size(state->clocks, 0);
   g_array_set_size(state->clocks, state->profile->devices->len);
}

static void
end_survey(void *data)
{
   struct state *state = data;
   end_build(state);
   FOR_EACH(struct build, build, state->profile->builds)
      build->start_ns += since_origin(
         state, g_array_index(state->build_starts_ns, uint64_t, build->number));
}

static double
known_size(uint64_t size)
{
   return size == OPENCL_UNKNOWN ? NAN : (double)size;
}

#define VALUE(name) values[row->columns->known[KNOWN_##name]]

static void
set_device_times(struct state *state, struct row *row, double *values,
                 const struct opencl_command *head)
{
   struct device_clock *clock =
      &g_array_index(state->clocks, struct device_clock,
                     profile_device_of(state->profile, row->queue)->number);
   row->device_start_ns =
      since_origin(state, device_clock_start_ns(clock, head));

   VALUE(GPU_TIME) = (double)(head->end_ns - head->start_ns);
   if (head->queued_ns && head->queued_ns <= head->start_ns)
      VALUE(QUEUE_TIME) = (double)(head->start_ns - head->queued_ns);
   if (head->submit_ns && head->submit_ns <= head->start_ns)
      VALUE(SUBMIT_TIME) = (double)(head->start_ns - head->submit_ns);

   /* Mapping a buffer gets no transfer rate, because it copies nothing if the
    * device shares the host's memory.
    */
   if (VALUE(GPU_TIME) > 0 && row->kind != WORK_MAP)
      VALUE(RATE) = round(VALUE(BYTES) * 1e9 / VALUE(GPU_TIME));
}

static void
set_launch(const struct state *state, struct row *row, double *values,
           const struct opencl_launch *launch)
{
   const struct build *build =
      find_by_id(state, state->profile->builds, launch->program);
   row->program = build ? build->number : NONE;
   row->code_key = build ? build->code_key : 0;
   row->global_size.count = launch->dimensions;
   row->local_size.count = launch->local_size[0] ? launch->dimensions : 0;
   for (unsigned i = 0; i < launch->dimensions; i++) {
      row->global_size.of[i] = (int64_t)launch->global_size[i];
      row->local_size.of[i] = launch->local_size[i];
      VALUE(WORK_ITEMS) =
         (i ? VALUE(WORK_ITEMS) : 1) * (double)launch->global_size[i];
   }

   VALUE(LOCAL_MEMORY) = known_size(launch->local_memory_B);
   VALUE(PRIVATE_MEMORY) = known_size(launch->private_memory_B);
   if (launch->max_work_group)
      VALUE(MAX_WORK_GROUP) = launch->max_work_group;
   if (launch->preferred_multiple)
      VALUE(PREFERRED_MULTIPLE) = launch->preferred_multiple;
}

static void
set_host_times(const struct state *state, struct row *row, double *values,
               const struct opencl_command *head)
{
   row->start_ns = since_origin(state, head->enqueue_ns);
   row->thread = head->thread_id;
   VALUE(CPU_TIME) = (double)head->host_ns;
   VALUE(PROFILER_TIME) = (double)head->profiler_ns;
   VALUE(BYTES) = known_size(head->size_B);
   if (head->wait_start_ns) {
      row->wait_start_ns = since_origin(state, head->wait_start_ns);
      row->wait_thread = head->wait_thread_id;
      VALUE(WAIT_TIME) = (double)head->wait_ns;
   }
}

/* Returns the last time at which the program set a user event that may have
 * been blocking this command, or NaN if it set none. A time qualifies if it
 * lies after the command was enqueued, and no later than the end of the
 * program's wait for the command. If the program did not wait for the command,
 * the limit is instead the command's start on the device.
 */
static double
find_release(const struct state *state, const struct row *row)
{
   const GArray *releases_ns = state->releases_ns->pdata[state->stream];
   const double end_ns =
      isnan(row->wait_start_ns)
         ? row->device_start_ns
         : row->wait_start_ns + row_value(row, KNOWN_WAIT_TIME);

   double found_ns = NAN;
   for (unsigned low = 0, high = releases_ns->len; low < high;) {
      const unsigned middle = low + (high - low) / 2;
      const double time_ns =
         since_origin(state, g_array_index(releases_ns, uint64_t, middle));
      if (time_ns <= end_ns) {
         found_ns = time_ns;
         low = middle + 1;
      } else {
         high = middle;
      }
   }
   return found_ns > row->start_ns ? found_ns : NAN;
}

static bool
decode(void *data, const struct record *record, const struct visitor *visitor)
{
   static const struct {
      enum work_kind kind;
      const char *direction;
   } kinds[OPENCL_KIND_COUNT] = {
      [OPENCL_KERNEL] = {WORK_KERNEL},
      [OPENCL_TO_DEVICE] = {WORK_TRANSFER, "to device"},
      [OPENCL_FROM_DEVICE] = {WORK_TRANSFER, "from device"},
      [OPENCL_ON_DEVICE] = {WORK_TRANSFER, "on device"},
      [OPENCL_SHARED_MEMORY] = {WORK_TRANSFER, "shared memory"},
      [OPENCL_MAP] = {WORK_MAP},
      [OPENCL_FILL] = {WORK_FILL},
   };
   struct state *state = data;
   const struct columns *columns = &state->profile->queue_columns;
   const struct opencl_command *head = record->fixed;
   if ((unsigned)record->type != OPENCL_RECORD_COMMAND)
      return true;
   if (!is_valid_command(record))
      return false;

   struct slot *slot = &state->slots[head->slot];
   if (record->array_B)
      *slot =
         (struct slot){text_keep(record->texts[0]), text_keep(record->texts[1]),
                       *(const struct opencl_launch *)record->array};
   const struct queue *queue =
      find_by_id(state, state->profile->queues, head->queue);
   if (!queue || !slot->call)
      return false;

   double values[KNOWN_COUNT];
   for (unsigned i = 0; i < KNOWN_COUNT; i++)
      values[i] = NAN;
   struct row row = row_blank(columns, SPOOL_DRAW);
   row.values = values;
   row.api_name = queue->api_name;
   row.status = columns->api->statuses[head->status].name;
   row.call = slot->call;
   row.label = slot->label;
   row.kind = kinds[head->kind].kind;
   row.direction = kinds[head->kind].direction;
   row.frame = (int64_t)head->frame;
   row.queue = queue->number;

   set_host_times(state, &row, values, head);
   if (head->status == OPENCL_EXACT)
      set_device_times(state, &row, values, head);
   if (head->kind == OPENCL_KERNEL)
      set_launch(state, &row, values, &slot->launch);
   row.released_ns = find_release(state, &row);
   visitor->row(&row, visitor->data);
   return true;
}

const struct decoder cl_decoder = {
   OPENCL_STREAM_PREFIX, create, survey, end_survey, decode,
   begin_stream,         destroy};
