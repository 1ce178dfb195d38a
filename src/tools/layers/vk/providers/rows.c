/* SPDX-License-Identifier: MIT */

#include "rows.h"

#include <math.h>

#include "capture/clock.h"
#include "records.h"
#include "values.h"

/* A render pass is reported under the name of the image that it draws to.
 * Commands outside any render pass are reported under this name.
 */
#define OUTSIDE_PASSES "(outside render passes)"

/* The device's clock is compared with the host's this often, since the two
 * drift apart.
 */
#define CALIBRATION_PERIOD_NS (500 * NS_PER_MS)

/* What the profile shows as one pass: a render pass, or consecutive commands
 * outside any.
 */
struct pass {
   uint32_t number; /* the pass's position within its frame */
   uint32_t target;
   struct text *name;
   const struct command *beginning; /* NULL outside a render pass */
};

/* One command, such as a draw, that is waiting to be given its GPU time. After
 * a submit has finished, the layer goes through its commands and timestamps in
 * order. It collects a struct piece for each command until it reaches the next
 * timestamp, which gives the time that these commands took together.
 */
struct piece {
   const struct command *command;
   const uint64_t *statistics; /* the result of its query, or NULL */
   struct pass pass;
   struct text *group;
   bool is_secondary;
};

/* The time between two timestamps. */
struct interval {
   double ns; /* NaN if the time is not known, and `status` then says why. */
   uint32_t status;
};

struct walk {
   struct queue *queue;
   const struct submission *submission;
   enum spool_level level;
   uint32_t failure;
   uint64_t now_ns;
   const struct execution *next_execution;

   bool has_timestamp;
   uint64_t ticks; /* the last timestamp */

   /* True if a render pass was active at some point since the last timestamp.
    * The time until the next timestamp then counts as GPU work even if no
    * command lies in between, because the GPU loads or stores the attachments.
    */
   bool touches_pass;

   /* GPU time that a render pass took before its first command, as for loading
    * or clearing its attachments. It is kept here until it can be added to the
    * measurement of that command.
    */
   double carried_ns;

   struct pass pass;
   bool has_pass;
   bool pass_is_empty;
   struct text *group;
   bool has_group; /* `group` holds the current path of open debug labels. */

   struct sample *row; /* The measurement that is being filled in, or NULL. */
   uint32_t row_count;

   /* Details of the command that `row` measures, such as its size. Only the
    * profile of a program without frames needs them, so they are written only
    * until the first frame ends, and only with --per draw.
    */
   struct spool_command command;
};

static void
calibrate(struct device *device, uint64_t now_ns)
{
   static const VkCalibratedTimestampInfoEXT clocks[] = {
      {VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, NULL,
       VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT},
      {VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, NULL,
       VK_TIME_DOMAIN_DEVICE_EXT},
   };
   uint64_t readings[2], deviation_ns;
   if (device->read_clocks && !device->is_lost &&
       now_ns > device->calibration.host_ns + CALIBRATION_PERIOD_NS &&
       device->read_clocks(device->handle, 2, clocks, readings,
                           &deviation_ns) == VK_SUCCESS)
      device->calibration = (struct calibration){readings[0], readings[1]};
}

/* Returns the time between two GPU timestamps. A timestamp with fewer than 64
 * bits may have wrapped in between.
 */
static double
ns_between(const struct queue *queue, uint64_t from, uint64_t to)
{
   return (double)((to - from) & queue->family->timestamp_mask) *
          queue->device->properties.limits.timestampPeriod;
}

/* Converts the latest GPU timestamp (walk->ticks) to the CPU's clock, to give
 * the start time of the work that follows that timestamp. If the relation
 * between the two clocks is not known, it returns the earliest time at which
 * the work could have started: the time of the submit or the end of the queue's
 * previous work, whichever is later.
 */
static uint64_t
device_start_ns(const struct walk *walk)
{
   const struct queue *queue = walk->queue;
   const struct calibration *known = &queue->device->calibration;
   const uint64_t submitted_ns = walk->submission->start_ns;
   uint64_t start_ns = queue->last_end_ns;
   if (known->host_ns) {
      const double after_ns = ns_between(queue, known->ticks, walk->ticks);
      const double before_ns = ns_between(queue, walk->ticks, known->ticks);
      start_ns = after_ns < before_ns ? known->host_ns + (uint64_t)after_ns
                                      : known->host_ns - (uint64_t)before_ns;
      start_ns -= (uint64_t)walk->carried_ns;
   }
   return start_ns < submitted_ns || start_ns > walk->now_ns ? submitted_ns
                                                             : start_ns;
}

static void
write_row(struct row_queue *rows, struct sample *row)
{
   if (rows->open == row)
      row_queue_end(rows);
   row_queue_push(rows, row);
   row_queue_collect(rows, 0);
}

static void
close_row(struct walk *walk)
{
   struct row_queue *rows = &walk->queue->rows;
   if (!walk->row || walk->level == SPOOL_FRAME)
      return;
   if (walk->level == SPOOL_DRAW && !rows->session->frames_ended)
      writer_append(&rows->writer, RECORD(SPOOL_COMMAND, &walk->command));
   write_row(rows, walk->row);
   walk->row = NULL;
}

static void
describe_command(struct spool_command *record, const struct command *command)
{
   static const enum spool_command_kind kinds[] = {
      [COMMAND_DRAW] = SPOOL_DRAWS,        [COMMAND_MESH] = SPOOL_DRAWS,
      [COMMAND_DISPATCH] = SPOOL_COMPUTES, [COMMAND_RAYS] = SPOOL_COMPUTES,
      [COMMAND_COPY] = SPOOL_COPIES,       [COMMAND_FILL] = SPOOL_FILLS,
      [COMMAND_OTHER] = SPOOL_COMPUTES,
   };
   *record = (struct spool_command){.kind = kinds[command->kind],
                                    .direction = command->direction};
   if (command->kind == COMMAND_COPY || command->kind == COMMAND_FILL)
      record->size_B = command->size_B;
   if (command->kind == COMMAND_DISPATCH && command->pipeline) {
      memcpy(record->groups, command->groups, sizeof(record->groups));
      memcpy(record->local_size, command->pipeline->local_size,
             sizeof(record->local_size));
   }
}

static void
begin_frame_row(struct walk *walk, bool is_timed)
{
   struct row_queue *rows = &walk->queue->rows;
   walk->row = walk->submission->frame_row;
   if (walk->row && rows->open != walk->row) {
      row_queue_begin(rows, walk->row);
      walk->row->row.device_start_ns = is_timed ? device_start_ns(walk) : 0;
   }
}

static void
begin_row(struct walk *walk, const struct piece *piece, bool is_timed)
{
   struct queue *queue = walk->queue;
   const struct submission *submission = walk->submission;
   close_row(walk);
   struct sample *row = walk->row =
      row_queue_new(&queue->rows, walk->level, submission->frame.number);
   queue->written.lost_rows |= !row;
   if (!row)
      return;

   /* The CPU time of the submit call is counted only in the submission's first
    * measurement.
    */
   row->row.start_ns = submission->start_ns;
   row->row.cpu_ns = walk->row_count++ ? 0 : submission->call_ns;
   row->row.device_start_ns = is_timed ? device_start_ns(walk) : 0;
   row->row.thread_id = submission->thread_id;
   row->row.pass = piece->pass.number;
   row->row.draw = walk->level == SPOOL_DRAW ? queue->written.row_count++
                                             : queue->written.draw_count;
   row->row.framebuffer = piece->pass.target;
   row->framebuffer_label = text_ref(piece->pass.name);
   row->group = text_ref(piece->group);
   if (walk->level == SPOOL_DRAW) {
      row->call = piece->command->call;
      describe_command(&walk->command, piece->command);
      if (piece->command == piece->pass.beginning)
         walk->command.size_B = 0;
   }
   row_queue_begin(&queue->rows, row);
}

static void
add_work(struct walk *walk, const struct work *work)
{
   row_queue_after_work(&walk->queue->rows, work);
   walk->command.gpu_ns += work->gpu_ns;
}

/* Sets a draw's vertices, primitives and fragments in `work`. Returns
 * SPOOL_EXACT, or the enum spool_status that says why counts are missing.
 */
static uint32_t
read_counts(const struct walk *walk, const struct piece *piece,
            struct work *work)
{
   const struct command *draw = piece->command;
   const bool has_geometry = draw->query_kind == QUERY_GEOMETRY;
   if (!command_draws(draw))
      return SPOOL_EXACT;

   double sums[3] = {0};
   const uint32_t words = query_words(draw->query_kind);
   for (unsigned i = 0; piece->statistics && i < draw->view_count * words; i++)
      sums[i % words] += (double)piece->statistics[i];
   if (!piece->statistics)
      sums[0] = sums[1] = sums[2] = NAN;

   work->vertices = has_geometry ? sums[0] : draw->vertices;
   work->primitives = has_geometry ? sums[1] : draw->primitives;
   work->fragments = sums[words - 1];
   if (draw->query != NO_QUERY && !piece->statistics)
      return walk->failure;
   if (!draw->status && isnan(work->primitives) &&
       walk->queue->device->wants_counts)
      return SPOOL_UNCOUNTABLE;
   return draw->status;
}

static void
add_piece(struct walk *walk, const struct piece *piece, struct interval time)
{
   const struct command *command = piece->command;
   if (walk->level == SPOOL_FRAME)
      begin_frame_row(walk, !isnan(time.ns));
   else if (walk->level == SPOOL_DRAW || !walk->row ||
            walk->row->row.pass != piece->pass.number)
      begin_row(walk, piece, !isnan(time.ns));
   walk->queue->written.draw_count += command->count;

   struct sample *row = walk->row;
   if (!row)
      return;
   struct work work = {.gpu_ns = time.ns};
   sample_flag(row, time.status);
   sample_flag(row, read_counts(walk, piece, &work));
   add_work(walk, &work);
   row->row.draw_count += command->count;
   if (walk->level == SPOOL_DRAW && work.vertices > 0)
      row->row.named_vertices =
         work.vertices < UINT32_MAX ? (uint32_t)work.vertices : UINT32_MAX;

   /* The measurement of a whole render pass names the first pipeline used in
    * it.
    */
   if (walk->level != SPOOL_FRAME && command->pipeline && !row->row.program) {
      row->row.program = command->pipeline->number;
      row->row.program_key = command->pipeline->key;
      row->label = text_ref(command->pipeline->label);
   }
}

/* Adds one measurement for a series of commands that had no timestamps between
 * them, so that only their total GPU time `ns` is known. The commands are those
 * in walk->queue->pieces. The measurement names a pipeline, render pass or
 * debug label only if all the commands share it.
 */
static void
add_enclosing_row(struct walk *walk, double ns)
{
   const struct piece *first = walk->queue->pieces.items;
   const struct piece *last = array_last(&walk->queue->pieces);
   struct piece whole = *last;
   struct command command = {.pipeline = first->command->pipeline,
                             .kind = first->command->kind,
                             .direction = first->command->direction,
                             .query = NO_QUERY};
   ARRAY_FOR_EACH(piece, &walk->queue->pieces) {
      whole.is_secondary &= piece->is_secondary;
      if (piece->command->pipeline != command.pipeline)
         command.pipeline = NULL;
      if (piece->command->kind != command.kind ||
          piece->command->direction != command.direction)
         command.kind = COMMAND_OTHER;
      if (piece->group != whole.group)
         whole.group = NULL;
   }

   const bool is_one_pass = first->pass.number == last->pass.number;
   command.call = is_one_pass && last->pass.beginning
                     ? last->pass.beginning->call
                  : whole.is_secondary ? "vkCmdExecuteCommands"
                                       : walk->submission->call;
   if (!is_one_pass)
      whole.pass = (struct pass){.number = last->pass.number};
   whole.command = &command;
   whole.statistics = (const uint64_t[]){0};

   close_row(walk);
   add_piece(walk, &whole, (struct interval){ns, SPOOL_ENCLOSING});
}

/* Counts the command's GPU time `ns` towards the frame's uploads, readbacks or
 * compiles, if it is one of those. `ns` is NaN if the command was not timed
 * alone.
 */
static void
note_device_work(struct walk *walk, const struct command *command, double ns)
{
   const uint64_t known_ns = isnan(ns) ? 0 : (uint64_t)ns;
   if (command->kind == COMMAND_COPY && command->direction != SPOOL_ON_DEVICE)
      records_add_device_work(walk->queue,
                              command->direction == SPOOL_TO_DEVICE
                                 ? SPOOL_IN_UPLOAD
                                 : SPOOL_IN_READBACK,
                              command, known_ns);

   /* A software renderer has compiled the pipeline during this command. Nothing
    * shows how long that took, so the command's whole time counts as compile.
    */
   if (command->pipeline && command->pipeline->awaits_compile && known_ns &&
       walk->row) {
      records_add_device_work(walk->queue, SPOOL_IN_COMPILE, command, known_ns);
      walk->row->row.compile_ns += known_ns;
      sample_flag(walk->row, SPOOL_COMPILED);
   }
}

static void
share_among_pieces(struct walk *walk, struct interval time)
{
   struct queue *queue = walk->queue;
   const struct piece *first = queue->pieces.items;
   const bool is_one_row =
      queue->pieces.count == 1 || walk->level == SPOOL_FRAME ||
      (walk->level == SPOOL_PASS &&
       first->pass.number == array_last(&queue->pieces)->pass.number);
   const bool is_shared = !is_one_row && !isnan(time.ns);

   ARRAY_FOR_EACH(piece, &queue->pieces) {
      add_piece(walk, piece,
                is_shared ? (struct interval){NAN, SPOOL_ENCLOSED}
                : piece == first || isnan(time.ns) ? time
                                                   : (struct interval){0});
      note_device_work(walk, piece->command,
                       queue->pieces.count == 1 ? time.ns : NAN);
   }
   if (is_shared)
      add_enclosing_row(walk, time.ns);
}

/* Accounts for the GPU time `ns` between two timestamps that have no command
 * between them. In a render pass, the GPU spent that time loading or storing
 * the attachments, so it is added to the time of the pass's first or last
 * command. Outside a render pass it is dropped.
 */
static void
add_time_around_commands(struct walk *walk, double ns)
{
   if (!walk->touches_pass || isnan(ns))
      return;
   if (walk->row &&
       (walk->level == SPOOL_FRAME || walk->row->row.pass == walk->pass.number))
      add_work(walk, &(struct work){.gpu_ns = ns});
   else
      walk->carried_ns += ns;
}

static void
end_interval(struct walk *walk, struct interval time)
{
   struct queue *queue = walk->queue;
   if (!queue->pieces.count) {
      add_time_around_commands(walk, time.ns);
   } else if (walk->submission->frame.is_measured) {
      time.ns += walk->carried_ns;
      if (!isnan(time.ns) && !queue->device->calibration.host_ns)
         queue->last_end_ns = device_start_ns(walk);
      share_among_pieces(walk, time);
      queue->last_end_ns += isnan(time.ns) ? 0 : (uint64_t)time.ns;
      walk->carried_ns = 0;
   }

   ARRAY_FOR_EACH(piece, &queue->pieces) {
      if (piece->command->pipeline && piece->command->pipeline->awaits_compile)
         piece->command->pipeline->awaits_compile = false;
      text_replace(&piece->group, NULL);
      text_replace(&piece->pass.name, NULL);
   }
   queue->pieces.count = 0;
   walk->touches_pass = walk->has_pass && walk->pass.beginning;
}

/* Attributes the GPU time since the previous timestamp to the commands that ran
 * in between, and adds them to the measurements. `ticks` points to the new
 * timestamp, or is NULL if that is missing.
 */
static void
reach_timestamp(struct walk *walk, const uint64_t *ticks)
{
   struct interval time = {NAN, walk->failure};
   if (ticks && walk->has_timestamp) {
      /* Reject a GPU time that is longer than the time since the submit, which
       * is impossible. The factor 1.5 allows for a driver whose
       * timestampPeriod, the length of a tick, is inaccurate.
       */
      const double ns = ns_between(walk->queue, walk->ticks, *ticks);
      const bool is_possible =
         ns <= 1.5 * (double)(walk->now_ns - walk->submission->start_ns);
      time = is_possible
                ? (struct interval){(double)(uint64_t)(ns + 0.5), SPOOL_EXACT}
                : (struct interval){NAN, SPOOL_DISJOINT};
   }
   end_interval(walk, time);
   walk->has_timestamp = ticks;
   walk->ticks = ticks ? *ticks : 0;
}

static void
begin_pass(struct walk *walk, const struct command *beginning, const char *name)
{
   text_replace(&walk->pass.name, text_new(name));
   walk->pass.number = walk->queue->written.pass_count;
   walk->pass.target = beginning ? beginning->target : 0;
   walk->pass.beginning = beginning;
   walk->queue->written.pass_count += walk->submission->frame.is_measured;
   walk->has_pass = walk->pass_is_empty = true;
   walk->touches_pass |= beginning != NULL;
}

/* Returns a reference to the path of the open debug labels. Vulkan keeps the
 * queue's labels and those of its command buffers in separate stacks, so this
 * joins them, with the queue's first.
 */
static struct text *
current_group(struct walk *walk)
{
   if (!walk->has_group) {
      struct labels both = {.depth = 0};
      labels_begin(&both, text_chars(walk->submission->labels));
      if (walk->queue->command_labels.path[0])
         labels_begin(&both, walk->queue->command_labels.path);
      text_replace(&walk->group, text_new(both.path));
      walk->has_group = true;
   }
   return text_ref(walk->group);
}

static void
add_command(struct walk *walk, const struct command *command,
            const uint64_t *statistics, bool is_secondary)
{
   if (!walk->has_pass)
      begin_pass(walk, NULL, OUTSIDE_PASSES);
   walk->pass_is_empty = false;

   struct piece *piece = array_push(&walk->queue->pieces);
   walk->queue->written.lost_rows |= !piece;
   if (piece) {
      *piece = (struct piece){command, statistics, walk->pass,
                              current_group(walk), is_secondary};
      text_ref(piece->pass.name);
   }
}

static void walk_execution(struct walk *walk, bool is_secondary);

/* Applies one entry of a finished command buffer's list, such as a command, a
 * debug label or the start of a render pass, to the measurements that are being
 * built. results[kind] points to that run's query results for each enum
 * query_kind. All those pointers are NULL if the results are missing.
 */
static void
walk_event(struct walk *walk, const struct recording *recording,
           const struct event *event, const uint64_t *const *results,
           bool is_secondary)
{
   const struct command *command = &event->command;
   switch (event->type) {
   case EVENT_COMMAND:
      add_command(walk, command,
                  command->query != NO_QUERY && results[0]
                     ? results[command->query_kind] +
                          command->query * query_words(command->query_kind)
                     : NULL,
                  is_secondary);
      break;
   case EVENT_BEGIN_PASS:
      begin_pass(walk, command,
                 recording_text(recording, command->target_name));
      break;
   case EVENT_END_PASS:
      /* A render pass without commands still clears or resolves, so it is
       * measured too.
       */
      if (walk->has_pass && walk->pass_is_empty)
         add_command(walk, walk->pass.beginning, NULL, is_secondary);
      walk->has_pass = false;
      break;
   case EVENT_BEGIN_LABEL:
      labels_begin(&walk->queue->command_labels,
                   recording_text(recording, event->label));
      walk->has_group = false;
      break;
   case EVENT_END_LABEL:
      labels_end(&walk->queue->command_labels);
      walk->has_group = false;
      break;
   case EVENT_EXECUTE:
      walk_execution(walk, true);
      break;
   case EVENT_NOTHING:
      break;
   }
   if (event->timestamp != NO_QUERY)
      reach_timestamp(walk, results[0] ? results[0] + event->timestamp : NULL);
}

static bool
has_execution(const struct walk *walk)
{
   return walk->next_execution &&
          walk->next_execution < walk->submission->executions.items +
                                    walk->submission->executions.count;
}

static void
walk_execution(struct walk *walk, bool is_secondary)
{
   const struct execution *execution =
      has_execution(walk) ? walk->next_execution++ : NULL;
   const struct recording *recording = execution ? execution->recording : NULL;
   if (!recording) {
      reach_timestamp(walk, NULL);
      return;
   }

   struct queue *queue = walk->queue;
   if (walk->submission->frame.is_measured && walk->level != SPOOL_FRAME) {
      ARRAY_FOR_EACH(pipeline, &recording->pipelines)
         records_describe_pipeline(queue, *pipeline);
   }
   queue->written.lost_rows |= recording->lost_events;

   const uint64_t *results[QUERY_KIND_COUNT] = {0};
   for (unsigned kind = 0; execution->results && kind < QUERY_KIND_COUNT;
        kind++)
      results[kind] =
         execution->results + recording_first_word(recording, kind);
   ARRAY_FOR_EACH(event, &recording->events)
      walk_event(walk, recording, event, results, is_secondary);
}

void
rows_write_submission(struct submission *submission, uint32_t failure)
{
   struct queue *queue = submission->queue;
   struct walk walk = {
      .queue = queue,
      .submission = submission,
      .level = submission->frame.level,
      .failure = failure,
      .now_ns = now_ns(),
      .next_execution = submission->executions.items,
   };
   if (submission->frame.is_measured) {
      calibrate(queue->device, walk.now_ns);
      records_write_builds(queue->device, queue);
   }
   while (has_execution(&walk))
      walk_execution(&walk, false);
   reach_timestamp(&walk, NULL);

   /* If the program waited for this submit to finish, store that wait with the
    * submit's last measurement, which close_row() is about to write.
    */
   walk.command.wait_start_ns = submission->wait.start_ns;
   walk.command.wait_ns = submission->wait.ns;
   walk.command.wait_thread_id = submission->wait.thread_id;
   walk.command.released_ns = submission->wait.released_ns;
   close_row(&walk);
   text_replace(&walk.pass.name, NULL);
   text_replace(&walk.group, NULL);
}

void
rows_write_frame_end(struct submission *end)
{
   struct queue *queue = end->queue;
   struct sample *row = end->frame_row;
   records_end_frame(queue, row);
   if (row) {
      /* With --per frame, the frame's measurement `row` is begun at the frame's
       * first GPU work. If there was no work, begin it here, so that it reports
       * zeros instead of missing values.
       */
      if (end->frame.level == SPOOL_FRAME && queue->rows.open != row)
         row_queue_begin(&queue->rows, row);
      if (queue->written.lost_rows)
         sample_flag(row, SPOOL_INCOMPLETE);
      row->row.draw_count = queue->written.draw_count;
      write_row(&queue->rows, row);
   }
   queue->written = (struct frame){0};
}

void
rows_clear(struct queue *queue)
{
   if (queue->has_rows)
      row_queue_clear(&queue->rows);
   free(queue->pieces.items);
}
