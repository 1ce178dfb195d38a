/* SPDX-License-Identifier: MIT */

#include "spool_rows.h"

#include "context_queues.h"
#include "cursor.h"
#include "frames.h"
#include "profiler/api/apis.h"
#include "profiler/model/row_sum.h"
#include "statuses.h"

/* A trace can be replayed several times, each time measuring different counters
 * for the same work. Such a replay is called a round. This struct reads one
 * context's measurements from all rounds side by side. The first round
 * determines which measurements exist, and the other rounds only add their
 * values to them.
 */
struct context_reader {
   unsigned context;
   const struct api *api;
   const char *api_name;
   bool is_queue;

   /* In a context's file, the records with a frame's CPU times, or with the
    * result of an --explain experiment, come before the measurement that they
    * belong to. Their contents are kept in "part" and "experiment" until that
    * measurement is read. "part" is this context's share of the current frame.
    */
   struct frame part;
   struct experiment experiment;
   bool has_experiment;

   /* The number of draws read so far in this frame. It is compared with the
    * number of draws that the frame's own record gives, to detect lost records.
    */
   int64_t draw_count;

   struct place {
      struct cursor *cursor;

      /* The record of the next measurement, or NULL at the end. */
      const struct record *record;
   } rounds[];
};

struct reading {
   const struct profile *profile;
   const struct spool_tables *tables;
   unsigned run;
   const GPtrArray *rounds;
   struct frame_adder *adder;
   double *values;
   const double **values_by_round;
};

static void
note_times(struct frame *part, const struct spool_times *times)
{
   for (unsigned i = 0; i < SPOOL_ACTIVITY_COUNT; i++) {
      part->time_ns[i] = (double)times->ns[i];
      part->call_counts[i] = times->calls[i];
   }
   part->window = (int64_t)times->window - 1;
   part->quiet_sleep_ns = (double)times->quiet_sleep_ns;
   part->fault_running_ns = (double)times->fault_running_ns;
   part->fault_blocked_ns = (double)times->fault_blocked_ns;
   part->upload_B = (double)times->upload_B;
   part->readback_B = (double)times->readback_B;
}

static void
note_device_work(struct frame *part, const struct record *record)
{
   const struct spool_device_work *work = record->device_work;
   if (work->activity >= G_N_ELEMENTS(part->device_work))
      return;
   part->device_work[work->activity] = (struct device_work){
      .count = work->count,
      .time_ns = (double)work->ns,
      .size_B = (double)work->size_B,
      .longest =
         {
            .call = text_keep(record->texts[0]),
            .program = work->program ? (int64_t)work->program : NONE,
            .label = text_keep(record->texts[1]),
            .size_B = work->longest_B ? (double)work->longest_B : NAN,
            .time_ns = (double)work->longest_ns,
            .call_number = NONE,
            .code_key = work->program_key,
            .line = NONE,
            .thread = NONE,
         },
   };
}

/* Stores in "reader" the contents of a record that is not a measurement itself,
 * but describes the context or the next measurement. Casting call_number to
 * int64_t turns SPOOL_NO_CALL_NUMBER, the marker for an unknown call number,
 * into NONE (-1).
 */
static void
note_record(struct context_reader *reader, const struct record *record)
{
   const struct spool_culprit *call = record->culprit;
   const struct spool_experiment *tried = record->experiment;

   if (record->type == SPOOL_CONTEXT) {
      reader->api = apis_of_context(record->context->api);
      reader->api_name = reader->api->context_name(record->context->api);
   } else if (record->type == SPOOL_QUEUE) {
      reader->is_queue = true;
   } else if (record->type == SPOOL_DEVICE_WORK) {
      note_device_work(&reader->part, record);
   } else if (record->type == SPOOL_TIMES) {
      note_times(&reader->part, record->times);
   } else if (record->type == SPOOL_CULPRIT &&
              call->activity < SPOOL_ACTIVITY_COUNT) {
      reader->part.longest_call[call->activity] = (struct culprit){
         .call = text_keep(record->texts[0]),
         .program = call->program ? (int64_t)call->program : NONE,
         .shader = call->shader,
         .label = text_keep(record->texts[1]),
         .size_B = call->size_B ? (double)call->size_B : NAN,
         .time_ns = (double)call->ns,
         .call_number = (int64_t)call->call_number,
         .code_key = call->program_key,
         .thread = NONE,
         .line = NONE,
      };
   } else if (record->type == SPOOL_EXPERIMENT) {
      reader->has_experiment = true;
      reader->experiment = (struct experiment){
         tried->whole_ns, tried->without_pixels_ns, tried->tiny_textures_ns,
         record->texts[0][0] ? text_keep(record->texts[0]) : NULL};
   }
}

static void
advance(struct context_reader *reader, unsigned round)
{
   struct place *place = &reader->rounds[round];
   while ((place->record = cursor_next(place->cursor)) &&
          place->record->type != SPOOL_ROW) {
      if (round == 0)
         note_record(reader, place->record);
   }
}

static struct context_reader *
open_context(const struct reading *reading, unsigned context)
{
   const GPtrArray *rounds = reading->rounds;
   struct context_reader *reader =
      g_malloc0(sizeof(*reader) + rounds->len * sizeof(struct place));
   reader->context = context;
   reader->api = context_api;
   reader->api_name = context_api->name;
   reader->part = frame_blank(&reading->profile->columns);
   for (unsigned i = 0; i < rounds->len; i++) {
      reader->rounds[i].cursor = cursor_open(rounds->pdata[i], context);
      advance(reader, i);
   }
   if (context_is_shown_as_queue(rounds->pdata[0], reader->api))
      reader->rounds[0].record = NULL;
   return reader;
}

static int
compare_rows(const struct spool_row *a, const struct spool_row *b)
{
   if (a->frame != b->frame)
      return a->frame < b->frame ? -1 : 1;
   if (a->level != b->level)
      return a->level > b->level ? -1 : 1;
   return (a->draw > b->draw) - (a->draw < b->draw);
}

static bool
vertices_differ(const struct reading *reading, unsigned index)
{
   const struct round *lead = reading->rounds->pdata[0];
   const struct round *other = reading->rounds->pdata[index];
   const double *lead_values = reading->values_by_round[0];
   const double *other_values = reading->values_by_round[index];
   return lead_values && other_values && lead->vertices_slot != NONE &&
          islessgreater(lead_values[lead->vertices_slot],
                        other_values[other->vertices_slot]);
}

/* A trace can be replayed several times, with different counters. This advances
 * the readers of the later replays to the measurement that matches the first
 * replay's current one. It sets *disagree if a replay lacks that measurement or
 * drew something else. Returns the most severe of the statuses that the replays
 * gave the measurement.
 */
static uint32_t
match_rounds(const struct reading *reading, struct context_reader *reader,
             bool *disagree)
{
   const struct spool_row *lead = reader->rounds[0].record->row;
   uint32_t status = lead->status;
   reading->values_by_round[0] = reader->rounds[0].record->values;

   for (unsigned i = 1; i < reading->rounds->len; i++) {
      const struct place *place = &reader->rounds[i];
      while (place->record && compare_rows(place->record->row, lead) < 0)
         advance(reader, i);

      const bool matches =
         place->record && compare_rows(place->record->row, lead) == 0;
      reading->values_by_round[i] = matches ? place->record->values : NULL;
      if (!matches || place->record->row->draw_count != lead->draw_count ||
          vertices_differ(reading, i))
         *disagree = true;
      if (matches)
         status = spool_status_of_both(status, place->record->row->status);
   }
   return *disagree ? spool_status_of_both(status, SPOOL_UNMATCHED) : status;
}

static const double *
gather_values(const struct reading *reading)
{
   const struct columns *columns = &reading->profile->columns;
   for (unsigned i = 0; i < value_count(columns); i++) {
      const struct metric *metric = value_metric(columns, i);
      const double *of_round = reading->values_by_round[metric->round];
      reading->values[i] =
         of_round && !metric->expression ? of_round[metric->slot] : NAN;
      if (of_round && metric->is_product)
         reading->values[i] *= of_round[metric->factor_slot];
   }
   values_derive(columns, reading->values);
   return reading->values;
}

static struct row
read_row(const struct reading *reading, const struct context_reader *reader,
         const struct record *record)
{
   const struct spool_row *head = record->row;
   struct row row = row_blank(&reading->profile->columns, head->level);
   row.frame = (int64_t)head->frame;
   row.api = reader->api;
   row.api_name = reader->api_name;
   row.context = reader->context;
   row.queue = reader->is_queue ? row.context : NONE;
   row.thread = head->thread_id;
   row.draw_count = head->draw_count;
   row.call_number = (int64_t)head->call_number;
   row.start_ns =
      (double)(int64_t)(head->start_ns - reading->tables->origin_ns);
   if (head->device_start_ns)
      row.device_start_ns =
         (double)(int64_t)(head->device_start_ns - reading->tables->origin_ns);
   row.cpu_ns = (double)head->cpu_ns;
   row.compile_ns = (double)head->compile_ns;
   row.call = text_keep(record->texts[0]);
   row.label = text_keep(record->texts[1]);
   row.group = text_keep(record->texts[2]);
   row.framebuffer_label = text_keep(record->texts[3]);
   if (row.level == SPOOL_FRAME)
      return row;

   row.pass = head->pass;
   row.draw = row.level == SPOOL_DRAW ? (int64_t)head->draw : NONE;
   row.program = head->program;
   row.code_key = head->program_key;
   row.framebuffer = head->framebuffer;
   row.named_vertices = head->named_vertices;

   /* The draw states (textures, blending and so on) are loaded only for the
    * first run of --repeat.
    */
   const uint64_t key = state_key(row.context, head->state);
   if (head->state && !reading->run)
      row.state =
         GPOINTER_TO_INT(g_hash_table_lookup(reading->tables->states, &key)) -
         1;
   return row;
}

static void
visit_row(const struct reading *reading, struct context_reader *reader)
{
   const struct profile *profile = reading->profile;
   const struct record *record = reader->rounds[0].record;
   struct row row = read_row(reading, reader, record);
   row.experiment = reader->has_experiment ? &reader->experiment : NULL;
   reader->has_experiment = false;

   uint32_t status = match_rounds(reading, reader, &row.rounds_disagree);

   /* In a damaged file, a frame's record can survive although some of its
    * draws' records are gone. The frame's values would then be summed from too
    * few draws, so the frame is marked as incomplete.
    */
   const struct round *lead = reading->rounds->pdata[0];
   if (row.level == SPOOL_FRAME && !record->values &&
       row.draw_count != reader->draw_count &&
       lead->session->error == SPOOL_DAMAGED)
      status = SPOOL_INCOMPLETE;
   reader->draw_count =
      row.level == SPOOL_FRAME ? 0 : reader->draw_count + row.draw_count;

   row.status = status_name(profile, reader->api, status);
   if (record->values || row.level != SPOOL_FRAME || status == SPOOL_INCOMPLETE)
      row.values = gather_values(reading);

   const bool is_part = row.level == SPOOL_FRAME;
   if (is_part)
      reader->part.row = row;
   if (!is_part || (profile->options.level == SPOOL_FRAME && row.values))
      frame_adder_take_row(reading->adder, &row);
   if (is_part) {
      reader->part.frame_ns =
         record->row->frame_ns ? (double)record->row->frame_ns : NAN;
      frame_adder_take_part(reading->adder, &reader->part);
      reader->part = frame_blank(&profile->columns);
   }
}

static uint64_t
next_frame(const struct context_reader *reader)
{
   return reader->rounds[0].record->row->frame;
}

static int
compare_next_frames(const void *left, const void *right, void *unused)
{
   const struct context_reader *a = left, *b = right;
   if (next_frame(a) != next_frame(b))
      return next_frame(a) < next_frame(b) ? -1 : 1;
   return (a->context > b->context) - (a->context < b->context);
}

static uint64_t
first_frame_of(const struct round *round, unsigned context)
{
   struct cursor *cursor = cursor_open(round, context);
   const struct record *record = cursor_next_of(cursor, SPOOL_CONTEXT);
   const uint64_t frame = record ? record->context->first_frame : 0;
   cursor_close(cursor);
   return frame;
}

void
spool_read_rows(const struct profile *profile,
                const struct spool_tables *tables, unsigned run,
                const struct visitor *visitor)
{
   const GPtrArray *rounds = profile->runs->pdata[run];
   double *values = g_new(double, value_count(&profile->columns));
   const double **values_by_round = g_new(const double *, rounds->len);
   const struct reading reading = {
      profile,
      tables,
      run,
      rounds,
      frame_adder_new(&profile->columns, run, false, visitor),
      values,
      values_by_round};

   /* Merge the contexts by frame number. To save memory, a context is opened
    * only when the merge reaches the frame in which it was created.
    */
   const struct round *lead = rounds->pdata[0];

   /* The readers of the open contexts, sorted by the next frame of each. */
   g_autoptr(GSequence) readers = g_sequence_new(NULL);

   unsigned unopened = 0;
   uint64_t unopened_frame = 0;

   while (!g_sequence_is_empty(readers) || unopened < lead->context_count) {
      GSequenceIter *earliest = g_sequence_get_begin_iter(readers);
      struct context_reader *reader =
         g_sequence_iter_is_end(earliest) ? NULL : g_sequence_get(earliest);
      if (!reader || (unopened < lead->context_count &&
                      unopened_frame <= next_frame(reader))) {
         reader = open_context(&reading, unopened++);
         unopened_frame =
            unopened < lead->context_count ? first_frame_of(lead, unopened) : 0;
      } else {
         g_sequence_remove(earliest);
         for (const uint64_t frame = next_frame(reader);
              reader->rounds[0].record && next_frame(reader) == frame;
              advance(reader, 0))
            visit_row(&reading, reader);
      }

      if (reader->rounds[0].record) {
         g_sequence_insert_sorted(readers, reader, compare_next_frames, NULL);
      } else {
         for (unsigned i = 0; i < rounds->len; i++)
            cursor_close(reader->rounds[i].cursor);
         g_free(reader);
      }
   }
   frame_adder_finish(reading.adder);
   g_free(values);
   g_free(values_by_round);
}
