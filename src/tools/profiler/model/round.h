/* SPDX-License-Identifier: MIT */

/*
 * A "round" is one execution of the program or trace. Users know it as a replay
 * pass; here "pass" is kept for the work on one framebuffer.
 */

#pragma once

#include <errno.h>

#include "metric.h"

/* As a session's error, it says that records are wrong or gone. */
#define SPOOL_DAMAGED EBADMSG

struct round {
   GPtrArray *metrics; /* struct metric, owned by the profile */
   int vertices_slot;  /* by which rounds are compared, or NONE */

   char *folder;
   struct spool_session *session; /* NULL until it starts */
   size_t session_B;
   bool is_kept;           /* its folder outlasts it */
   unsigned context_count; /* when it ended: a daemon may go on */
};

/* One record of its spool. Texts are the program's bytes, unchecked. */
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
      const struct spool_queue *queue;
      const struct spool_command *command;
      const struct spool_build *build;
      const struct spool_code *code;
      const struct spool_device_work *device_work;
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

struct round *round_new(void);
void round_free(void *round);

/* The session's error, as the end of a sentence. */
const char *round_error_text(const struct round *round);

/* Makes a fresh spool for the round. False after an error message. */
bool round_prepare(struct round *round, const struct spool_options *options);
