/* SPDX-License-Identifier: MIT */

#include "holders.h"

#include <glib.h>
#include <stdbool.h>

#define STREAM_LINK "anon_inode:[i915_perf]"

static bool
holds_stream(const char *process_path)
{
   g_autofree char *fds_path = g_build_filename(process_path, "fd", NULL);
   g_autoptr(GDir) fds = g_dir_open(fds_path, 0, NULL);

   for (const char *fd; fds && (fd = g_dir_read_name(fds));) {
      g_autofree char *link = g_build_filename(fds_path, fd, NULL);
      g_autofree char *target = g_file_read_link(link, NULL);
      if (g_strcmp0(target, STREAM_LINK) == 0)
         return true;
   }
   return false;
}

char *
find_stream_holders(const char *proc_path)
{
   g_autoptr(GDir) processes = g_dir_open(proc_path, 0, NULL);
   GString *holders = g_string_new("");

   for (const char *pid; processes && (pid = g_dir_read_name(processes));) {
      g_autofree char *path = g_build_filename(proc_path, pid, NULL);
      if (!g_ascii_isdigit(*pid) || !holds_stream(path))
         continue;

      g_autofree char *name_path = g_build_filename(path, "comm", NULL);
      g_autofree char *name = NULL;
      g_file_get_contents(name_path, &name, NULL, NULL);
      g_autofree char *printable =
         g_strescape(name ? g_strchomp(name) : "?", NULL);
      g_string_append_printf(holders, "%s%s (pid %s)", holders->len ? ", " : "",
                             printable, pid);
   }
   return g_string_free(holders, false);
}
