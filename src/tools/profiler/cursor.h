/* SPDX-License-Identifier: MIT */

/* Reads one context's records from a round's spool. */

#pragma once

#include "profile.h"

#define RECORD_MAX_TEXTS 4

/* Valid until the cursor moves. Texts are the program's bytes, unchecked. */
struct record {
   enum spool_record_type type;
   union {
      const void *fixed;
      const struct spool_context *context;
      const struct spool_row *row;
      const struct spool_shader *shader;
   };
   union {
      const void *array;
      const uint8_t *providers;
      const double *values;
   };
   const char *texts[RECORD_MAX_TEXTS];
};

struct cursor;

/* Stands before the first record. A context without a file has no records. */
struct cursor *cursor_open(const struct round *round, unsigned context);
void cursor_close(struct cursor *cursor);

/* NULL at the end. */
const struct record *cursor_next(struct cursor *cursor);

/* The next record of one type. */
const struct record *cursor_next_of(struct cursor *cursor,
                                    enum spool_record_type type);
