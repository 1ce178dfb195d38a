/* SPDX-License-Identifier: MIT */

#include "scratch.h"

#include <errno.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/cli.h"

static _Noreturn void
fail(const char *reason)
{
   exit(cli_error("cannot keep a temporary file in %s (set TMPDIR): %s",
                  g_get_tmp_dir(), reason));
}

void
scratch_append(struct scratch *scratch, const void *bytes, size_t size_B)
{
   if (!scratch->file) {
      g_autofree char *path = NULL;
      g_autoptr(GError) error = NULL;
      const int fd = g_file_open_tmp("crocus-perf-XXXXXX", &path, &error);
      if (fd < 0)
         fail(error->message);
      unlink(path);
      scratch->file = fdopen(fd, "w");
   }
   if (!scratch->file || fwrite(bytes, 1, size_B, scratch->file) != size_B)
      fail(strerror(errno));
   scratch->size_B += size_B;
}

void
scratch_read(const struct scratch *scratch, size_t offset_B, void *bytes,
             size_t size_B)
{
   if (fflush(scratch->file) != 0 ||
       pread(fileno(scratch->file), bytes, size_B, offset_B) != (ssize_t)size_B)
      fail(strerror(errno));
}

void
scratch_clear(struct scratch *scratch)
{
   if (scratch->file)
      fclose(scratch->file);
   *scratch = (struct scratch){0};
}
