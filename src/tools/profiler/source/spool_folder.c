/* SPDX-License-Identifier: MIT */

#include "spool_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/cli.h"
#include "metric_list.h"
#include "profiler/analysis/totals.h"
#include "profiler/json_values.h"
#include "spool.h"
#include "watcher.h"

#define PLAN_FILE "plan.json"

static char *
how_to_read(const struct profile *profile)
{
   const char *folder = profile_first_round(profile)->folder;
   g_autofree char *quoted = g_shell_quote(folder);
   const bool is_plain =
      !folder[strspn(folder, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "/._-")];
   return g_strdup_printf("the rows stay in %s. To turn them into any output: "
                          "crocus-perf report %s -o FILE",
                          folder, is_plain ? folder : quoted);
}

static void
describe_places(json_t *places, const GPtrArray *metrics)
{
   for (unsigned i = 0; i < metrics->len; i++) {
      const struct metric *metric = metric_at(metrics, i);
      json_array_append_new(places,
                            json_pack("[iibi]", metric->round, metric->slot,
                                      metric->is_product, metric->factor_slot));
   }
}

/* The folders lie side by side, so they can be moved together. */
static json_t *
describe_run(const GPtrArray *rounds)
{
   json_t *run = json_array();
   for (unsigned i = 0; i < rounds->len; i++) {
      const struct round *round = rounds->pdata[i];
      g_autofree char *name =
         round->folder ? g_path_get_basename(round->folder) : NULL;
      json_array_append_new(run,
                            json_pack("{ss? si si}", "folder", name, "slots",
                                      round->metrics->len, "vertices_slot",
                                      round->vertices_slot));
   }
   return run;
}

void
spool_folder_save(const struct profile *profile)
{
   json_t *places = json_array(), *runs = json_array(), *command = json_array();
   totals_choose_weights(profile->metrics);
   describe_places(places, profile->metrics);
   describe_places(places, profile->inputs);
   for (unsigned i = 0; i < profile->runs->len; i++)
      json_array_append_new(runs, describe_run(profile->runs->pdata[i]));
   for (char **word = profile->command; *word; word++)
      json_array_append_new(command, json_from_text(*word));

   json_auto_t *plan = metric_list_describe(profile);
   json_object_update_new(
      plan, json_pack("{so so sO so sb sf}", "places", places, "runs", runs,
                      "warnings", json_object_get(profile->facts, "warnings"),
                      "command", command, "system_has_module",
                      profile->system_has_module, "memory_limit_gb_s",
                      profile->memory_limit_gb_s));

   /* Without room for this there is none for rows, which the run reports. */
   g_autofree char *path =
      g_build_filename(profile_first_round(profile)->folder, PLAN_FILE, NULL);
   g_autofree char *text = json_dumps(plan, JSON_COMPACT);
   if (!g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT,
                                 0600, NULL))
      return;

   g_autofree char *advice = how_to_read(profile);
   watcher_start(path, advice);
}

static void
keep_rounds(struct profile *profile)
{
   for (unsigned run = 0; run < profile->runs->len; run++) {
      const GPtrArray *rounds = profile->runs->pdata[run];
      for (unsigned i = 0; i < rounds->len; i++)
         ((struct round *)rounds->pdata[i])->is_kept = true;
   }
}

void
spool_folder_keep(struct profile *profile)
{
   g_autofree char *advice = how_to_read(profile);
   cli_note("%s", advice);
   watcher_dismiss();
   keep_rounds(profile);
}

/* Privately: a reader notes its errors in the session. */
static bool
map_session(struct round *round)
{
   g_autofree char *path =
      g_build_filename(round->folder, SPOOL_SESSION_FILE, NULL);
   const int fd = open(path, O_RDONLY | O_CLOEXEC);
   if (fd < 0)
      return false;

   struct stat file;
   void *map = MAP_FAILED;
   if (fstat(fd, &file) == 0 && (size_t)file.st_size >= sizeof(*round->session))
      map =
         mmap(NULL, file.st_size, PROT_READ | PROT_WRITE, MAP_PRIVATE, fd, 0);
   close(fd);
   if (map == MAP_FAILED)
      return false;

   round->session = map;
   round->session_B = file.st_size;
   round->context_count = round->session->context_count;
   return round->session->magic == SPOOL_MAGIC &&
          round->session->options.level <= SPOOL_DRAW &&
          round->session->metric_count == round->metrics->len;
}

/* A slot that is no column and no input holds the check of vertex counts. */
static bool
read_round(struct profile *profile, json_t *object, const char *first_folder)
{
   struct round *round = round_new();
   round->is_kept = true;
   g_ptr_array_add(profile->rounds, round);

   const char *name = member_text(object, "folder");
   int slots;
   if (json_unpack(object, "{si si}", "slots", &slots, "vertices_slot",
                   &round->vertices_slot) != 0 ||
       slots > SPOOL_MAX_METRICS || round->vertices_slot >= slots ||
       round->vertices_slot < NO_COLUMN)
      return false;
   for (int slot = 0; slot < slots; slot++)
      g_ptr_array_add(round->metrics, profile->check_metric);

   const bool is_first = round == profile_first_round(profile);
   if (is_first || name[0])
      round->folder = is_first
                         ? g_strdup(first_folder)
                         : g_build_filename(first_folder, "..", name, NULL);
   return !round->folder || map_session(round);
}

static bool
read_runs(struct profile *profile, const json_t *runs, const char *folder)
{
   const size_t round_count = json_array_size(json_array_get(runs, 0));
   profile->check_metric = g_new0(struct metric, 1);
   for (size_t run = 0; run < json_array_size(runs); run++) {
      if (run) {
         profile->rounds = g_ptr_array_new_with_free_func(round_free);
         g_ptr_array_add(profile->runs, profile->rounds);
      }
      for (size_t i = 0; i < round_count; i++) {
         if (!read_round(profile, json_array_get(json_array_get(runs, run), i),
                         folder))
            return false;
      }
   }
   return round_count > 0 && profile->runs->len <= MAX_RUNS;
}

static bool
read_places(struct profile *profile, const json_t *places)
{
   /* A column comes last, since an input may share its slot. */
   for (unsigned i = profile_value_count(profile); i-- > 0;) {
      struct metric *metric = profile_value_metric(profile, i);
      int is_product;
      if (json_unpack(json_array_get(places, i), "[iibi]", &metric->round,
                      &metric->slot, &is_product, &metric->factor_slot) != 0 ||
          metric->round >= profile->rounds->len)
         return false;
      metric->is_product = is_product;
      if (metric->expression)
         continue;

      for (unsigned run = 0; run < profile->runs->len; run++) {
         const GPtrArray *rounds = profile->runs->pdata[run];
         const struct round *round = rounds->pdata[metric->round];
         if (MAX(metric->slot, metric->factor_slot) >= round->metrics->len)
            return false;
         round->metrics->pdata[metric->slot] = metric;
      }
   }
   return true;
}

bool
spool_folder_exists(const char *folder)
{
   g_autofree char *path = g_build_filename(folder, PLAN_FILE, NULL);
   return g_file_test(path, G_FILE_TEST_EXISTS);
}

bool
spool_folder_open(struct profile *profile, const char *folder)
{
   g_autofree char *path = g_build_filename(folder, PLAN_FILE, NULL);
   if (access(path, R_OK) != 0) {
      cli_error("%s is not a folder of rows that 'crocus-perf run' or 'replay' "
                "has left: %s: %s",
                folder, PLAN_FILE, strerror(errno));
      return false;
   }

   json_auto_t *plan = json_load_file(path, 0, NULL);
   profile->system_has_module =
      json_is_true(json_object_get(plan, "system_has_module"));
   profile->memory_limit_gb_s =
      json_number_value(json_object_get(plan, "memory_limit_gb_s"));
   if (!metric_list_read(profile, plan) ||
       !read_runs(profile, json_object_get(plan, "runs"), folder) ||
       !read_places(profile, json_object_get(plan, "places"))) {
      cli_error(
         "the rows in %s are damaged, or were left by another version of "
         "crocus-perf",
         folder);
      return false;
   }

   profile->options = profile_first_round(profile)->session->options;
   json_array_extend(json_object_get(profile->facts, "warnings"),
                     json_object_get(plan, "warnings"));
   spool_open(profile);
   json_object_set(profile->facts, "command", json_object_get(plan, "command"));
   return true;
}
