/* SPDX-License-Identifier: MIT */

/* Reads any bytes as an apitrace file's chunks, and as the calls within them.
 * How the calls are cut into chunks must not matter.
 */

#include <snappy-c.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "profiler/trace/trace_lists.h"

static void
require(bool condition)
{
   if (!condition)
      abort();
}

/* With a `chunk_B` of 0, the bytes are chunks already. */
static struct trace_lists
read_trace(const char *bytes, size_t size_B, size_t chunk_B)
{
   /* Any other start would send the file to apitrace. */
   g_autoptr(GString) file = g_string_new("at");
   if (!chunk_B)
      g_string_append_len(file, bytes, (gssize)size_B);
   for (size_t at = 0; chunk_B && at < size_B; at += chunk_B) {
      size_t packed_B = snappy_max_compressed_length(chunk_B);
      char *packed = g_malloc(packed_B);
      snappy_compress(bytes + at, MIN(chunk_B, size_B - at), packed, &packed_B);
      g_string_append_len(file, (char *)&(uint32_t){GUINT32_TO_LE(packed_B)},
                          sizeof(uint32_t));
      g_string_append_len(file, packed, (gssize)packed_B);
      g_free(packed);
   }

   const int fd = memfd_create("trace", 0);
   require(write(fd, file->str, file->len) == file->len);
   g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
   struct trace_lists lists;
   trace_lists_make(&lists, path,
                    &(struct spool_options){.last_frame = UINT64_MAX});
   close(fd);
   return lists;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_B);

int
LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_B)
{
   const char *text = (const char *)bytes;
   const struct trace_lists raw = read_trace(text, size_B, 0);
   const struct trace_lists whole = read_trace(text, size_B, size_B + 1);
   const struct trace_lists in_parts = read_trace(text, size_B, 37);

   require(whole.frame_count == in_parts.frame_count &&
           whole.is_cut_short == in_parts.is_cut_short);
   require(whole.index && in_parts.index
              ? g_bytes_equal(whole.index, in_parts.index)
              : whole.index == in_parts.index);
   g_bytes_unref(raw.index);
   g_bytes_unref(whole.index);
   g_bytes_unref(in_parts.index);
   return 0;
}
