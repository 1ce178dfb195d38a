/* SPDX-License-Identifier: MIT */

#include "round.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/cli.h"

struct round *
round_new(void)
{
   struct round *round = g_new0(struct round, 1);
   round->metrics = g_ptr_array_new();
   round->vertices_slot = NONE;
   return round;
}

static void
round_discard_spool(struct round *round)
{
   if (round->session)
      munmap(round->session, round->session_B);
   round->session = NULL;
   round->context_count = 0;

   g_autoptr(GDir) files = round->folder && !round->is_kept
                              ? g_dir_open(round->folder, 0, NULL)
                              : NULL;
   for (const char *name; files && (name = g_dir_read_name(files));) {
      g_autofree char *path = g_build_filename(round->folder, name, NULL);
      unlink(path);
   }
   if (files)
      rmdir(round->folder);
   g_clear_pointer(&round->folder, g_free);
}

void
round_free(void *data)
{
   struct round *round = data;
   round_discard_spool(round);
   g_ptr_array_unref(round->metrics);
   g_free(round);
}

const char *
round_error_text(const struct round *round)
{
   const int error = round->session->error;
   return error == SPOOL_DAMAGED
             ? "their temporary files are damaged or cut short"
             : strerror(error);
}

/* Creates and maps the session file, through which crocus-perf and the profiled
 * program share their state. Returns 0 or an errno value.
 */
static int
map_session(struct round *round)
{
   g_autofree char *path =
      g_build_filename(round->folder, SPOOL_SESSION_FILE, NULL);
   const int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
   if (fd < 0)
      return errno;

   round->session_B = sizeof(struct spool_session) +
                      round->metrics->len * sizeof(struct spool_metric);
   int error = posix_fallocate(fd, 0, round->session_B);
   if (!error) {
      void *map = mmap(NULL, round->session_B, PROT_READ | PROT_WRITE,
                       MAP_SHARED, fd, 0);
      if (map == MAP_FAILED)
         error = errno;
      else
         round->session = map;
   }
   close(fd);
   return error;
}

bool
round_prepare(struct round *round, const struct spool_options *options)
{
   round_discard_spool(round);

   /* The path must be absolute, because the program may change its directory.
    */
   g_autofree char *parent = g_canonicalize_filename(g_get_tmp_dir(), NULL);
   round->folder = g_build_filename(parent, "crocus-perf-XXXXXX", NULL);
   const int error = g_mkdtemp(round->folder) ? map_session(round) : errno;
   if (!round->session) {
      cli_error("cannot create temporary files in %s: %s; set TMPDIR to a "
                "writable folder with free space",
                parent, strerror(error));
      return false;
   }

   round->session->magic = SPOOL_MAGIC;
   round->session->options = *options;
   round->session->metric_count = round->metrics->len;
   for (unsigned slot = 0; slot < round->metrics->len; slot++) {
      const struct metric *metric = metric_at(round->metrics, slot);
      struct spool_metric *entry = &round->session->metrics[slot];
      g_strlcpy(entry->symbol, metric->symbol, sizeof(entry->symbol));
      g_strlcpy(entry->counter_name, metric->name, sizeof(entry->counter_name));
      entry->needs_set = metric->needs_set;
      entry->listed_by = metric->listed_by;
   }
   return true;
}
