/* SPDX-License-Identifier: MIT */

/* Reading a recording. Any bytes are safe. */

#ifndef RECORDING_H
#define RECORDING_H

#include "file_format.h"
#include "sample.h"

/* Twice the largest record, and small enough to stay in the CPU's cache. */
#define INPUT_B (128 * 1024)

struct input {
   int fd;
   uint64_t offset_B; /* in the file, of "next" */
   const uint8_t *next;
   const uint8_t *end;

   /* The bytes are in one of these. */
   void *window; /* of the file; NULL if it is read instead */
   size_t window_B;
   uint32_t buffer[INPUT_B / 4];
};

struct record {
   uint32_t type;
   uint32_t payload_B;
   const void *payload; /* aligned to 4 bytes, good until the next record */
   uint64_t offset_B;
};

/* recording_input.c */

/* For an input that is all zeros. */
void input_init(struct input *input, int fd, bool may_map);
void input_finish(struct input *input);

/* OK, END after a whole record, or BAD_FILE. */
enum crocus_perf_status input_next(struct input *input, struct record *record);

enum crocus_perf_status input_damaged(const struct record *record);

/* Whether it is of a type that a later kernel or IGT may add. */
bool record_is_skippable(const struct record *record);

/* recording_head.c */

/* Reads up to the topology, and makes the device that the head describes. */
enum crocus_perf_status
recording_read_head(struct input *input, struct crocus_perf_device **device,
                    struct crocus_perf_recording_info *info);

#endif
