/* SPDX-License-Identifier: MIT */

#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/cli.h"
#include "writers.h"

static output_writer *
find_writer(const char *path)
{
   static const struct {
      const char *extension;
      output_writer *writer;
   } formats[] = {
      {".trace.json", write_trace}, {".json", write_json},
      {".csv", write_csv},          {".html", write_html},
      {".txt", write_summary},      {".folded", write_folded},
   };

   g_autofree char *lower = g_ascii_strdown(path, -1);
   for (unsigned i = 0; i < G_N_ELEMENTS(formats); i++) {
      if (g_str_has_suffix(lower, formats[i].extension))
         return formats[i].writer;
   }
   return NULL;
}

/* Resolves symbolic links, so that writing replaces a link's target and not the
 * link itself. The caller frees the result.
 */
static char *
resolve(const char *path)
{
   g_autofree char *target = realpath(path, NULL);
   return g_strdup(target ? target : path);
}

static bool
is_special(const char *path)
{
   return g_file_test(path, G_FILE_TEST_EXISTS) &&
          !g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

int
output_check(const char *path)
{
   if (!find_writer(path))
      return cli_usage_error("'%s' needs one of the extensions .csv, .json, "
                             ".trace.json, .html, .folded and .txt",
                             path);
   return output_check_place(path);
}

int
output_check_place(const char *path)
{
   if (g_file_test(path, G_FILE_TEST_IS_DIR))
      return cli_error("cannot write %s: %s", path, strerror(EISDIR));

   g_autofree char *target = resolve(path);
   g_autofree char *folder = g_path_get_dirname(target);
   if ((access(target, W_OK) != 0 && errno != ENOENT) ||
       (!is_special(target) && access(folder, W_OK | X_OK) != 0))
      return cli_error("cannot write %s: %s", path, strerror(errno));
   return EXIT_SUCCESS;
}

static const int ending_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
static const char *volatile unfinished_path;

static void
remove_unfinished_and_exit(int number)
{
   unlink(unfinished_path);
   signal(number, SIG_DFL);
   raise(number);
}

/* Installs signal handlers that delete the temporary file "temp_path" if the
 * command is interrupted. Passing NULL removes the handlers.
 */
static void
remove_on_signal(const char *temp_path)
{
   if (temp_path)
      unfinished_path = temp_path;
   for (unsigned i = 0; i < G_N_ELEMENTS(ending_signals); i++) {
      struct sigaction action;
      sigaction(ending_signals[i], NULL, &action);
      if (action.sa_handler != SIG_IGN)
         signal(ending_signals[i],
                temp_path ? remove_unfinished_and_exit : SIG_DFL);
   }
}

/* Gives the new file the owner and mode of the file that it replaces. Only root
 * may change the owner, so a failure of fchown() is ignored.
 */
static bool
inherit_mode(int fd, const char *target)
{
   struct stat old;
   if (stat(target, &old) != 0)
      return true;
   G_GNUC_UNUSED const int refused = fchown(fd, old.st_uid, old.st_gid);
   return fchmod(fd, old.st_mode & ALLPERMS) == 0;
}

/* The state of a FILE that remembers the errno of its first failed write. An
 * ordinary FILE records only that a write failed, and errno may have changed by
 * the time the writer returns.
 */
struct sink {
   int fd;
   int error;
};

static ssize_t
write_to_sink(void *cookie, const char *bytes, size_t size_B)
{
   struct sink *sink = cookie;
   size_t done_B = 0;
   while (done_B < size_B && !sink->error) {
      const ssize_t written_B =
         write(sink->fd, bytes + done_B, size_B - done_B);
      if (written_B >= 0)
         done_B += written_B;
      else if (errno != EINTR)
         sink->error = errno;
   }
   return (ssize_t)done_B;
}

/* Lets "writer" print to the descriptor through a FILE, and then closes the
 * descriptor. On failure, sets errno and returns false.
 */
static bool
write_to(int fd, file_writer *writer, const void *data)
{
   struct sink sink = {fd};
   FILE *file =
      fopencookie(&sink, "w", (cookie_io_functions_t){.write = write_to_sink});
   if (file) {
      writer(file, data);
      fclose(file);
   } else {
      sink.error = errno;
   }
   if (close(fd) != 0 && !sink.error)
      sink.error = errno;
   errno = sink.error;
   return !sink.error;
}

static bool
replace(const char *target, file_writer *writer, const void *data)
{
   g_autofree char *folder = g_path_get_dirname(target);
   g_autofree char *temp_path =
      g_build_filename(folder, ".crocus-perf-XXXXXX", NULL);
   remove_on_signal(temp_path);

   const int fd = g_mkstemp_full(temp_path, O_WRONLY, 0666);
   if (fd >= 0 && !inherit_mode(fd, target))
      cli_warning("cannot keep the permissions of %s: %s", target,
                  strerror(errno));
   const bool is_replaced =
      fd >= 0 && write_to(fd, writer, data) && rename(temp_path, target) == 0;

   const int error = errno;
   if (!is_replaced && fd >= 0)
      unlink(temp_path);
   remove_on_signal(NULL);
   errno = error;
   return is_replaced;
}

bool
output_write_with(const char *path, file_writer *writer, const void *data)
{
   /* Ignore SIGXFSZ, so that exceeding `ulimit -f` makes write() fail instead
    * of killing the command, and the error can be reported.
    */
   signal(SIGXFSZ, SIG_IGN);

   g_autofree char *target = resolve(path);
   bool is_written;
   if (is_special(target)) {
      const int fd = open(target, O_WRONLY);
      is_written = fd >= 0 && write_to(fd, writer, data);
   } else {
      is_written = replace(target, writer, data);
   }
   if (!is_written)
      cli_error("cannot write %s: %s", path, strerror(errno));
   return is_written;
}

struct analysis_output {
   output_writer *writer;
   const struct analysis *analysis;
};

static void
write_analysis(FILE *file, const void *data)
{
   const struct analysis_output *output = data;
   output->writer(file, output->analysis);
}

bool
output_write(const char *path, const struct analysis *analysis)
{
   const struct stacks *stacks = &analysis->profile->stacks;
   if (find_writer(path) == write_folded && stacks->method == SAMPLING_NONE) {
      cli_error("cannot write %s, which needs stack samples: %s", path,
                text_printable(stacks->why_none));
      return false;
   }

   return output_write_with(
      path, write_analysis,
      &(struct analysis_output){find_writer(path), analysis});
}
