/* SPDX-License-Identifier: MIT */

#include "spool_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/cli.h"
#include "profiler/format/stack_tables.h"
#include "profiler/format/tables.h"
#include "saved.h"

/* The temporary folder of an earlier run says how many files of records it has.
 * A number above this can only come from damage, and is rejected, because
 * trying to open that many files would take hours.
 */
#define MAX_FILES (1 << 22)

/* Maps and checks the file in round->folder that has the options and the
 * outcome of that execution of the program. The mapping is private, because
 * errors in reading the measurements are later noted in the mapped struct, and
 * that must not change the file.
 */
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
          (uint64_t)round->context_count + round->session->stream_count <=
             MAX_FILES &&
          round->session->metric_count == round->metrics->len;
}

/* Adds one execution of the program (a struct round) to the profile, from its
 * description in the PLAN_FILE of a folder that an earlier run left behind. The
 * round's list of metrics is filled with placeholders, and read_places() later
 * puts the real metrics in. A placeholder remains only for a vertex count that
 * the outputs do not show, and that was measured just to check that all
 * executions drew the same. Returns false if the description or the round's
 * folder is damaged.
 */
static bool
read_round(struct profile *profile, json_t *object, const char *first_folder)
{
   struct round *round = round_new();
   round->is_kept = true;
   g_ptr_array_add(profile->rounds, round);

   const char *name = json_string_value(json_object_get(object, "folder"));
   int slots;
   if (json_unpack(object, "{si si}", "slots", &slots, "vertices_slot",
                   &round->vertices_slot) != 0 ||
       slots > SPOOL_MAX_METRICS || round->vertices_slot >= slots ||
       round->vertices_slot < NONE)
      return false;
   for (int slot = 0; slot < slots; slot++)
      g_ptr_array_add(round->metrics, profile->operands->pdata[0]);

   const bool is_first = round == profile_first_round(profile);
   if (is_first || name)
      round->folder = is_first
                         ? g_strdup(first_folder)
                         : g_build_filename(first_folder, "..", name, NULL);
   return !round->folder || map_session(round);
}

static bool
read_runs(struct profile *profile, const json_t *runs, const char *folder)
{
   const size_t round_count = json_array_size(json_array_get(runs, 0));
   list_add(profile->operands, (struct metric){0});
   for (size_t run = 0; run < json_array_size(runs); run++) {
      if (run) {
         profile->rounds = list_new(profile->pool, round_free);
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
   /* One measured value can be listed twice in the profile's columns: as a
    * metric that is shown, and at a higher index as a count from which a ratio
    * is computed. Both entries refer to the same element of round::metrics,
    * which must end up pointing to the shown metric. So the loop goes
    * backwards, and the shown metric is stored last.
    */
   for (unsigned i = value_count(&profile->columns); i-- > 0;) {
      struct metric *metric = value_metric(&profile->columns, i);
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
      cli_error("%s is not a folder of rows left by 'crocus-perf run' or "
                "'replay': cannot read its %s: %s",
                folder, PLAN_FILE, strerror(errno));
      return false;
   }

   json_auto_t *plan = json_load_file(path, 0, NULL);
   members_read(plan, plan_members, profile, profile->pool);
   if (!columns_read(profile, plan) ||
       !read_runs(profile, json_object_get(plan, "runs"), folder) ||
       !read_places(profile, json_object_get(plan, "places"))) {
      cli_error(
         "the rows in %s are damaged, or were left by another version of "
         "crocus-perf; only the version that wrote them can read them",
         folder);
      return false;
   }

   profile->options = profile_first_round(profile)->session->options;

   g_autofree char *stacks = g_build_filename(folder, STACKS_FILE, NULL);
   if (g_file_test(stacks, G_FILE_TEST_EXISTS))
      return saved_read_stacks(profile, stacks);
   if (profile_first_round(profile)->session->samples_stacks)
      profile->stacks.why_none =
         "crocus-perf ended before it could save the stack samples";
   return true;
}
