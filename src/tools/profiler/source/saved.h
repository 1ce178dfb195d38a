/* SPDX-License-Identifier: MIT */

/* A .json file of `run` or `replay` as a profile's source of rows. */

#pragma once

#include "json_scanner.h"
#include "profiler/profile.h"

#define PROFILE_FORMAT         "crocus-perf-profile"
#define PROFILE_FORMAT_VERSION 1

/* Reads all but the frames and rows into a fresh profile. False after an error
 * message. Damage further on shows as row_source::is_damaged after a reading.
 */
bool saved_open(struct profile *profile, const char *path);

/* A member of the file as it was saved, or NULL. */
const json_t *saved_member(const struct profile *profile, const char *name);

/* ------------------------------------------------------------------------- */
/* Between the files of this source                                          */

struct saved_file {
   struct row_source base;
   const char *path;
   GBytes *text;
   json_t *head; /* every member but the long lists */

   /* Each stands before its list, if the file has it. */
   struct scanner frames;
   struct scanner rows;
   struct scanner repeated_frames;
};

void saved_read_rows(const struct profile *profile, unsigned run,
                     bool frames_only, row_visitor *visit, void *data);

/* An item of the table `programs` has its key in hexadecimal. */
uint64_t saved_program_key(const json_t *program);
