/* SPDX-License-Identifier: MIT */

#include "sorter.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/cli.h"
#include "statistics.h"

#define RUN_LENGTH  16384
#define READ_LENGTH 64

/* One sorted block of intervals in the temporary file, while it is merged with
 * the other blocks. */
struct run {
   struct span first;
   size_t at, end;
   struct span buffer[READ_LENGTH];
};

static _Noreturn void
fail(void)
{
   exit(cli_error("cannot keep a temporary file in %s (set TMPDIR): %s",
                  g_get_tmp_dir(), strerror(errno)));
}

/* Compares two struct run, which are sorted blocks of time intervals, by the
 * start time of their next interval. That time, first.start_ns, is at offset 0
 * of the struct, so the pointers can be read as pointers to doubles. */
static int
compare_starts(const void *a, const void *b, void *unused)
{
   return compare_doubles(a, b);
}

static void
write_run(struct sorter *sorter)
{
   GArray *latest = sorter->latest;
   if (!sorter->file) {
      g_autofree char *path =
         g_build_filename(g_get_tmp_dir(), "crocus-perf-XXXXXX", NULL);
      const int fd = g_mkstemp(path);
      if (fd < 0 || unlink(path) != 0 || !(sorter->file = fdopen(fd, "w")))
         fail();
   }
   g_array_sort(latest, compare_doubles);
   if (fwrite(latest->data, sizeof(struct span), latest->len, sorter->file) !=
          latest->len ||
       fflush(sorter->file) != 0)
      fail();
   sorter->count_in_file += latest->len;
   g_array_set_size(latest, 0);
}

void
sorter_add(struct sorter *sorter, struct span span)
{
   if (!sorter->latest)
      sorter->latest = g_array_new(false, false, sizeof(span));
   if (sorter->latest->len == RUN_LENGTH)
      write_run(sorter);
   g_array_append_val(sorter->latest, span);
}

/* `run` is one sorted block of time intervals in `file`. This loads the block's
 * next interval into run->first. Returns false if there is none left. */
static bool
advance(struct run *run, FILE *file)
{
   if (run->at == run->end)
      return false;
   const size_t size_B =
      MIN(READ_LENGTH, run->end - run->at) * sizeof(struct span);
   if (run->at % READ_LENGTH == 0 &&
       pread(fileno(file), run->buffer, size_B,
             (off_t)(run->at * sizeof(struct span))) != (ssize_t)size_B)
      fail();
   run->first = run->buffer[run->at++ % READ_LENGTH];
   return true;
}

static void
merge_runs(const struct sorter *sorter,
           void (*visit)(const struct span *span, void *data), void *data)
{
   g_autoptr(GSequence) runs = g_sequence_new(g_free);
   for (size_t at = 0; at < sorter->count_in_file; at += RUN_LENGTH) {
      struct run *run = g_new(struct run, 1);
      *run =
         (struct run){.at = at, MIN(at + RUN_LENGTH, sorter->count_in_file)};
      advance(run, sorter->file);
      g_sequence_insert_sorted(runs, run, compare_starts, NULL);
   }

   while (!g_sequence_is_empty(runs)) {
      GSequenceIter *earliest = g_sequence_get_begin_iter(runs);
      struct run *run = g_sequence_get(earliest);
      visit(&run->first, data);
      if (advance(run, sorter->file))
         g_sequence_sort_changed(earliest, compare_starts, NULL);
      else
         g_sequence_remove(earliest);
   }
}

void
sorter_finish(struct sorter *sorter,
              void (*visit)(const struct span *span, void *data), void *data)
{
   g_autoptr(GArray) latest = sorter->latest;
   if (sorter->file) {
      write_run(sorter);
      merge_runs(sorter, visit, data);
      fclose(sorter->file);
   } else if (latest) {
      g_array_sort(latest, compare_doubles);
      for (unsigned i = 0; i < latest->len; i++)
         visit(&g_array_index(latest, struct span, i), data);
   }
}
