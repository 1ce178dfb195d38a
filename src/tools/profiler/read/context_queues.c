/* SPDX-License-Identifier: MIT */

#include "context_queues.h"

#include <inttypes.h>
#include <string.h>

#include "cursor.h"
#include "profiler/api/apis.h"
#include "statuses.h"

struct context_queue {
   unsigned context;
   const struct api *api;
   const struct queue *queue; /* NULL until context_queues_add() has run */
};

struct context_queues {
   const struct round *round;
   uint64_t origin_ns;
   GPtrArray *list;    /* struct context_queue */
   GHashTable *builds; /* struct build, by build_key() */

   /* The devices (struct device) found so far, so that queues on the same
    * device share one. The key is an interned string of the device's name and
    * spool_queue::device_key.
    */
   GHashTable *devices;
};

/* For some graphics APIs, the profiler records each device queue as if it were
 * a context, to be analysed frame by frame. Returns whether this API's queues
 * are to be shown as lists of commands instead, because the program ended no
 * frame. Such a list needs a measurement of each command, so it is possible
 * only with --per draw.
 */
bool
context_is_shown_as_queue(const struct round *round, const struct api *api)
{
   return api->member && !round->session->frames_ended &&
          round->session->options.level == SPOOL_DRAW;
}

struct context_queues *
context_queues_open(const struct round *round, uint64_t *origin_ns)
{
   struct context_queues *queues = g_new(struct context_queues, 1);
   *queues = (struct context_queues){
      .round = round,
      .list = g_ptr_array_new_with_free_func(g_free),
      .builds =
         g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
      .devices = g_hash_table_new(NULL, NULL),
   };
   for (unsigned context = 0; context < round->context_count; context++) {
      struct cursor *cursor = cursor_open(round, context);
      const struct record *record = cursor_next_of(cursor, SPOOL_CONTEXT);
      const struct api *api =
         record ? apis_of_context(record->context->api) : NULL;
      const bool is_queue = api && context_is_shown_as_queue(round, api);
      if (is_queue)
         list_add(queues->list, (struct context_queue){context, api});
      while (is_queue && (record = cursor_next(cursor))) {
         if (record->type == SPOOL_ROW && record->row->level == SPOOL_DRAW)
            *origin_ns = MIN(*origin_ns, record->row->start_ns);
         if (record->type == SPOOL_BUILD && record->build->is_measured)
            *origin_ns = MIN(*origin_ns, record->build->start_ns);
      }
      cursor_close(cursor);
   }
   return queues;
}

void
context_queues_close(struct context_queues *queues)
{
   if (!queues)
      return;
   g_ptr_array_unref(queues->list);
   g_hash_table_unref(queues->builds);
   g_hash_table_unref(queues->devices);
   g_free(queues);
}

static double
since_origin(const struct context_queues *queues, uint64_t time_ns)
{
   return time_ns ? fmax((double)(int64_t)(time_ns - queues->origin_ns), 0)
                  : NAN;
}

static uint64_t
build_key(const struct queue *queue, uint32_t program)
{
   return (uint64_t)queue->process << 32 | program;
}

/* Returns the number of the device, and adds it to the profile if it is new.
 * The caller has set the strings in "device". Its work group and memory sizes
 * are taken from "head", which describes a queue on that device as it was
 * recorded during the run.
 */
static int64_t
add_device(struct context_queues *queues, struct profile *profile,
           const struct api *api, struct device device,
           const struct spool_queue *head)
{
   const char *description =
      text_printf("%s\n%" PRIx64, device.name, head->device_key);
   const struct device *known =
      g_hash_table_lookup(queues->devices, description);
   if (known)
      return known->number;

   device.number = profile->devices->len;
   device.platform = profile->platforms->len;
   device.address_bits = device.compute_units = NAN;
   device.max_work_group = head->max_work_group;
   device.global_memory_B = (double)head->memory_B;
   device.local_memory_B = head->local_memory_B;
   list_add(profile->platforms,
            (struct platform){device.platform, api->name, "", device.version});
   g_hash_table_insert(queues->devices, (char *)description,
                       list_add(profile->devices, device));
   return device.number;
}

static const char *
joined_sources(const struct profile *profile, uint64_t key)
{
   const GPtrArray *sources = g_hash_table_lookup(profile->sources, &key);
   if (!sources)
      return NULL;
   g_autoptr(GString) text = g_string_new(NULL);
   FOR_EACH(const struct source, source, sources)
      g_string_append_printf(text, "%s%s", text->len ? "\n" : "", source->text);
   return text_keep(text->str);
}

static void
add_build(struct context_queues *queues, struct profile *profile,
          const struct queue *queue, const struct record *record)
{
   const struct spool_build *head = record->build;
   const struct build build = {
      .number = profile->builds->len,
      .process = queue->process,
      .call = text_keep(record->texts[0]),
      .succeeded = true,
      .start_ns =
         head->is_measured ? since_origin(queues, head->start_ns) : NAN,
      .duration_ns = (double)head->ns,
      .options = "",
      .source = joined_sources(profile, head->program_key),
      .same_source_as = NONE,
      .code_key = head->program_key,
      .thread = head->thread_id,
   };
   const uint64_t key = build_key(queue, head->program);
   g_hash_table_insert(queues->builds, g_memdup2(&key, sizeof(key)),
                       list_add(profile->builds, build));
}

static void
add_queue(struct context_queues *queues, struct profile *profile,
          struct context_queue *entry, struct cursor *cursor)
{
   const struct record *record = cursor_next_of(cursor, SPOOL_CONTEXT);
   if (!record)
      return;
   const int64_t process = record->context->process_id;
   const struct device device = {
      .name = text_keep(record->texts[0]),
      .vendor = "",
      .type = record->context->is_software ? "CPU" : "GPU",
      .version = text_keep(record->texts[1]),
      .driver_version = text_keep(record->texts[1]),
   };
   if (!(record = cursor_next_of(cursor, SPOOL_QUEUE)))
      return;

   const int64_t number =
      add_device(queues, profile, entry->api, device, record->queue);
   entry->queue = list_add(profile->queues,
                           (struct queue){profile->queues->len, number, process,
                                          false, entry->api->name});
   profile_use_queues(profile, entry->api);
   while ((record = cursor_next_of(cursor, SPOOL_BUILD)))
      add_build(queues, profile, entry->queue, record);
}

void
context_queues_add(struct context_queues *queues, struct profile *profile,
                   uint64_t origin_ns)
{
   queues->origin_ns = origin_ns;
   FOR_EACH(struct context_queue, entry, queues->list) {
      struct cursor *cursor = cursor_open(queues->round, entry->context);
      add_queue(queues, profile, entry, cursor);
      cursor_close(cursor);
   }
}

#define VALUE(name) values[row->columns->known[KNOWN_##name]]

static void
set_work(struct row *row, double *values, const struct spool_command *command)
{
   static const enum work_kind kinds[] = {[SPOOL_COMPUTES] = WORK_KERNEL,
                                          [SPOOL_COPIES] = WORK_TRANSFER,
                                          [SPOOL_FILLS] = WORK_FILL,
                                          [SPOOL_DRAWS] = WORK_DRAW};
   static const char *const directions[] = {[SPOOL_ON_DEVICE] = "on device",
                                            [SPOOL_TO_DEVICE] = "to device",
                                            [SPOOL_FROM_DEVICE] =
                                               "from device"};
   row->kind = kinds[command->kind % G_N_ELEMENTS(kinds)];
   if (row->kind == WORK_TRANSFER)
      row->direction =
         directions[command->direction % G_N_ELEMENTS(directions)];
   if (command->size_B)
      VALUE(BYTES) = (double)command->size_B;
   if (command->gpu_ns > 0)
      VALUE(RATE) = round(VALUE(BYTES) * 1e9 / command->gpu_ns);

   /* Drop trailing dimensions of size 1, so that 64x1x1 is shown as 64. */
   double items = 1;
   for (unsigned i = 0; i < 3; i++) {
      row->local_size.of[i] = command->local_size[i];
      row->global_size.of[i] =
         (int64_t)((uint64_t)command->groups[i] * command->local_size[i]);
      items *= (double)row->global_size.of[i];
      if (!i || row->global_size.of[i] > 1)
         row->global_size.count = row->local_size.count = i + 1;
   }
   if (items > 0)
      VALUE(WORK_ITEMS) = items;
   else
      row->global_size.count = row->local_size.count = 0;
}

static void
set_times(const struct context_queues *queues, struct row *row, double *values,
          const struct spool_row *head, const struct spool_command *command)
{
   row->start_ns = fmax(since_origin(queues, head->start_ns), 0);
   row->device_start_ns = since_origin(queues, head->device_start_ns);
   row->wait_start_ns = since_origin(queues, command->wait_start_ns);
   row->released_ns = since_origin(queues, command->released_ns);
   VALUE(GPU_TIME) = command->gpu_ns;
   VALUE(CPU_TIME) = (double)head->cpu_ns;
   VALUE(QUEUE_TIME) = row->device_start_ns - row->start_ns;
   if (command->wait_start_ns) {
      row->wait_thread = command->wait_thread_id;
      VALUE(WAIT_TIME) = (double)command->wait_ns;
   }
}

/* Copies a draw's vertex, primitive and fragment counts from "measured" to
 * "values", if those metrics were measured.
 */
static void
set_counts(const struct spool_session *session, const struct row *row,
           double *values, const double *measured)
{
   for (uint32_t slot = 0; measured && slot < session->metric_count; slot++) {
      const char *symbol = session->metrics[slot].symbol;
      if (g_str_equal(symbol, "vertices"))
         VALUE(VERTICES) = measured[slot];
      else if (g_str_equal(symbol, "primitives"))
         VALUE(PRIMITIVES) = measured[slot];
      else if (g_str_equal(symbol, "fragments"))
         VALUE(FRAGMENTS) = measured[slot];
   }
}

static void
visit_row(const struct context_queues *queues, const struct profile *profile,
          const struct context_queue *entry,
          const struct spool_command *command, const struct record *record,
          const struct visitor *visitor)
{
   const struct spool_row *head = record->row;
   const uint64_t key = build_key(entry->queue, head->program);
   const struct build *build = g_hash_table_lookup(queues->builds, &key);
   double values[KNOWN_COUNT];
   for (unsigned i = 0; i < KNOWN_COUNT; i++)
      values[i] = NAN;

   struct row row = row_blank(&profile->queue_columns, SPOOL_DRAW);
   row.values = values;
   row.api = entry->api;
   row.api_name = entry->api->name;
   row.status = status_name(profile, entry->api, head->status);
   row.call = text_keep(record->texts[0]);
   row.label = text_keep(record->texts[1]);
   row.group = text_keep(record->texts[2]);
   row.frame = (int64_t)head->frame;
   row.queue = entry->queue->number;
   row.thread = head->thread_id;
   row.program = build ? build->number : NONE;
   row.code_key = build ? build->code_key : 0;
   set_times(queues, &row, values, head, command);
   set_work(&row, values, command);
   if (row.kind == WORK_DRAW)
      set_counts(queues->round->session, &row, values, record->values);
   visitor->row(&row, visitor->data);
}

void
context_queues_read(const struct context_queues *queues,
                    const struct profile *profile,
                    const struct visitor *visitor)
{
   FOR_EACH(const struct context_queue, entry, queues->list) {
      struct cursor *cursor = cursor_open(queues->round, entry->context);
      for (const struct record *record;
           entry->queue && (record = cursor_next_of(cursor, SPOOL_COMMAND));) {
         const struct spool_command command = *record->command;
         if ((record = cursor_next_of(cursor, SPOOL_ROW)))
            visit_row(queues, profile, entry, &command, record, visitor);
      }
      cursor_close(cursor);
   }
}
