/* SPDX-License-Identifier: MIT */

/*
 * A "round" is one execution of the program or trace, with a temporary folder
 * of its own (its spool), into which the profiler's libraries inside the
 * program write their measurements. The manual calls a round a replay pass. The
 * code avoids that name, because "pass" also means the work on one framebuffer.
 */

#pragma once

#include <errno.h>

#include "metric.h"

/* The value of spool_session::error when records are corrupt or missing. */
#define SPOOL_DAMAGED EBADMSG

struct round {
   GPtrArray *metrics; /* struct metric, owned by the profile */

   /* The index of the metric "vertices" in "metrics". If a trace is replayed
    * several times, the vertex counts are compared to check that every replay
    * drew the same. This is NONE if no such check is made.
    */
   int vertices_slot;

   char *folder;

   /* The options, counts and outcome of this execution, in a file that both
    * crocus-perf and the profiled program map. It is NULL until round_prepare()
    * has run.
    */
   struct spool_session *session;

   size_t session_B;
   bool is_kept; /* round_free() must not delete "folder" */

   /* The number of contexts when the program ended. session->context_count can
    * still grow, if the program left a process running.
    */
   unsigned context_count;
};

/* One parsed record from the files that the profiler writes from inside the
 * profiled program. The strings in "texts" come from the profiled program, and
 * may not be valid UTF-8.
 */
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

   /* The record's strings. If it has fewer than SPOOL_MAX_TEXTS, the remaining
    * entries are "".
    */
   const char *texts[SPOOL_MAX_TEXTS];

   size_t fixed_B;
   size_t array_B;
};

struct round *round_new(void);
void round_free(void *round);

/* Describes round->session->error, in words that can follow a colon. */
const char *round_error_text(const struct round *round);

/* Prepares one execution of the program. It creates a temporary folder for the
 * measurements, and in it the file that tells the profiler's libraries inside
 * the program what to measure. On failure, prints an error and returns false.
 */
bool round_prepare(struct round *round, const struct spool_options *options);
