/* SPDX-License-Identifier: MIT */

/*
 * This folder writes and reads recordings of the whole GPU. They use IGT's
 * i915-perf format (file_format.h), so that IGT's tools and ours can read each
 * other's files. The reader goes through a file once, in a fixed amount of
 * memory, so that it also works on pipes and on very long recordings. It trusts
 * nothing in the file.
 */

#ifndef RECORDING_H
#define RECORDING_H

#include "file_format.h"
#include "sample.h"

/* The size of the buffer into which a recording file is read. It is twice the
 * largest possible record of the file (64 KiB), and small enough to stay in the
 * CPU's cache.
 */
#define INPUT_B (128 * 1024)

struct input {
   int fd;
   uint64_t offset_B; /* the offset of "next" in the file */
   const uint8_t *next;
   const uint8_t *end;

   /* "next" and "end" point into "window" if the file is mapped, and into
    * "buffer" otherwise.
    */
   void *window; /* the mapped part of the file, or NULL */
   size_t window_B;
   uint32_t buffer[INPUT_B / 4];
};

struct record {
   uint32_t type;
   uint32_t payload_B;

   /* The payload is aligned to 4 bytes, and valid until the next call of
    * input_next().
    */
   const void *payload;

   uint64_t offset_B;
};

/* Implemented in recording_input.c. */

/* Starts reading from "fd". *input must be filled with zeros. */
void input_init(struct input *input, int fd, bool may_map);
void input_finish(struct input *input);

/* Reads the next record. Returns OK, END if the file ends cleanly between
 * records, or BAD_FILE.
 */
enum crocus_perf_status input_next(struct input *input, struct record *record);

enum crocus_perf_status input_damaged(const struct record *record);

/* Returns whether the record has an unknown type in a range that a later kernel
 * or IGT may use. We skip such a record, whereas any other unexpected type
 * means that the file is damaged.
 */
bool record_is_skippable(const struct record *record);

/* Implemented in recording_head.c. */

/* Reads the records at the start of the file, up to the one that lists the
 * GPU's slices and subslices, and creates a device for the GPU that they
 * describe.
 */
enum crocus_perf_status
recording_read_head(struct input *input, struct crocus_perf_device **device,
                    struct crocus_perf_recording_info *info);

#endif
