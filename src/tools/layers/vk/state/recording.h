/* SPDX-License-Identifier: MIT */

/*
 * What a command buffer holds, as a list of events, and the queries that the
 * layer has put into it.
 *
 * A timestamp may follow any event. The GPU time between two timestamps belongs
 * to the commands between them. So the code that writes rows needs to know only
 * where the timestamps (T) are, and not which of Vulkan's rules put them there:
 *
 *    T begin draw T draw T end T      each draw has its own time
 *    T begin draw draw end T          only the render pass has one
 *    T dispatch begin draw end T      only the command buffer has one
 */

#pragma once

#include "pipelines.h"
#include "query_blocks.h"

#define NO_QUERY UINT32_MAX

enum command_kind {
   COMMAND_DRAW,
   COMMAND_MESH, /* a draw in which a query must not count vertices */
   COMMAND_DISPATCH,
   COMMAND_RAYS,
   COMMAND_COPY,
   COMMAND_FILL,
   COMMAND_OTHER,
};

/* A command that gives the GPU work. With --per pass or --per frame, it stands
 * for several consecutive commands of one kind.
 */
struct command {
   const char *call;
   struct pipeline *pipeline; /* of the first; the recording has a reference */
   uint32_t count;

   /* The statistics query around it, or NO_QUERY. */
   uint32_t query;
   uint8_t query_kind;
   uint8_t view_count; /* the query has so many results, to be added up */

   uint8_t kind;
   uint8_t direction; /* of a copy: enum spool_direction */
   uint32_t status;   /* why a draw has no statistics query */
   union {
      struct { /* by a draw's arguments; NaN if they do not give it */
         double vertices;
         double primitives;
      };
      uint64_t size_B;    /* of a copy or fill; 0 if it is not known */
      uint32_t groups[3]; /* of a dispatch; 0 if they are not known */
      struct {            /* of the command that begins a render pass */
         uint32_t target;
         uint32_t target_name;
      };
   };
};

static inline bool
command_draws(const struct command *command)
{
   return command->kind == COMMAND_DRAW || command->kind == COMMAND_MESH;
}

enum event_type {
   EVENT_NOTHING, /* it is there only for its timestamp */
   EVENT_COMMAND,
   EVENT_BEGIN_PASS, /* a suspended pass begins and ends only once */
   EVENT_END_PASS,
   EVENT_BEGIN_LABEL,
   EVENT_END_LABEL,
   EVENT_EXECUTE,
};

struct event {
   enum event_type type;
   uint32_t timestamp; /* the query that follows it, or NO_QUERY */
   union {
      struct command command;      /* also for EVENT_BEGIN_PASS */
      uint32_t label;              /* for recording_text() */
      struct recording *secondary; /* with a reference */
   };
};

struct recording {
   _Atomic uint32_t references;
   struct device *device;
   struct recording *next_spare;

   ARRAY_OF(struct event) events;
   ARRAY_OF(char) texts;
   ARRAY_OF(struct pipeline *) pipelines;
   ARRAY_OF(struct recording *) secondaries; /* those of the events, in order */
   ARRAY_OF(struct query_block *) blocks[QUERY_KIND_COUNT];
   bool lost_events; /* for lack of memory */

   /* The host reads and resets its queries. Otherwise the GPU does. */
   bool is_read_by_host;

   /* These include the secondary command buffers that it executes. */
   uint32_t command_count;
   uint32_t pass_count;
   bool has_labels;
   bool has_timestamps;
   bool starts_untimed; /* work comes before its first timestamp */
   bool ends_untimed;   /* work comes after its last one */
   bool resumes;        /* it begins within a suspended render pass */
   bool suspends;       /* it ends within one */
   bool is_active;      /* it has work, or begins or ends a render pass */

   /* The queues' lock guards these. */
   struct execution *unread; /* whose results are still in the queries */
   uint64_t last_segment;    /* see submission.c */
};

/* An empty one with one reference, or NULL. */
struct recording *recording_new(struct device *device);

/* Takes NULL too. */
void recording_unref(struct recording *recording);
void recordings_free_spares(struct device *device);

/* Appends an event without a timestamp. NULL without memory. */
struct event *recording_add(struct recording *recording, enum event_type type);

/* Keeps a copy of the text, and returns its place for recording_text(). */
uint32_t recording_keep_text(struct recording *recording, const char *text);
const char *recording_text(const struct recording *recording, uint32_t place);

struct query {
   uint32_t number; /* among the recording's of its kind; or NO_QUERY */
   VkQueryPool pool;
   uint32_t index; /* in that pool */
};

/* Takes so many consecutive queries. The caller must use them all. */
struct query recording_take_queries(struct recording *recording,
                                    enum query_kind kind, uint32_t count);

/* The results of one execution are an array of uint64_t, with those of each
 * kind of query after those of the kind before. This gives the start of a kind,
 * and for QUERY_KIND_COUNT the length of the array.
 */
uint32_t recording_first_word(const struct recording *recording,
                              enum query_kind kind);

/* Queries in use that lie side by side in one pool. */
struct query_range {
   enum query_kind kind;
   VkQueryPool pool;
   uint32_t first;
   uint32_t count;
   uint32_t first_word; /* in the results */
   uint32_t next_block;
};

/* Steps through them, from a zeroed range. False after the last. */
bool recording_next_range(const struct recording *recording,
                          struct query_range *range);

/* Steps through the parts of a range that have results, from a zeroed part. It
 * leaves out query_block::extra_views, because lavapipe 22.3 never makes those
 * available, and the validation layer 1.3.239 takes them for unused.
 */
bool recording_next_part(const struct recording *recording,
                         const struct query_range *range,
                         struct query_range *part);
