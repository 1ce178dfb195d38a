/* SPDX-License-Identifier: MIT */

#include "saved.h"

#include <math.h>
#include <string.h>

#include "common/cli.h"
#include "metric_list.h"
#include "profiler/json_values.h"
#include "profiler/opencl/opencl.h"

static struct scanner *
long_list(struct saved_file *file, const char *name, struct scanner *unwanted)
{
   if (strcmp(name, "frames") == 0)
      return &file->frames;
   if (strcmp(name, "rows") == 0)
      return &file->rows;
   if (strcmp(name, "repeated_frames") == 0)
      return &file->repeated_frames;
   return strcmp(name, "traceEvents") == 0 ? unwanted : NULL;
}

/* The members may be in any order, since other tools sort them. */
static bool
take_object(struct saved_file *file, struct scanner *scanner)
{
   if (!scanner_take(scanner, '{'))
      return false;
   if (scanner_take(scanner, '}'))
      return true;
   do {
      json_auto_t *key = scanner_take_value(scanner);
      const char *name = json_string_value(key);
      if (!name || !scanner_take(scanner, ':'))
         return false;

      struct scanner unwanted;
      struct scanner *list = long_list(file, name, &unwanted);
      if (list)
         *list = *scanner;
      if (list ? !scanner_skip_list(scanner)
               : json_object_set_new(file->head, name,
                                     scanner_take_value(scanner)) != 0)
         return false;
   } while (scanner_take(scanner, ','));
   return scanner_take(scanner, '}');
}

/* A pipe cannot be mapped, nor read twice, so it is held in memory. */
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
   if (size_B >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0)
      scanner->at += 3;
   return true;
}

static bool
is_our_format(const struct saved_file *file)
{
   const char *format;
   double version;
   if (json_unpack(file->head, "{ss sF}", "format", &format, "version",
                   &version) != 0 ||
       strcmp(format, PROFILE_FORMAT) != 0) {
      cli_error("%s is not a .json result of 'crocus-perf run' or 'replay'",
                file->path);
      return false;
   }
   if (version != PROFILE_FORMAT_VERSION)
      cli_error(
         "%s has format version %g, and this crocus-perf reads version %d",
         file->path, version, PROFILE_FORMAT_VERSION);
   return version == PROFILE_FORMAT_VERSION;
}

/* The first files lack the later facts, and tell only of unread rows. */
static void
read_facts(struct profile *profile, const json_t *head)
{
   static const char *const names[] = {
      "command",       "device",       "driver",
      "driver_used",   "simulated",    "per",
      "replay_passes", "memory_limit", "contexts",
      "shaders",       "exit_status",  "signal",
      "lost_rows",     "complete",     "problems",
      "known_faults",  "warnings",     "counter_module",
   };
   const uint64_t unread = profile->unread_rows;
   json_auto_t *defaults = json_pack(
      "{s[] s[] s[] ss ss sb s[] s[] sI sb s[o*]}", "known_faults", "warnings",
      "command", "device", "", "driver", "", "simulated", false, "contexts",
      "shaders", "lost_rows", (json_int_t)unread, "complete", !unread,
      "problems",
      unread ? json_sprintf("%" G_GUINT64_FORMAT " rows were lost", unread)
             : NULL);

   for (unsigned i = 0; i < G_N_ELEMENTS(names); i++) {
      json_t *fact = json_object_get(head, names[i]);
      if (!fact)
         fact = json_object_get(defaults, names[i]);
      json_object_set(profile->facts, names[i], fact ? fact : json_null());
   }
}

uint64_t
saved_program_key(const json_t *program)
{
   return g_ascii_strtoull(member_text(program, "key"), NULL, 16);
}

static void
read_tables(struct profile *profile, const json_t *head)
{
   size_t i;
   json_t *item;
   json_array_foreach(json_object_get(head, "states"), i, item)
      profile_add_state(profile, json_incref(item));

   json_array_foreach(json_object_get(head, "programs"), i, item)
   {
      const uint64_t key = saved_program_key(item);
      json_t *sources = json_object_get(item, "sources");
      if (key && json_array_size(sources))
         g_hash_table_insert(profile->sources, g_memdup2(&key, sizeof(key)),
                             json_incref(sources));
   }

   json_array_foreach(json_object_get(head, "draws"), i, item)
      profile->options.explains |=
      json_is_object(json_object_get(item, "experiment"));

   const json_t *summary = json_object_get(head, "summary");
   json_array_foreach(json_object_get(summary, "flagged"), i, item)
      json_object_set(profile->explanations, member_text(item, "status"),
                      json_object_get(item, "explanation"));
}

static bool
read_head(struct profile *profile, const json_t *head)
{
   const int level = name_index(level_names, G_N_ELEMENTS(level_names),
                                member_text(head, "per"));
   const uint64_t run_count = member_index(head, "runs", 1);
   if (level < 0 || run_count < 1 || run_count > MAX_RUNS)
      return false;

   profile->options.level = level;
   profile->options.is_replay = member_index(head, "replay_passes", 0) > 0;
   profile->run_count = run_count;
   profile->is_simulated = json_is_true(json_object_get(head, "simulated"));
   profile->is_software =
      g_str_has_prefix(member_text(head, "device"), "llvmpipe");
   profile->memory_limit_gb_s =
      fmax(member_number(json_object_get(head, "memory_limit"), "gb_s"), 0);
   profile->unread_rows =
      member_index(json_object_get(head, "summary"), "unread_rows", 0);

   read_facts(profile, head);
   read_tables(profile, head);
   return metric_list_read(profile, head);
}

static bool
read_opencl(struct profile *profile, const struct saved_file *file)
{
   json_t *member = json_object_get(file->head, "opencl");
   if (!member)
      return true;

   profile->opencl = opencl_from_json(member);
   struct scanner rows = file->rows;
   bool is_damaged = !profile->opencl || !rows.at;
   for (json_t *row;
        !is_damaged && (row = scanner_take_item(&rows, &is_damaged));
        json_decref(row)) {
      if (strcmp(member_text(row, "api"), OPENCL_API) == 0)
         is_damaged = !opencl_load_row(profile->opencl, row);
   }
   return !is_damaged;
}

static void
close_file(struct row_source *source)
{
   struct saved_file *file = (struct saved_file *)source;
   json_decref(file->head);
   g_bytes_unref(file->text);
   g_free(file);
}

bool
saved_open(struct profile *profile, const char *path)
{
   struct saved_file *file = g_new(struct saved_file, 1);
   *file = (struct saved_file){
      .base = {saved_read_rows, close_file, .has_whole_frames = true},
      .path = path,
      .head = json_object(),
   };
   profile->source = &file->base;

   struct scanner scanner;
   if (!load_text(file, &scanner))
      return false;
   if (!take_object(file, &scanner)) {
      cli_error("%s is not valid JSON, or is cut short, at byte %td", path,
                scanner.at - scanner.start);
      return false;
   }
   if (!is_our_format(file))
      return false;
   if (!read_head(profile, file->head) || !file->frames.at) {
      cli_error("%s is damaged: its metrics or frames are incomplete", path);
      return false;
   }
   if (!read_opencl(profile, file)) {
      cli_error("%s is damaged: its OpenCL queues or rows are wrong", path);
      return false;
   }
   return true;
}

const json_t *
saved_member(const struct profile *profile, const char *name)
{
   return json_object_get(((struct saved_file *)profile->source)->head, name);
}
