/* SPDX-License-Identifier: MIT */

/* Jansson parses the values. We only step through the outer object and its long
 * lists, which as one tree would take ten times the size of the file.
 */

#include "result_file.h"

#include <math.h>
#include <string.h>

#include "common/cli.h"
#include "output/output.h"

struct scanner {
   const char *start;
   const char *at;
   const char *end;
};

static bool
take(struct scanner *scanner, char wanted)
{
   while (scanner->at < scanner->end && g_ascii_isspace(*scanner->at))
      scanner->at++;
   const bool found = scanner->at < scanner->end && *scanner->at == wanted;
   scanner->at += found;
   return found;
}

static json_t *
take_value(struct scanner *scanner)
{
   json_error_t error;
   json_t *value = json_loadb(
      scanner->at, scanner->end - scanner->at,
      JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, &error);
   scanner->at += MAX(error.position, 0);
   return value;
}

static bool
add_frame(struct result_file *file, const json_t *frame)
{
   const json_t *members = json_object_get(frame, "values");
   double values[SPOOL_MAX_METRICS];
   for (unsigned column = 0; column < file->metrics->len; column++) {
      const json_t *value =
         json_object_get(members, metric_at(file->metrics, column)->symbol);
      if (!json_is_number(value) && !json_is_null(value))
         return false;
      values[column] = json_is_null(value) ? NAN : json_number_value(value);
   }
   totals_add(&file->frames, values);
   return true;
}

/* Parsing a million rows that nobody reads would take ten times as long. */
static bool
skip_list(struct scanner *scanner)
{
   size_t depth = take(scanner, '[');
   if (!depth)
      return false;

   for (bool in_text = false; depth && scanner->at < scanner->end;) {
      const char byte = *scanner->at++;
      if (byte == '"')
         in_text = !in_text;
      else if (in_text)
         scanner->at += byte == '\\' && scanner->at < scanner->end;
      else
         depth += (byte == '[') - (byte == ']');
   }
   return !depth;
}

static bool
take_frames(struct scanner *scanner, struct result_file *file)
{
   if (!take(scanner, '['))
      return false;
   if (take(scanner, ']'))
      return true;
   do {
      json_auto_t *item = take_value(scanner);
      if (!item || !add_frame(file, item))
         return false;
   } while (take(scanner, ','));
   return take(scanner, ']');
}

/* Leaves `frames` at the start of that list, wherever a tool has moved it. */
static bool
take_object(struct scanner *scanner, json_t *head, struct scanner *frames)
{
   if (!take(scanner, '{'))
      return false;
   if (take(scanner, '}'))
      return true;
   do {
      json_auto_t *key = take_value(scanner);
      const char *name = json_string_value(key);
      if (!name || !take(scanner, ':'))
         return false;

      if (strcmp(name, "frames") == 0)
         *frames = *scanner;
      const bool is_long = strcmp(name, "frames") == 0 ||
                           strcmp(name, "rows") == 0 ||
                           strcmp(name, "traceEvents") == 0;
      if (is_long ? !skip_list(scanner)
                  : json_object_set_new(head, name, take_value(scanner)) != 0)
         return false;
   } while (take(scanner, ','));
   return take(scanner, '}');
}

static bool
read_metrics(struct result_file *file)
{
   json_t *list = json_object_get(file->head, "metrics");
   for (size_t i = 0; i < json_array_size(list); i++) {
      const char *symbol, *name, *unit;
      int is_additive;
      if (json_unpack(json_array_get(list, i), "{ss ss ss sb}", "name", &symbol,
                      "display_name", &name, "unit", &unit, "additive",
                      &is_additive) != 0)
         return false;

      struct metric *metric = g_new0(struct metric, 1);
      metric->symbol = g_strdup(symbol);
      metric->name = g_strdup(name);
      metric->unit = g_strdup(unit);
      metric->is_additive = is_additive;
      g_ptr_array_add(file->metrics, metric);
   }
   totals_choose_weights(file->metrics);
   totals_init(&file->frames, file->metrics);
   return file->metrics->len && file->metrics->len <= SPOOL_MAX_METRICS;
}

static bool
is_our_format(const struct result_file *file)
{
   const char *format;
   int version;
   if (json_unpack(file->head, "{ss si}", "format", &format, "version",
                   &version) != 0 ||
       strcmp(format, PROFILE_FORMAT) != 0) {
      cli_error("%s is not a .json result of 'crocus-perf run' or 'replay'",
                file->path);
      return false;
   }
   if (version != PROFILE_FORMAT_VERSION)
      cli_error(
         "%s has format version %d, and this crocus-perf reads version %d",
         file->path, version, PROFILE_FORMAT_VERSION);
   return version == PROFILE_FORMAT_VERSION;
}

static bool
read_text(struct result_file *file, const char *text, size_t size_B)
{
   struct scanner scanner = {text, text, text + size_B}, frames = {0};
   if (g_str_has_prefix(text, "\xef\xbb\xbf"))
      scanner.at += 3;

   if (!take_object(&scanner, file->head, &frames)) {
      cli_error("%s is not valid JSON, or is cut short, at byte %td",
                file->path, scanner.at - scanner.start);
      return false;
   }
   if (!is_our_format(file))
      return false;
   if (!read_metrics(file) || !frames.at || !take_frames(&frames, file)) {
      cli_error("%s is damaged: its metrics or frames are incomplete",
                file->path);
      return false;
   }
   if (!file->frames.count)
      cli_error("%s holds no frames", file->path);
   return file->frames.count;
}

bool
result_file_read(struct result_file *file, const char *path)
{
   *file = (struct result_file){
      .path = path,
      .head = json_object(),
      .metrics = g_ptr_array_new_with_free_func(metric_free),
   };

   g_autoptr(GError) error = NULL;
   g_autofree char *text = NULL;
   size_t size_B;
   if (!g_file_get_contents(path, &text, &size_B, &error)) {
      cli_error("%s", error->message);
      return false;
   }
   return read_text(file, text, size_B);
}

void
result_file_clear(struct result_file *file)
{
   json_decref(file->head);
   totals_clear(&file->frames);
   if (file->metrics)
      g_ptr_array_unref(file->metrics);
}
