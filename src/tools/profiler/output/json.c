/* SPDX-License-Identifier: MIT */

/* The .json file. Rows go out one at a time, so that none is held in memory. */

#include <stdlib.h>

#include "fields.h"
#include "output.h"
#include "profiler/analysis/bottleneck.h"
#include "profiler/analysis/verdict.h"
#include "profiler/source/metric_list.h"
#include "profiler/source/saved.h"

#define DIGITS 15

json_t *
json_from_values(const GPtrArray *metrics, const double *values)
{
   json_t *object = json_object();
   for (unsigned column = 0; column < metrics->len; column++)
      json_object_set_new(object, metric_at(metrics, column)->symbol,
                          json_from_value(values[column]));
   return object;
}

static json_t *
describe_advice(const char *const *names, const char *const *sentences,
                unsigned count)
{
   json_t *object = json_object();
   for (unsigned i = 0; i < count; i++)
      json_object_set_new(object, names[i], json_string(sentences[i]));
   return object;
}

json_t *
describe_profile(const struct analysis *analysis)
{
   const struct profile *profile = analysis->profile;
   json_t *states = json_array();
   for (unsigned i = 0; i < profile->states->len; i++)
      json_array_append(
         states, g_array_index(profile->states, struct draw_state, i).json);

   json_t *object = json_pack("{ss si}", "format", PROFILE_FORMAT, "version",
                              PROFILE_FORMAT_VERSION);
   json_object_update(object, profile->facts);
   json_object_update_new(object, metric_list_describe(profile));
   json_object_update_new(
      object,
      json_pack(
         "{si so s{so so sf} so so so so so}", "runs", profile->run_count,
         "summary", describe_summary(analysis), "advice", "causes",
         describe_advice(cause_names, cause_advice, CAUSE_COUNT), "bottlenecks",
         describe_advice(bottleneck_names, bottleneck_advice, BOTTLENECK_COUNT),
         "memory_bound_share", MEMORY_BOUND_SHARE, "programs",
         describe_table(analysis, TOTAL_PROGRAM), "passes",
         describe_table(analysis, TOTAL_PASS), "groups",
         describe_table(analysis, TOTAL_GROUP), "draws",
         describe_table(analysis, TOTAL_DRAW), "states", states));
   if (analysis->opencl)
      json_object_set(object, "opencl", analysis->opencl);
   return object;
}

static void
add_values(json_t *object, const struct profile *profile, const struct row *row)
{
   json_object_set_new(object, "values",
                       json_from_values(profile->metrics, row->values));
   if (!profile->inputs->len)
      return;

   json_t *inputs = json_array();
   for (unsigned i = profile->metrics->len; i < profile_value_count(profile);
        i++)
      json_array_append_new(inputs, json_from_value(row->values[i]));
   json_object_set_new(object, "inputs", inputs);
}

json_t *
describe_frame(const struct analysis *analysis, const struct row *row)
{
   const struct frame_info *info = row->frame_info;
   json_t *object = json_pack(
      "{sI sI sI sI sI so ss ss sb sO? so so so so so so}", "frame",
      (json_int_t)row->frame, "context", (json_int_t)row->context, "contexts",
      (json_int_t)info->context_count, "draws", (json_int_t)row->draw_count,
      "start_ns", (json_int_t)(row->start_ns - analysis->origin_ns),
      "frame_time_ns", json_from_index(row->frame_ns, row->frame_ns), "status",
      row->status, "cause", cause_names[info->cause], "hitch", info->is_hitch,
      "culprit", info->culprit, "rank_ns", json_from_value(info->rank_ns),
      "cause_ns", json_from_named(cause_names, info->cause_ns, CAUSE_COUNT),
      "bottleneck_ns",
      json_from_named(bottleneck_names, info->bottleneck_ns, BOTTLENECK_COUNT),
      "time_ns",
      info->has_times
         ? json_from_named(activity_names, info->time_ns, SPOOL_ACTIVITY_COUNT)
         : json_null(),
      "upload_bytes", json_from_value(info->has_times ? info->upload_B : NAN),
      "readback_bytes",
      json_from_value(info->has_times ? info->readback_B : NAN));
   json_object_set_new(object, "call_number",
                       json_from_index(row->call_number != SPOOL_NO_CALL_NUMBER,
                                       row->call_number));
   json_object_set_new(object, "compile_ns",
                       json_integer((json_int_t)row->compile_ns));
   json_object_set_new(object, "measuring_ns",
                       json_from_value(info->measuring_ns));
   add_values(object, analysis->profile, row);
   return object;
}

struct list {
   FILE *file;
   const struct analysis *analysis;
   GString *line;
   unsigned run;
   uint64_t count;
};

static void
begin_item(struct list *list)
{
   fputs(list->count++ ? ",\n" : "\n", list->file);
}

static void
put_frame(struct row *row, void *data)
{
   struct list *list = data;
   if (row->frame_info) {
      begin_item(list);
      json_put(list->file, describe_frame(list->analysis, row));
   }
}

static void
put_repeated_frame(struct row *row, void *data)
{
   struct list *list = data;
   json_t *object = json_pack("{si sI so ss}", "run", list->run, "frame",
                              (json_int_t)row->frame, "frame_time_ns",
                              json_from_index(row->frame_ns, row->frame_ns),
                              "status", row->status);
   add_values(object, list->analysis->profile, row);
   begin_item(list);
   json_put(list->file, object);
}

static void
append_string(GString *line, const char *text)
{
   const char *end = text;
   while ((unsigned char)*end >= ' ' && *end != '"' && *end != '\\')
      end++;
   if (!*end) {
      g_string_append_c(line, '"');
      g_string_append_len(line, text, end - text);
      g_string_append_c(line, '"');
      return;
   }

   json_auto_t *string = json_string(text);
   char *escaped = json_dumps(string, JSON_ENCODE_ANY);
   g_string_append(line, escaped);
   free(escaped);
}

static void
append_key(GString *line, bool is_first, const char *name)
{
   g_string_append_c(line, is_first ? '{' : ',');
   append_string(line, name);
   g_string_append_c(line, ':');
}

static void
append_value(GString *line, double value)
{
   if (isfinite(value))
      append_finite(line, value, DIGITS);
   else
      g_string_append(line, "null");
}

/* Opens the object, if the line is empty. */
static void
append_fields(GString *line, const char *const *names,
              const struct field *fields, unsigned count)
{
   for (unsigned i = 0; i < count; i++) {
      append_key(line, !line->len, names[i]);
      if (fields[i].text)
         append_string(line, fields[i].text);
      else
         append_value(line,
                      fields[i].has_number ? (double)fields[i].number : NAN);
   }
}

/* As text, since building a JSON tree for each row takes ten times as long. */
static void
put_row(struct row *row, void *data)
{
   struct list *list = data;
   const struct profile *profile = list->analysis->profile;
   if (!row_is_measured(profile, row))
      return;

   GString *line = g_string_truncate(list->line, 0);
   struct field fields[FIELD_COUNT];
   row_fields(list->analysis, row, fields);
   append_fields(line, field_names, fields, FIELD_COUNT);

   const double *value = row->values;
   append_key(line, false, "values");
   for (unsigned i = 0; i < profile->metrics->len; i++) {
      append_key(line, i == 0, metric_at(profile->metrics, i)->symbol);
      append_value(line, *value++);
   }
   g_string_append_c(line, '}');
   for (unsigned i = 0; i < profile->inputs->len; i++) {
      g_string_append(line, i ? "," : ",\"inputs\":[");
      append_value(line, *value++);
   }
   g_string_append(line, profile->inputs->len ? "]}" : "}");

   begin_item(list);
   fwrite(line->str, 1, line->len, list->file);
}

static void
put_command(const struct command *command, void *data)
{
   struct list *list = data;
   GString *line = g_string_truncate(list->line, 0);
   struct field common[FIELD_COUNT], own[COMMAND_FIELD_COUNT];
   command_fields(command, common, own);
   append_fields(line, field_names, common, FIELD_COUNT);
   append_fields(line, command_field_names, own, COMMAND_FIELD_COUNT);

   for (unsigned i = 0; i < G_N_ELEMENTS(size_field_names); i++) {
      const struct sizes_text sizes = work_sizes_text(&command->sizes, i, ',');
      append_key(line, false, size_field_names[i]);
      g_string_append_printf(line, *sizes.text ? "[%s]" : "null", sizes.text);
   }

   append_key(line, false, "values");
   for (unsigned i = 0; i < COMMAND_VALUE_COUNT; i++) {
      append_key(line, i == 0, command_metrics[i].name);
      append_value(line, command->values[i]);
   }
   g_string_append(line, "}}");

   begin_item(list);
   fwrite(line->str, 1, line->len, list->file);
}

void
write_json(FILE *file, const struct analysis *analysis)
{
   const struct profile *profile = analysis->profile;
   json_auto_t *description = describe_profile(analysis);
   fputc('{', file);
   json_dumpf(description, file,
              JSON_EMBED | JSON_INDENT(1) | JSON_REAL_PRECISION(DIGITS));

   g_autoptr(GString) line = g_string_new(NULL);
   struct list list = {.file = file, .analysis = analysis, .line = line};
   fputs(",\"frames\": [", file);
   analysis_read(analysis, put_frame, &list);

   fputs("\n],\n\"repeated_frames\": [", file);
   list.count = 0;
   for (list.run = 1; list.run < profile->run_count; list.run++)
      frames_read(profile, list.run, analysis->range, put_repeated_frame,
                  &list);

   fputs("\n],\n\"rows\": [", file);
   list.count = 0;
   analysis_read(analysis, put_row, &list);
   if (analysis->opencl)
      opencl_read(&analysis->commands, put_command, &list);
   fputs("\n]}\n", file);
}
