/* SPDX-License-Identifier: MIT */

#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/cli.h"

static output_writer *
find_writer(const char *path)
{
   static const struct {
      const char *extension;
      output_writer *writer;
   } formats[] = {
      {".trace.json", write_trace}, {".json", write_json},
      {".csv", write_csv},          {".html", write_html},
      {".txt", write_summary},
   };

   g_autofree char *lower = g_ascii_strdown(path, -1);
   for (unsigned i = 0; i < G_N_ELEMENTS(formats); i++) {
      if (g_str_has_suffix(lower, formats[i].extension))
         return formats[i].writer;
   }
   return NULL;
}

/* A link is followed, so that its target is what gets replaced. */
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
                             ".trace.json, .html and .txt",
                             path);
   if (g_file_test(path, G_FILE_TEST_IS_DIR))
      return cli_error("cannot write %s: %s", path, strerror(EISDIR));

   g_autofree char *target = resolve(path);
   g_autofree char *folder = g_path_get_dirname(target);
   if ((access(target, W_OK) != 0 && errno != ENOENT) ||
       (!is_special(target) && access(folder, W_OK | X_OK) != 0))
      return cli_error("cannot write %s: %s", path, strerror(errno));
   return EXIT_SUCCESS;
}

bool
output_write(const char *path, const struct analysis *analysis)
{
   g_autofree char *target = resolve(path);
   g_autofree char *folder = g_path_get_dirname(target);
   g_autofree char *draft =
      is_special(target)
         ? NULL
         : g_build_filename(folder, ".crocus-perf-XXXXXX", NULL);

   const int fd =
      draft ? g_mkstemp_full(draft, O_WRONLY, 0666) : open(target, O_WRONLY);
   FILE *file = fd < 0 ? NULL : fdopen(fd, "w");
   bool complete = file != NULL;
   if (file) {
      find_writer(path)(file, analysis);
      complete = fflush(file) == 0 && !ferror(file);
      complete = fclose(file) == 0 && complete;
   }
   if (complete && (!draft || rename(draft, target) == 0))
      return true;

   cli_error("cannot write %s: %s", path, strerror(errno));
   if (draft && fd >= 0)
      unlink(draft);
   return false;
}
