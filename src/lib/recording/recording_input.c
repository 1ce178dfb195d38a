/* SPDX-License-Identifier: MIT */

/* Reads a recording of the GPU's counters from a file or pipe, and splits it
 * into its records, which file_format.h describes.
 */

#include "recording.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define SPARE_TYPES 256

/* A file is mapped WINDOW_B bytes at a time. The start of each window is
 * aligned so that mmap() accepts it with any page size.
 */
#define WINDOW_B           (16 << 20)
#define WINDOW_ALIGNMENT_B (2 << 20)

/* Maps the part of the file that starts around the next record, and unmaps the
 * part that was mapped before (input->window). On failure it returns false and
 * changes nothing.
 */
static bool
map_window(struct input *input)
{
   const uint64_t start_B = ROUND_DOWN_TO(input->offset_B, WINDOW_ALIGNMENT_B);
   struct stat file;

   if (fstat(input->fd, &file) != 0 || !S_ISREG(file.st_mode) ||
       file.st_size <= input->offset_B)
      return false;

   const size_t size_B = MIN2(file.st_size - start_B, WINDOW_B);
   uint8_t *window =
      mmap(NULL, size_B, PROT_READ, MAP_SHARED, input->fd, start_B);
   if (window == MAP_FAILED)
      return false;

   input_finish(input);
   input->window = window;
   input->window_B = size_B;
   input->next = window + (input->offset_B - start_B);
   input->end = window + size_B;
   return true;
}

void
input_init(struct input *input, int fd, bool may_map)
{
   input->fd = fd;
   input->next = input->end = (const uint8_t *)input->buffer;
   if (may_map && lseek(fd, 0, SEEK_CUR) == 0)
      map_window(input);
}

void
input_finish(struct input *input)
{
   if (input->window)
      munmap(input->window, input->window_B);
   input->window = NULL;
}

/* Makes at least wanted_B bytes available at input->next. There are fewer only
 * at the end of the file.
 */
static enum crocus_perf_status
fill(struct input *input, size_t wanted_B)
{
   uint8_t *buffer = (uint8_t *)input->buffer;
   size_t available_B = input->end - input->next;
   ssize_t got_B = 1;

   if (available_B >= wanted_B || (input->window && map_window(input)))
      return CROCUS_PERF_OK;

   memmove(buffer, input->next, available_B);
   if (input->window) {
      input_finish(input);
      lseek(input->fd, input->offset_B + available_B, SEEK_SET);
   }
   while (available_B < wanted_B &&
          (got_B = TEMP_FAILURE_RETRY(read(input->fd, buffer + available_B,
                                           INPUT_B - available_B))) > 0)
      available_B += got_B;
   input->next = buffer;
   input->end = buffer + available_B;

   if (got_B < 0)
      return lib_fail(CROCUS_PERF_BAD_FILE,
                      "cannot read at byte %" PRIu64 ": %s",
                      input->offset_B + available_B, strerror(errno));
   return CROCUS_PERF_OK;
}

static enum crocus_perf_status
cut_short(const struct input *input)
{
   return lib_fail(CROCUS_PERF_BAD_FILE,
                   "the recording is cut short, within the record at byte "
                   "%" PRIu64,
                   input->offset_B);
}

static enum crocus_perf_status
check_start(const struct input *input)
{
   const file_header version = {
      .type = FILE_RECORD_VERSION,
      .size = sizeof(version) + sizeof(struct file_version),
   };
   const size_t available_B = input->end - input->next;

   if (available_B == 0)
      return lib_fail(CROCUS_PERF_BAD_FILE, "the file is empty");
   if (memcmp(input->next, &version, MIN2(available_B, sizeof(version))) != 0)
      return lib_fail(CROCUS_PERF_BAD_FILE, "not an i915-perf recording");
   return CROCUS_PERF_OK;
}

enum crocus_perf_status
input_next(struct input *input, struct record *record)
{
   file_header header;

   enum crocus_perf_status status = fill(input, sizeof(header));
   if (status || (input->offset_B == 0 && (status = check_start(input))))
      return status;
   if (input->next == input->end)
      return CROCUS_PERF_END;
   if (input->end - input->next < sizeof(header))
      return cut_short(input);

   memcpy(&header, input->next, sizeof(header));
   *record = (struct record){header.type, header.size - sizeof(header), NULL,
                             input->offset_B};
   if (header.size < sizeof(header) || header.size % 4 || header.pad)
      return input_damaged(record);
   if ((status = fill(input, header.size)))
      return status;
   if (input->end - input->next < header.size)
      return cut_short(input);

   record->payload = input->next + sizeof(header);
   input->next += header.size;
   input->offset_B += header.size;
   return CROCUS_PERF_OK;
}

enum crocus_perf_status
input_damaged(const struct record *record)
{
   return lib_fail(CROCUS_PERF_BAD_FILE,
                   "the recording is damaged at byte %" PRIu64 ": no record of "
                   "type %" PRIu32 " and %" PRIu32 " bytes belongs there",
                   record->offset_B, record->type,
                   (uint32_t)(record->payload_B + sizeof(file_header)));
}

bool
record_is_skippable(const struct record *record)
{
   return (record->type > DRM_I915_PERF_RECORD_OA_BUFFER_LOST &&
           record->type < SPARE_TYPES) ||
          (record->type > FILE_RECORD_CORRELATION &&
           record->type < FILE_RECORD_VERSION + SPARE_TYPES);
}
