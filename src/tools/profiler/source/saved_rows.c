/* SPDX-License-Identifier: MIT */

/* A saved profile's lists of frames and rows, read side by side. */

#include <math.h>

#include "common/cli.h"
#include "profiler/json_values.h"
#include "saved.h"

#define PAST_ALL_FRAMES UINT64_MAX

struct list {
   struct scanner scanner;
   const char *name;
   json_t *item;   /* the next, or NULL */
   uint64_t frame; /* its number, or PAST_ALL_FRAMES */
};

struct reader {
   const struct profile *profile;
   struct saved_file *file;
   unsigned run;
   row_visitor *visit;
   void *data;
   double *values;
   int cpu_time_column;
   int vertices_column;
};

static void
note_damage(struct reader *reader, const struct list *list)
{
   if (!reader->file->base.is_damaged)
      cli_error("%s is damaged: its list of %s is wrong before byte %td",
                reader->file->path, list->name,
                list->scanner.at - list->scanner.start);
   reader->file->base.is_damaged = true;
}

/* Another API's rows have a reader of their own. */
static bool
is_wanted(const struct reader *reader, const json_t *item)
{
   return member_index(item, "run", 0) == reader->run &&
          !json_object_get(item, "api");
}

static void
advance(struct reader *reader, struct list *list)
{
   bool is_damaged = false;
   do {
      json_decref(list->item);
      list->item = list->scanner.at
                      ? scanner_take_item(&list->scanner, &is_damaged)
                      : NULL;
   } while (list->item && !is_wanted(reader, list->item));

   list->frame = member_index(list->item, "frame", PAST_ALL_FRAMES);
   if (is_damaged || (list->item && list->frame == PAST_ALL_FRAMES))
      note_damage(reader, list);
}

static bool
read_value(const json_t *json, double *value)
{
   *value = json_is_number(json) ? json_number_value(json) : NAN;
   return json_is_number(json) || json_is_null(json);
}

static bool
read_values(const struct reader *reader, const json_t *item)
{
   const GPtrArray *metrics = reader->profile->metrics;
   const json_t *values = json_object_get(item, "values");
   const json_t *inputs = json_object_get(item, "inputs");

   bool valid = true;
   for (unsigned i = 0; i < metrics->len; i++)
      valid &=
         read_value(json_object_get(values, metric_at(metrics, i)->symbol),
                    &reader->values[i]);
   for (unsigned i = 0; i < reader->profile->inputs->len; i++)
      valid &= read_value(json_array_get(inputs, i),
                          &reader->values[metrics->len + i]);
   return valid;
}

static uint64_t
whole_value(const struct reader *reader, int column)
{
   const double value = column == NO_COLUMN ? 0 : reader->values[column];
   return value > 0 && value < 0x1p63 ? (uint64_t)value : 0;
}

static struct row
read_common(const struct reader *reader, const struct list *list,
            enum spool_level level)
{
   const json_t *item = list->item;
   struct row row = row_blank(level);
   row.frame = list->frame;
   row.context = member_index(item, "context", 0);
   row.draw_count = member_index(item, "draws", 0);
   row.start_ns = member_index(item, "start_ns", 0);
   row.cpu_ns = whole_value(reader, reader->cpu_time_column);
   row.compile_ns = member_index(item, "compile_ns", 0);
   row.call_number = member_index(item, "call_number", SPOOL_NO_CALL_NUMBER);
   row.status = g_intern_string(member_text(item, "status"));
   row.values = reader->values;
   return row;
}

static const json_t *
table_item(const struct reader *reader, const json_t *row, const char *table,
           const char *id)
{
   return json_array_get(json_object_get(reader->file->head, table),
                         member_index(row, id, SIZE_MAX));
}

static struct experiment
read_experiment(const json_t *object)
{
   return (struct experiment){
      .whole_ns = member_number(object, "whole_ns"),
      .without_pixels_ns = member_number(object, "without_pixels_ns"),
      .tiny_textures_ns = member_number(object, "tiny_textures_ns"),
      .left_out = member_text(object, "left_out"),
   };
}

static void
show_row(const struct reader *reader, const struct list *list)
{
   const json_t *item = list->item;
   struct row row = read_common(reader, list, reader->profile->options.level);
   row.pass = member_index(item, "pass", 0);
   row.draw = member_index(item, "draw", 0);
   row.program = member_index(item, "program", 0);
   row.framebuffer = member_index(item, "framebuffer", 0);
   row.call = member_text(item, "call");
   row.label = member_text(item, "label");
   row.group = member_text(item, "group");
   row.framebuffer_label = member_text(item, "framebuffer_label");
   row.program_key =
      saved_program_key(table_item(reader, item, "programs", "program_id"));

   const uint64_t state = member_index(item, "state", UINT64_MAX);
   row.state = state < reader->profile->states->len ? (int)state : NO_ID;

   const int bottleneck = name_index(bottleneck_names, BOTTLENECK_COUNT,
                                     member_text(item, "bottleneck"));
   row.has_bottleneck = bottleneck >= 0;
   row.bottleneck = row.has_bottleneck ? bottleneck : BOTTLENECK_UNKNOWN;

   const json_t *draw = table_item(reader, item, "draws", "draw_id");
   row.named_vertices = member_index(
      draw, "named_vertices", whole_value(reader, reader->vertices_column));
   const json_t *tried = json_object_get(draw, "experiment");
   const struct experiment experiment = read_experiment(tried);
   row.experiment = json_is_object(tried) ? &experiment : NULL;

   reader->visit(&row, reader->data);
}

static void
read_named(const json_t *object, const char *const *names, double *values,
           unsigned count)
{
   for (unsigned i = 0; i < count; i++)
      values[i] = fmax(member_number(object, names[i]), 0);
}

static void
show_frame(const struct reader *reader, const struct list *list)
{
   const json_t *item = list->item;
   const json_t *times = json_object_get(item, "time_ns");
   json_t *culprit = json_object_get(item, "culprit");
   const int cause =
      name_index(cause_names, CAUSE_COUNT, member_text(item, "cause"));

   struct frame_info info = {
      .context_count = member_index(item, "contexts", 1),
      .has_times = json_is_object(times),
      .upload_B = member_number(item, "upload_bytes"),
      .readback_B = member_number(item, "readback_bytes"),
      .is_judged = cause >= 0,
      .cause = cause >= 0 ? cause : CAUSE_UNKNOWN,
      .is_hitch = json_is_true(json_object_get(item, "hitch")),
      .culprit = cause >= 0 && json_is_object(culprit) ? culprit : NULL,
      .rank_ns = member_number(item, "rank_ns"),
   };
   read_named(times, activity_names, info.time_ns, SPOOL_ACTIVITY_COUNT);
   if (info.is_judged) {
      read_named(json_object_get(item, "cause_ns"), cause_names, info.cause_ns,
                 CAUSE_COUNT);
      read_named(json_object_get(item, "bottleneck_ns"), bottleneck_names,
                 info.bottleneck_ns, BOTTLENECK_COUNT);
      info.measuring_ns = fmax(member_number(item, "measuring_ns"), 0);
   }

   struct row row = read_common(reader, list, SPOOL_FRAME);
   row.frame_ns = member_index(item, "frame_time_ns", 0);
   row.frame_info = &info;
   reader->visit(&row, reader->data);
}

void
saved_read_rows(const struct profile *profile, unsigned run, bool frames_only,
                row_visitor *visit, void *data)
{
   struct saved_file *file = (struct saved_file *)profile->source;
   double *values = g_new(double, profile_value_count(profile));
   struct reader reader = {
      .profile = profile,
      .file = file,
      .run = run,
      .visit = visit,
      .data = data,
      .values = values,
      .cpu_time_column = metrics_find(profile->metrics, "cpu_time"),
      .vertices_column = metrics_find(profile->metrics, "vertices"),
   };

   struct list frames = {run ? file->repeated_frames : file->frames,
                         .name = "frames"};
   struct list rows = {.name = "rows"};
   if (!run && !frames_only)
      rows.scanner = file->rows;
   advance(&reader, &frames);
   advance(&reader, &rows);

   while ((frames.item || rows.item) && !file->base.is_damaged) {
      struct list *next = rows.frame <= frames.frame ? &rows : &frames;
      if (!read_values(&reader, next->item))
         note_damage(&reader, next);
      else if (next == &rows)
         show_row(&reader, next);
      else
         show_frame(&reader, next);
      advance(&reader, next);
   }
   json_decref(frames.item);
   json_decref(rows.item);
   g_free(values);
}
