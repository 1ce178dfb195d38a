/* SPDX-License-Identifier: MIT */

/* Reads one context's records from a round's spool. */

#pragma once

#include "profile.h"

/* Valid until the cursor moves. Texts are the program's bytes, unchecked. */
struct record {
   enum spool_record_type type;
   union {
      const void *fixed;
      const struct spool_context *context;
      const struct spool_row *row;
      const struct spool_shader *shader;
      const struct spool_times *times;
      const struct spool_culprit *culprit;
      const struct spool_program *program;
      const struct spool_source *source;
      const struct spool_state *state;
      const struct spool_experiment *experiment;
      const struct spool_counter_group *counter_group;
      const struct spool_counter *counter;
   };
   union {
      const void *array;
      const uint8_t *providers;
      const double *values;
      const struct spool_texture *textures;
   };
   const char *texts[SPOOL_MAX_TEXTS]; /* empty where it has none */
   size_t fixed_B;
   size_t array_B;
};

struct cursor;

/* Stands before the first record. A context without a file has no records. */
struct cursor *cursor_open(const struct round *round, unsigned context);

/* The same for another layer's file, whose records' sizes the caller checks. */
struct cursor *cursor_open_file(const struct round *round, const char *prefix,
                                unsigned number);
void cursor_close(struct cursor *cursor);

/* NULL at the end. */
const struct record *cursor_next(struct cursor *cursor);

/* The next record of one type. */
const struct record *cursor_next_of(struct cursor *cursor,
                                    enum spool_record_type type);
