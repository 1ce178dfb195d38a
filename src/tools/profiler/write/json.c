/* SPDX-License-Identifier: MIT */

/* Writes the .json file. The measurements are streamed, so memory does not grow
 * with their number.
 */

#include "describe.h"
#include "profiler/format/stack_tables.h"
#include "writers.h"

struct list {
   FILE *file;
   GString *line;
   uint64_t count;
   double from_ns, to_ns; /* the time range that covers the frames so far */
};

static void
put_frame(struct frame *frame, void *data)
{
   struct list *list = data;
   json_auto_t *object = describe_frame(
      frame, frame->run ? repeated_frame_members : frame_members);
   fputs(list->count++ ? ",\n" : "\n", list->file);
   json_dumpf(object, list->file, JSON_FLAGS);

   const double length_ns = fmax(frame->frame_ns, frame->row.cpu_ns);
   list->from_ns = fmin(list->from_ns, frame->row.start_ns);
   list->to_ns = fmax(list->to_ns, frame->row.start_ns + length_ns);
}

static void
append_key(GString *line, bool is_first, const char *name)
{
   g_string_append_c(line, is_first ? '{' : ',');
   append_json_string(line, name);
   g_string_append_c(line, ':');
}

static void
append_value(GString *line, double value)
{
   if (isfinite(value))
      append_number(line, value, JSON_DIGITS);
   else
      g_string_append(line, "null");
}

static void
append_members(GString *line, const struct member *members,
               const struct row *row)
{
   for (const struct member *member = members; member->name; member++) {
      const struct cell cell = member_cell(member, row);
      append_key(line, !line->len, member->name);
      if (cell.text && member->type == MEMBER_SIZES)
         g_string_append_printf(
            line, "[%s]",
            sizes_text((const void *)((const char *)row + member->offset_B),
                       ','));
      else if (cell.text)
         append_json_string(line, cell.text);
      else
         append_value(line, cell.number);
   }
}

/* Writes one measurement as a JSON object. The text is formatted directly,
 * because building it with the JSON library Jansson takes ten times as long.
 */
static void
put_row(struct row *row, void *data)
{
   struct list *list = data;
   const struct columns *columns = row->columns;
   GString *line = g_string_truncate(list->line, 0);
   append_members(line, row_members, row);
   append_members(line, further_row_members(row), row);

   const double *value = row->values;
   append_key(line, false, "values");
   FOR_EACH(const struct metric, metric, columns->metrics) {
      append_key(line, value == row->values, metric->symbol);
      append_value(line, *value++);
   }
   g_string_append_c(line, '}');
   for (unsigned i = 0; i < columns->inputs->len; i++) {
      g_string_append(line, i ? "," : ",\"inputs\":[");
      append_value(line, *value++);
   }
   g_string_append(line, columns->inputs->len ? "]}" : "}");

   fputs(list->count++ ? ",\n" : "\n", list->file);
   fwrite(line->str, 1, line->len, list->file);
}

void
write_json(FILE *file, const struct analysis *analysis)
{
   json_auto_t *description = describe_profile(analysis, NULL);
   fputc('{', file);
   json_dumpf(description, file,
              JSON_EMBED | JSON_INDENT(1) | JSON_REAL_PRECISION(JSON_DIGITS));

   g_autoptr(GString) line = g_string_new(NULL);
   fputs(",\"frames\": [", file);
   struct list frames = {file, .from_ns = INFINITY, .to_ns = -INFINITY};
   analysis_read(analysis, &(struct visitor){NULL, put_frame, &frames});
   fputs("\n],\n\"repeated_frames\": [", file);
   frames_read(analysis->profile, true, analysis->range, put_frame,
               &(struct list){file});
   fputs("\n],\n", file);
   const bool is_cut = frames.count && !range_is_all(analysis->range);
   stacks_write(file, &analysis->profile->stacks,
                is_cut ? frames.from_ns : -INFINITY,
                is_cut ? frames.to_ns : INFINITY);
   fputs(",\n\"rows\": [", file);
   analysis_read(analysis,
                 &(struct visitor){put_row, NULL, &(struct list){file, line}});
   fputs("\n]}\n", file);
}
