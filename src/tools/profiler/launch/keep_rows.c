/* SPDX-License-Identifier: MIT */

#include "keep_rows.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/cli.h"
#include "profiler/format/stack_tables.h"
#include "profiler/format/tables.h"

/* Our end of a socket to the watcher, a process that tells the user where the
 * measurements are if crocus-perf dies. When crocus-perf dies, the kernel
 * closes the socket, which wakes the watcher.
 */
static int watcher_socket = -1;

static void
watch(int socket, const char *path, const char *message)
{
   /* Start a new session, to survive a kill of the whole process group. */
   setsid();
   prctl(PR_SET_NAME, "crocus-watcher");
   dup2(socket, STDIN_FILENO);
   close(STDOUT_FILENO);
   closefrom(STDERR_FILENO + 1);

   char word;
   ssize_t read_B;
   while ((read_B = read(STDIN_FILENO, &word, 1)) < 0 && errno == EINTR)
      continue;
   if (read_B == 0 && access(path, F_OK) == 0)
      cli_note("%s", message);
}

/* Starts a process that prints the message if crocus-perf ends, even by
 * SIGKILL, while the file at "path" still exists. Later calls do nothing.
 */
static void
start_watcher(const char *path, const char *message)
{
   int ends[2];
   if (watcher_socket >= 0 ||
       socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
      return;

   /* crocus-perf treats its children, and the orphans that it adopts as a
    * subreaper, as the profiled program's processes. The new process must be
    * neither. So fork twice to make it an orphan, with the subreaper flag off
    * so that we do not adopt it.
    */
   int is_subreaper = 0;
   prctl(PR_GET_CHILD_SUBREAPER, &is_subreaper);
   prctl(PR_SET_CHILD_SUBREAPER, 0);
   fflush(NULL);
   const pid_t child = fork();
   if (child == 0) {
      if (fork() == 0)
         watch(ends[1], path, message);
      _exit(EXIT_SUCCESS);
   }
   if (child > 0)
      waitpid(child, NULL, 0);
   prctl(PR_SET_CHILD_SUBREAPER, is_subreaper);

   close(ends[1]);
   watcher_socket = ends[0];
}

static const char *
how_to_read(const struct profile *profile)
{
   const char *folder = profile_first_round(profile)->folder;
   g_autofree char *quoted = g_shell_quote(folder);
   const bool is_plain =
      !folder[strspn(folder, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "/._-")];
   return text_printf("the rows stay in %s. To turn them into any output: "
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

/* Returns a JSON array that describes one run. A run executes the program
 * several times ("rounds") if its metrics cannot all be measured at once. Each
 * round has a temporary folder, and all of these are in the same parent folder.
 * The array names them without that parent, so that they can still be found if
 * the user moves them elsewhere together.
 */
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
keep_rows_save_plan(const struct profile *profile)
{
   json_t *places = json_array(), *runs = json_array();

   describe_places(places, profile->columns.metrics);
   describe_places(places, profile->columns.inputs);
   for (unsigned i = 0; i < profile->runs->len; i++)
      json_array_append_new(runs, describe_run(profile->runs->pdata[i]));

   json_auto_t *plan = json_pack("{so so}", "places", places, "runs", runs);
   columns_write(members_write(plan, plan_members, profile), &profile->columns);

   /* A failure needs no message here. If the disk is full, writing the
    * measurements fails too, and that is reported.
    */
   g_autofree char *path =
      g_build_filename(profile_first_round(profile)->folder, PLAN_FILE, NULL);
   g_autofree char *text = json_dumps(plan, JSON_COMPACT);
   if (!g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT,
                                 0600, NULL))
      return;

   start_watcher(path, how_to_read(profile));
}

/* Saves the stack samples. A truncated file would keep "crocus-perf report"
 * from reading the other measurements too, so the file is removed after an
 * error.
 */
static void
keep_stacks(const struct profile *profile)
{
   g_autofree char *path =
      g_build_filename(profile_first_round(profile)->folder, STACKS_FILE, NULL);
   FILE *file = fopen(path, "we");
   if (!file)
      return;
   fputc('{', file);
   stacks_write(file, &profile->stacks, -INFINITY, INFINITY);
   fputc('}', file);
   const bool has_failed = ferror(file);
   if (fclose(file) != 0 || has_failed)
      unlink(path);
}

void
keep_rows(struct profile *profile)
{
   keep_stacks(profile);
   cli_note("%s", how_to_read(profile));
   if (watcher_socket >= 0)
      send(watcher_socket, "", 1, MSG_NOSIGNAL);
   FOR_EACH(const GPtrArray, rounds, profile->runs) {
      FOR_EACH(struct round, round, rounds)
         round->is_kept = true;
   }
}
