/* SPDX-License-Identifier: MIT */

#include "saved.h"

#include <string.h>

#include "common/cli.h"
#include "frames.h"
#include "json_scanner.h"
#include "profiler/api/apis.h"
#include "profiler/format/stack_tables.h"
#include "profiler/format/tables.h"
#include "saved_head.h"

/* The file's arrays that are too long to be held in memory. */
enum {
   FRAMES,
   REPEATED_FRAMES,
   ROWS,
   CALL_STACKS,
   SAMPLES,

   /* The array "traceEvents", which only a .trace.json file, a timeline for
    * Perfetto, has. Such a file cannot be read as a profile. The array is
    * skipped without parsing, so that the file is rejected quickly.
    */
   TRACE_EVENTS,

   LONG_LIST_COUNT
};

struct saved_file {
   struct reader base;
   const char *path;
   GBytes *text;

   /* A scanner at the start of each JSON array that is too long to be held in
    * memory. A scanner is zeroed if the file lacks its array.
    */
   struct scanner lists[LONG_LIST_COUNT];
};

/* The position in a JSON array that is being read item by item. */
struct list {
   struct scanner scanner;
   const char *name;
   json_t *item; /* the next item, or NULL at the end */

   /* The frame number of "item", by which the lists of frames and of
    * measurements are merged. It is INT64_MAX at the end of the array. It is
    * also INT64_MAX if "item" is a queue's command, because commands are stored
    * after all frames.
    */
   int64_t frame;
};

static void
note_damage(struct saved_file *file, const struct list *list)
{
   if (!file->base.is_damaged)
      cli_error(
         "%s is damaged: its list of %s has an invalid item before byte %td",
         file->path, list->name, list->scanner.at - list->scanner.start);
   file->base.is_damaged = true;
}

static void
advance(struct saved_file *file, struct list *list)
{
   bool is_damaged = false;
   json_decref(list->item);
   list->item =
      list->scanner.at ? scanner_take_item(&list->scanner, &is_damaged) : NULL;

   /* Only a queue's command has the JSON member "kind". The file has such
    * commands after all frames, whatever their frame number, so list->frame
    * stays at INT64_MAX for them.
    */
   const json_t *frame = json_object_get(list->item, "frame");
   const double number =
      json_is_number(frame) ? json_number_value(frame) : NONE;
   list->frame = INT64_MAX;
   if (list->item && !json_object_get(list->item, "kind")) {
      is_damaged |= number < 0 || number >= 0x1p62;
      list->frame = is_damaged ? 0 : (int64_t)number;
   }
   if (is_damaged)
      note_damage(file, list);
}

/* Reads a measurement's values. Returns false if one is neither a number nor
 * null. Only a queue's command may omit a value.
 */
static bool
read_values(const json_t *item, struct row *row, double *values)
{
   const struct columns *columns = row->columns;
   const json_t *by_name = json_object_get(item, "values");
   const json_t *inputs = json_object_get(item, "inputs");
   bool are_valid = true;
   for (unsigned i = 0; i < value_count(columns); i++) {
      const json_t *value =
         i < columns->metrics->len
            ? json_object_get(by_name, metric_at(columns->metrics, i)->symbol)
            : json_array_get(inputs, i - columns->metrics->len);
      values[i] = json_is_number(value) ? json_number_value(value) : NAN;
      are_valid &= json_is_number(value) || json_is_null(value) ||
                   (!value && row_is_queued(row));
   }
   row->values = values;
   return are_valid;
}

/* If a measurement from a saved file lacks some of its counts and times, this
 * sets them to 0. Early versions of crocus-perf did not save all of them.
 */
static void
complete_row(struct row *row)
{
   row->context = MAX(row->context, 0);
   row->draw_count = MAX(row->draw_count, 0);
   row->start_ns = fmax(row->start_ns, 0);
   row->compile_ns = fmax(row->compile_ns, 0);
   row->cpu_ns = fmax(row_value(row, KNOWN_CPU_TIME), 0);
}

/* Fills in a measurement's program hash, vertex count and --explain result. The
 * file does not repeat these in each measurement, but stores them once, in its
 * lists of shader programs and of draws.
 */
static void
fill_from_totals(const struct profile *profile, struct row *row)
{
   const struct total *program =
      list_at(profile->saved_totals[TOTAL_PROGRAM], row->ids[TOTAL_PROGRAM]);
   const struct total *draw =
      list_at(profile->saved_totals[TOTAL_DRAW], row->ids[TOTAL_DRAW]);
   row->code_key = program ? program->row.code_key : 0;
   if (row->named_vertices < 0)
      row->named_vertices =
         draw ? MAX(draw->row.named_vertices, 0)
              : (int64_t)fmin(fmax(row_value(row, KNOWN_VERTICES), 0),
                              UINT32_MAX);
   if (draw && (draw->experiment.left_out || draw->experiment.whole_ns > 0))
      row->experiment = &draw->experiment;
   if (!list_at(profile->states, row->state))
      row->state = NONE;
}

/* Sets which API made a saved measurement. Older files do not say that for each
 * measurement, so it is then taken from the measurement's context.
 */
static void
name_api(const struct profile *profile, struct row *row)
{
   const struct context *context = list_at(profile->contexts, row->context);
   if (!row->api_name[0])
      row->api_name = context ? context->api_name : context_api->name;
   row->api = apis_named(row->api_name, context_api);
}

static bool
visit_row(const struct profile *profile, const json_t *item, double *values,
          struct frame_adder *adder)
{
   struct row row = row_blank(&profile->columns, profile->options.level);

   /* Older files have the vertex count of a draw call's arguments only in their
    * list of draws, not in each measurement. NONE makes fill_from_totals() take
    * it from that list.
    */
   row.named_vertices = NONE;

   members_read(item, row_members, &row, NULL);
   members_read(item, context_row_members, &row, NULL);
   name_api(profile, &row);
   if (!row.api->context_name || !read_values(item, &row, values))
      return false;
   complete_row(&row);
   fill_from_totals(profile, &row);
   frame_adder_take_row(adder, &row);
   return true;
}

static bool
visit_queue_row(const struct profile *profile, const json_t *item,
                const struct visitor *visitor)
{
   struct row row = row_blank(&profile->queue_columns, SPOOL_DRAW);
   double values[KNOWN_COUNT];
   members_read(item, row_members, &row, NULL);
   members_read(item, queue_row_members, &row, NULL);
   row.api = apis_named(row.api_name, queue_api);
   if (!list_at(profile->queues, row.queue) || row.kind == NONE ||
       !row.api->member || isnan(row.start_ns) ||
       !read_values(item, &row, values))
      return false;

   /* Files from earlier releases have a transfer rate for commands that map a
    * buffer. Drop it, because mapping need not copy anything, so the rate has
    * no meaning.
    */
   if (row.kind == WORK_MAP)
      values[row.columns->known[KNOWN_RATE]] = NAN;

   const bool has_times =
      !isnan(row.device_start_ns) && row_value(&row, KNOWN_GPU_TIME) >= 0;
   const bool is_exact = g_str_equal(row.status, STATUS_EXACT);
   if (is_exact ? !has_times : has_times && row.api->decoder)
      return false;
   const struct build *build = list_at(profile->builds, row.program);
   row.code_key = build ? build->code_key : 0;
   visitor->row(&row, visitor->data);
   return true;
}

static bool
visit_frame(const struct profile *profile, const json_t *item, bool later,
            double *values, struct frame_adder *adder)
{
   struct frame frame = frame_blank(&profile->columns);
   members_read(item, frame_members, &frame, NULL);
   if (later)
      members_read(item, repeated_frame_members, &frame, NULL);
   if (!read_values(item, &frame.row, values) || frame.run < later ||
       frame.run >= profile->run_count)
      return false;

   complete_row(&frame.row);
   frame.context_count = MAX(frame.context_count, 1);
   frame.measuring_ns = fmax(frame.measuring_ns, 0);
   if (json_object_size(json_object_get(item, "time_ns"))) {
      for (unsigned i = 0; i < SPOOL_ACTIVITY_COUNT; i++)
         frame.time_ns[i] = fmax(frame.time_ns[i], 0);
   }
   for (unsigned i = 0; i < CAUSE_COUNT; i++)
      frame.cause_ns[i] = frame.cause == NONE ? 0 : fmax(frame.cause_ns[i], 0);
   for (unsigned i = 0; i < BOTTLENECK_COUNT; i++)
      frame.bottleneck_ns[i] = fmax(frame.bottleneck_ns[i], 0);
   frame_adder_take_part(adder, &frame);
   return true;
}

/* Passes a saved file's frames and measurements (rows) to the visitor; see
 * profile::read. Frames and rows are separate lists in the file, so they are
 * merged by their frame numbers.
 */
static void
read_lists(const struct profile *profile, bool later,
           const struct visitor *visitor)
{
   struct saved_file *file = (struct saved_file *)profile->reader;
   struct list frames = {file->lists[later ? REPEATED_FRAMES : FRAMES],
                         "frames"};
   struct list rows = {.name = "rows"};
   if (!later && visitor->row)
      rows.scanner = file->lists[ROWS];
   advance(file, &frames);
   advance(file, &rows);

   double *values = g_new(double, value_count(&profile->columns));
   struct frame_adder *adder =
      frame_adder_new(&profile->columns, 0, true, visitor);
   while (MIN(frames.frame, rows.frame) < INT64_MAX && !file->base.is_damaged) {
      struct list *next = rows.frame <= frames.frame ? &rows : &frames;
      if (next == &rows
             ? !visit_row(profile, rows.item, values, adder)
             : !visit_frame(profile, frames.item, later, values, adder))
         note_damage(file, next);
      advance(file, next);
   }
   frame_adder_finish(adder);
   g_free(values);

   rows.name =
      text_printf("%s rows", (profile->queue_columns.api ?: queue_api)->name);
   for (; rows.item && !file->base.is_damaged; advance(file, &rows)) {
      if (!visit_queue_row(profile, rows.item, visitor))
         note_damage(file, &rows);
   }
   json_decref(frames.item);
   json_decref(rows.item);
}

/* Scans the file's outer JSON object. It notes where each array named in
 * long_lists starts, so that it can be read later, item by item. All other
 * members are parsed into the JSON object "head". The members may be in any
 * order, because other tools may have sorted them.
 */
static bool
scan_object(struct saved_file *file, struct scanner *scanner, json_t *head)
{
   static const char *const long_lists[] = {
      "frames",  "repeated_frames", "rows", "call_stacks",
      "samples", "traceEvents",     NULL};
   if (!scanner_take(scanner, '{'))
      return false;
   if (scanner_take(scanner, '}'))
      return true;
   do {
      json_auto_t *key = scanner_take_value(scanner);
      const char *name = json_string_value(key);
      if (!name || !scanner_take(scanner, ':'))
         return false;

      const int list = name_index(long_lists, name);
      if (list != NONE)
         file->lists[list] = *scanner;
      if (list != NONE ? !scanner_skip_list(scanner)
                       : json_object_set_new(head, name,
                                             scanner_take_value(scanner)) != 0)
         return false;
   } while (scanner_take(scanner, ','));
   return scanner_take(scanner, '}');
}

/* Maps the file, and points the scanner at its start. A pipe can be neither
 * mapped nor read twice, so it is read into memory instead.
 */
static bool
load_text(struct saved_file *file, struct scanner *scanner)
{
   g_autoptr(GError) error = NULL;
   const bool is_mapped = g_file_test(file->path, G_FILE_TEST_IS_REGULAR);
   char *contents;
   size_t size_B;
   if (is_mapped) {
      g_autoptr(GMappedFile) map = g_mapped_file_new(file->path, false, &error);
      file->text = map ? g_mapped_file_get_bytes(map) : NULL;
   } else if (g_file_get_contents(file->path, &contents, &size_B, &error)) {
      file->text = g_bytes_new_take(contents, size_B);
   }
   if (!file->text) {
      cli_error("%s", error->message);
      return false;
   }

   const char *text = g_bytes_get_data(file->text, &size_B);
   text = text ? text : "";
   *scanner =
      (struct scanner){text, text, text + size_B, is_mapped ? text : NULL};
   if (size_B >= 2 && memcmp(text, "\x1f\x8b", 2) == 0) {
      cli_error("%s is compressed; unpack it with 'gunzip --keep' first",
                file->path);
      return false;
   }
   if (size_B >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0)
      scanner->at += 3;
   return true;
}

static bool
read_stack_list(struct stacks *stacks, struct scanner scanner,
                bool (*read_item)(struct stacks *, const json_t *))
{
   bool is_damaged = !scanner.at;
   for (json_t *item;
        !is_damaged && (item = scanner_take_item(&scanner, &is_damaged));) {
      is_damaged = !read_item(stacks, item);
      json_decref(item);
   }
   return !is_damaged;
}

/* Reads the stack samples. A file without any, such as one from an older
 * version, is not an error.
 */
static bool
read_stacks(struct profile *profile, const struct saved_file *file,
            const json_t *head)
{
   const json_t *member = json_object_get(head, "stacks");
   struct stacks *stacks = &profile->stacks;
   if (!member ||
       (stacks_read_head(stacks, member, profile->pool) &&
        read_stack_list(stacks, file->lists[CALL_STACKS],
                        stacks_read_call_stack) &&
        read_stack_list(stacks, file->lists[SAMPLES], stacks_read_samples)))
      return true;
   cli_error("%s is damaged: its stack samples are invalid", file->path);
   return false;
}

static void
close_file(struct reader *reader)
{
   g_bytes_unref(((struct saved_file *)reader)->text);
   g_free(reader);
}

/* Loads the file, and parses it into "head", except for the long arrays of
 * frames, measurements and stack samples. On failure, prints an error and
 * returns false.
 */
static bool
load_head(struct saved_file *file, json_t *head)
{
   struct scanner scanner;
   if (!load_text(file, &scanner))
      return false;
   if (scan_object(file, &scanner, head))
      return true;
   cli_error("%s is not valid JSON, or is cut short, at byte %td", file->path,
             scanner.at - scanner.start);
   return false;
}

bool
saved_read_stacks(struct profile *profile, const char *path)
{
   struct saved_file file = {.path = path};
   json_auto_t *head = json_object();
   const bool is_read =
      load_head(&file, head) && read_stacks(profile, &file, head);
   g_bytes_unref(file.text);
   return is_read;
}

bool
saved_open(struct profile *profile, const char *path)
{
   struct saved_file *file = g_new(struct saved_file, 1);
   *file = (struct saved_file){{close_file}, path};
   profile->reader = &file->base;
   profile->read = read_lists;

   json_auto_t *head = json_object();
   if (!load_head(file, head))
      return false;
   if (file->lists[TRACE_EVENTS].at) {
      cli_error("%s is a timeline for Perfetto, which cannot be read back; "
                "save the profile with -o NAME.json as well",
                path);
      return false;
   }
   if (!saved_head_check_format(path, head))
      return false;

   if (!saved_head_read(profile, head) || !file->lists[FRAMES].at) {
      cli_error("%s is damaged: its metrics or frames are incomplete", path);
      return false;
   }
   for (const struct api *const *api = queue_apis;
        *api && !profile->queues->len; api++) {
      const json_t *queues = json_object_get(head, (*api)->member);
      if (queues && (!saved_head_read_queues(profile, *api, queues) ||
                     !file->lists[ROWS].at)) {
         cli_error("%s is damaged: its %s queues or rows are invalid", path,
                   (*api)->name);
         return false;
      }
   }
   return read_stacks(profile, file, head);
}
