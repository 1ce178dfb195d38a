/* SPDX-License-Identifier: MIT */

/*
 * A "recording" is the layer's list of what a command buffer holds, with the
 * queries that the layer has put into it. Its entries, such as a draw or the
 * start of a render pass, are called events, and have nothing to do with
 * VkEvent.
 *
 * A timestamp may follow any event. The GPU time between two timestamps belongs
 * to the commands between them. So the code that writes measurements needs to
 * know only where the timestamps are, and not which of Vulkan's rules put them
 * there. Here T is a timestamp, and "begin" and "end" enclose a render pass:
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

   /* A mesh shader draw, or a similar command. Vulkan forbids these while a
    * statistics query that counts vertices is active.
    */
   COMMAND_MESH,

   COMMAND_DISPATCH,
   COMMAND_RAYS,
   COMMAND_COPY,
   COMMAND_FILL,
   COMMAND_OTHER,
};

/* A command that gives the GPU work. With --per pass or --per frame,
 * consecutive commands of one enum command_kind are merged into one struct, and
 * `count` says how many.
 */
struct command {
   const char *call;

   /* The pipeline that the command uses, or NULL. If several commands were
    * merged into this struct, it is that of the first. The reference is owned
    * by the struct recording that contains the command.
    */
   struct pipeline *pipeline;

   uint32_t count;

   /* The pipeline statistics query around the command, as an index among the
    * command buffer's queries of `query_kind`, or NO_QUERY.
    */
   uint32_t query;
   uint8_t query_kind;

   /* In a multiview render pass, `query` has one result for each of this many
    * views, and the results must be added up.
    */
   uint8_t view_count;

   uint8_t kind;
   uint8_t direction; /* a copy's enum spool_direction */

   /* An enum spool_status that says why a draw could not get a statistics
    * query. It is SPOOL_EXACT if the draw has one or needs none.
    */
   uint32_t status;

   union {
      /* A draw's counts according to its arguments, or NaN if those do not give
       * them.
       */
      struct {
         double vertices;
         double primitives;
      };

      /* The size of a copy or fill, or 0 if it is not known. */
      uint64_t size_B;

      /* The work groups of a dispatch, or 0 if they are not known. */
      uint32_t groups[3];

      /* For the command that begins a render pass: the number that identifies
       * the image it draws to (0 for a window), and the offset of that image's
       * name in recording::texts.
       */
      struct {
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
   /* This entry in a command buffer's list of events is no command. It only
    * marks where the layer has written a timestamp.
    */
   EVENT_NOTHING,
   EVENT_COMMAND,

   /* A render pass that is suspended and resumed has only one EVENT_BEGIN_PASS
    * and one EVENT_END_PASS.
    */
   EVENT_BEGIN_PASS,

   EVENT_END_PASS,
   EVENT_BEGIN_LABEL,
   EVENT_END_LABEL,
   EVENT_EXECUTE,
};

struct event {
   enum event_type type;

   /* The timestamp that follows the event, as an index among the command
    * buffer's timestamp queries, or NO_QUERY.
    */
   uint32_t timestamp;

   union {
      struct command command; /* For EVENT_COMMAND and EVENT_BEGIN_PASS. */

      /* For EVENT_BEGIN_LABEL: the offset of its name in recording::texts. */
      uint32_t label;

      /* For EVENT_EXECUTE: a reference to the secondary command buffer's
       * recording.
       */
      struct recording *secondary;
   };
};

struct recording {
   _Atomic uint32_t references;
   struct device *device;
   struct recording *next_spare;

   ARRAY_OF(struct event) events;
   ARRAY_OF(char) texts;
   ARRAY_OF(struct pipeline *) pipelines;

   /* The recordings of the secondary command buffers that this one executes, in
    * order.
    */
   ARRAY_OF(struct recording *) secondaries;

   ARRAY_OF(struct query_block *) blocks[QUERY_KIND_COUNT];
   bool lost_events; /* Some events are missing because memory ran out. */

   /* If this is true, the host reads and resets the recording's queries.
    * Otherwise commands on the GPU copy and reset them.
    */
   bool is_read_by_host;

   /* The members from here to `is_active` describe this command buffer together
    * with the secondary command buffers that it executes.
    */
   uint32_t command_count;
   uint32_t pass_count;
   bool has_labels;
   bool has_timestamps;
   /* The command buffer has GPU work before its first timestamp. */
   bool starts_untimed;
   /* The command buffer has GPU work after its last timestamp. */
   bool ends_untimed;
   /* The command buffer begins by resuming a suspended render pass. */
   bool resumes;
   /* The command buffer ends with a render pass suspended. */
   bool suspends;
   /* The command buffer has GPU work, or begins or ends a render pass. */
   bool is_active;

   /* The latest submitted run of this command buffer, if the CPU has yet to
    * read its query results, and otherwise NULL. The results must be read
    * before the next run overwrites them. queues_lock() guards this.
    */
   struct execution *unread;

   /* The id of the last segment that included this command buffer. A segment is
    * a series of submitted command buffers whose queries are reset before it
    * and copied out after it. If the command buffer is about to run a second
    * time in the same segment, the layer starts a new one, because the second
    * run would overwrite the first run's results. queues_lock() guards this.
    */
   uint64_t last_segment;
};

/* Returns an empty recording with one reference, or NULL if memory runs out. */
struct recording *recording_new(struct device *device);

/* `recording` may be NULL. */
void recording_unref(struct recording *recording);
void recordings_free_spares(struct device *device);

/* Appends an event, such as a draw or the start of a render pass, to the
 * layer's list of a command buffer's contents, and returns it for the caller to
 * fill in. Its `timestamp` is set to NO_QUERY. Returns NULL if memory runs out.
 */
struct event *recording_add(struct recording *recording, enum event_type type);

/* Copies the text into the recording, and returns its offset, with which
 * recording_text() finds it again.
 */
uint32_t recording_keep_text(struct recording *recording, const char *text);
const char *recording_text(const struct recording *recording, uint32_t place);

struct query {
   /* The query's index among those of the same enum query_kind in its command
    * buffer, or NO_QUERY if no query could be allocated.
    */
   uint32_t number;

   VkQueryPool pool;
   uint32_t index; /* the query's index in `pool` */
};

/* Allocates `count` consecutive queries, and returns the first. The caller must
 * use them all. On failure the result's number is NO_QUERY.
 */
struct query recording_take_queries(struct recording *recording,
                                    enum query_kind kind, uint32_t count);

/* The query results of one run of a command buffer are an array of uint64_t,
 * ordered by enum query_kind. Returns the index at which the results of `kind`
 * start, or for QUERY_KIND_COUNT the length of the array.
 */
uint32_t recording_first_word(const struct recording *recording,
                              enum query_kind kind);

/* Queries of one command buffer that lie side by side in one pool, so that a
 * single Vulkan call can reset or read them.
 */
struct query_range {
   enum query_kind kind;
   VkQueryPool pool;
   uint32_t first;
   uint32_t count;

   /* The index of the range's first result in the command buffer's array of
    * uint64_t results.
    */
   uint32_t first_word;

   uint32_t next_block;
};

/* Iterates over the queries that the layer has put into a command buffer. Each
 * call sets `range` to the next group of queries that are adjacent in one query
 * pool. Start with a zeroed range. Returns false after the last.
 */
bool recording_next_range(const struct recording *recording,
                          struct query_range *range);

/* Iterates over the queries in `range` that receive results. Each call sets
 * `part` to the next group of adjacent ones. Start with a zeroed part. Returns
 * false after the last.
 *
 * In a multiview render pass, a timestamp takes one query for each view, and
 * all but the first are skipped here. Reading them would fail: lavapipe 22.3
 * never marks them as available, and the validation layer 1.3.239 considers
 * them unused.
 */
bool recording_next_part(const struct recording *recording,
                         const struct query_range *range,
                         struct query_range *part);
