/* SPDX-License-Identifier: MIT */

/* The spools of all rounds and contexts as one list, in the order of frames. */

#include <math.h>

#include "profiler/analysis/culprit.h"
#include "profiler/analysis/totals.h"
#include "spool.h"

/* One context in every round. The first round leads: its rows are the list's.
 */
struct stream {
   unsigned context;

   /* From the records that came before the leading row. */
   struct frame_info frame_info;
   struct experiment experiment;
   char *left_out; /* NULL without an experiment */

   struct place {
      struct cursor *cursor;
      const struct record *record; /* the next row, or NULL */
   } rounds[];
};

struct reader {
   const struct profile *profile;
   const GPtrArray *rounds;
   bool is_first_run; /* only its states are known */
   row_visitor *visit;
   void *data;
   double *values;
   const double **values_by_round;
};

static void
note_times(struct frame_info *info, const struct spool_times *times)
{
   info->has_times = true;
   for (unsigned i = 0; i < SPOOL_ACTIVITY_COUNT; i++) {
      info->time_ns[i] = (double)times->ns[i];
      info->call_counts[i] = times->calls[i];
   }
   info->upload_B = (double)times->upload_B;
   info->readback_B = (double)times->readback_B;
}

static void
note_record(struct stream *stream, const struct record *record)
{
   if (record->type == SPOOL_TIMES) {
      note_times(&stream->frame_info, record->times);
   } else if (record->type == SPOOL_CULPRIT &&
              record->culprit->activity < SPOOL_ACTIVITY_COUNT) {
      json_t **call =
         &stream->frame_info.longest_call[record->culprit->activity];
      json_decref(*call);
      *call =
         culprit_from_call(record->culprit, record->texts[0], record->texts[1]);
   } else if (record->type == SPOOL_EXPERIMENT) {
      g_free(stream->left_out);
      stream->left_out = g_utf8_make_valid(record->texts[0], -1);
      stream->experiment = (struct experiment){
         .whole_ns = record->experiment->whole_ns,
         .without_pixels_ns = record->experiment->without_pixels_ns,
         .tiny_textures_ns = record->experiment->tiny_textures_ns,
         .left_out = stream->left_out,
      };
   }
}

static void
advance_lead(struct stream *stream)
{
   struct place *place = &stream->rounds[0];
   while ((place->record = cursor_next(place->cursor)) &&
          place->record->type != SPOOL_ROW)
      note_record(stream, place->record);
}

static void
advance_other(struct place *place)
{
   place->record = cursor_next_of(place->cursor, SPOOL_ROW);
}

static struct stream *
open_stream(const GPtrArray *rounds, unsigned context)
{
   struct stream *stream =
      g_malloc0(sizeof(*stream) + rounds->len * sizeof(struct place));
   stream->context = context;
   for (unsigned i = 0; i < rounds->len; i++) {
      stream->rounds[i].cursor = cursor_open(rounds->pdata[i], context);
      if (i)
         advance_other(&stream->rounds[i]);
      else
         advance_lead(stream);
   }
   return stream;
}

static void
close_stream(const GPtrArray *rounds, struct stream *stream)
{
   for (unsigned i = 0; i < rounds->len; i++)
      cursor_close(stream->rounds[i].cursor);
   frame_info_clear(&stream->frame_info);
   g_free(stream->left_out);
   g_free(stream);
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
vertices_differ(const struct reader *reader, unsigned index)
{
   const struct round *lead = reader->rounds->pdata[0];
   const struct round *other = reader->rounds->pdata[index];
   const double *lead_values = reader->values_by_round[0];
   const double *other_values = reader->values_by_round[index];
   return lead_values && other_values && lead->vertices_slot != NO_COLUMN &&
          islessgreater(lead_values[lead->vertices_slot],
                        other_values[other->vertices_slot]);
}

/* Brings the other rounds up to the leading row. Returns the row's status. */
static uint32_t
match_rounds(struct reader *reader, struct stream *stream, bool *disagree)
{
   const struct spool_row *lead = stream->rounds[0].record->row;
   uint32_t status = lead->status;
   reader->values_by_round[0] = stream->rounds[0].record->values;

   for (unsigned i = 1; i < reader->rounds->len; i++) {
      struct place *place = &stream->rounds[i];
      while (place->record && compare_rows(place->record->row, lead) < 0)
         advance_other(place);

      const bool matches =
         place->record && compare_rows(place->record->row, lead) == 0;
      reader->values_by_round[i] = matches ? place->record->values : NULL;
      if (!matches || place->record->row->draw_count != lead->draw_count ||
          vertices_differ(reader, i))
         *disagree = true;
      if (matches)
         status = spool_status_of_both(status, place->record->row->status);
   }
   return *disagree ? spool_status_of_both(status, SPOOL_UNMATCHED) : status;
}

static void
gather_values(const struct reader *reader, const GPtrArray *metrics,
              double *values)
{
   for (unsigned i = 0; i < metrics->len; i++) {
      const struct metric *metric = metric_at(metrics, i);
      const double *of_round = reader->values_by_round[metric->round];
      values[i] =
         of_round && !metric->expression ? of_round[metric->slot] : NAN;
      if (of_round && metric->is_product)
         values[i] *= of_round[metric->factor_slot];
   }
}

/* Sets *copy, for the caller to free, if the bytes need mending. */
static const char *
valid_text(const char *bytes, char **copy)
{
   if (!bytes[0] || g_utf8_validate(bytes, -1, NULL))
      return bytes;
   return *copy = g_utf8_make_valid(bytes, -1);
}

static int
state_index(const struct reader *reader, unsigned context, uint32_t id)
{
   const struct spool_reader *source = (void *)reader->profile->source;
   const gint64 key = state_key(context, id);
   void *index;
   return id && reader->is_first_run &&
                g_hash_table_lookup_extended(source->states, &key, NULL, &index)
             ? GPOINTER_TO_INT(index)
             : NO_ID;
}

static struct row
row_from_spool(const struct spool_row *head)
{
   struct row row = row_blank(head->level);
   row.frame = head->frame;
   row.pass = head->pass;
   row.draw = head->draw;
   row.draw_count = head->draw_count;
   row.program = head->program;
   row.framebuffer = head->framebuffer;
   row.named_vertices = head->named_vertices;
   row.program_key = head->program_key;
   row.call_number = head->call_number;
   row.start_ns = head->start_ns;
   row.cpu_ns = head->cpu_ns;
   row.compile_ns = head->compile_ns;
   row.frame_ns = head->frame_ns;
   return row;
}

static void
show_row(struct reader *reader, struct stream *stream)
{
   const struct profile *profile = reader->profile;
   const struct record *record = stream->rounds[0].record;
   g_autofree char *call = NULL;
   g_autofree char *label = NULL;
   g_autofree char *group = NULL;
   g_autofree char *target = NULL;

   struct row row = row_from_spool(record->row);
   row.context = stream->context;
   row.state = state_index(reader, stream->context, record->row->state);
   row.call = valid_text(record->texts[0], &call);
   row.label = valid_text(record->texts[1], &label);
   row.group = valid_text(record->texts[2], &group);
   row.framebuffer_label = valid_text(record->texts[3], &target);
   row.experiment = stream->left_out ? &stream->experiment : NULL;

   const uint32_t status = match_rounds(reader, stream, &row.rounds_disagree);
   row.status = status_name(status);
   if (status != SPOOL_EXACT &&
       !json_object_get(profile->explanations, row.status))
      json_object_set_new(profile->explanations, row.status,
                          json_string(status_explanation(status)));

   if (record->values || row.level != SPOOL_FRAME ||
       status == SPOOL_INCOMPLETE) {
      gather_values(reader, profile->metrics, reader->values);
      gather_values(reader, profile->inputs,
                    reader->values + profile->metrics->len);
      totals_derive(profile, reader->values);
      row.values = reader->values;
   }
   if (row.level == SPOOL_FRAME) {
      if (profile->options.level == SPOOL_FRAME && row.values) {
         struct row measured = row;
         reader->visit(&measured, reader->data);
      }
      stream->frame_info.context_count = 1;
      row.frame_info = &stream->frame_info;
   }
   reader->visit(&row, reader->data);

   g_clear_pointer(&stream->left_out, g_free);
   if (row.level == SPOOL_FRAME)
      frame_info_clear(&stream->frame_info);
}

static uint64_t
next_frame(const struct stream *stream)
{
   return stream->rounds[0].record->row->frame;
}

static void
show_frame(struct reader *reader, struct stream *stream)
{
   const uint64_t frame = next_frame(stream);
   while (stream->rounds[0].record && next_frame(stream) == frame) {
      show_row(reader, stream);
      advance_lead(stream);
   }
}

static struct stream *
earliest(const GPtrArray *streams)
{
   struct stream *best = NULL;
   for (unsigned i = 0; i < streams->len; i++) {
      if (!best || next_frame(streams->pdata[i]) < next_frame(best))
         best = streams->pdata[i];
   }
   return best;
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
spool_read_rows(const struct profile *profile, unsigned run, bool frames_only,
                row_visitor *visit, void *data)
{
   const GPtrArray *rounds = profile->runs->pdata[run];
   double *values = g_new(double, profile_value_count(profile));
   const double **values_by_round = g_new(const double *, rounds->len);
   struct reader reader = {
      .profile = profile,
      .rounds = rounds,
      .is_first_run = run == 0,
      .visit = visit,
      .data = data,
      .values = values,
      .values_by_round = values_by_round,
   };

   /* A context is opened once the list reaches the frame of its making. */
   const struct round *lead = rounds->pdata[0];
   g_autoptr(GPtrArray) streams = g_ptr_array_new();
   unsigned unopened = 0;
   uint64_t unopened_frame = 0;

   while (streams->len || unopened < lead->context_count) {
      struct stream *stream = earliest(streams);
      if (unopened < lead->context_count &&
          (!stream || unopened_frame <= next_frame(stream))) {
         stream = open_stream(rounds, unopened++);
         unopened_frame = first_frame_of(lead, unopened);
         g_ptr_array_add(streams, stream);
      } else if (stream) {
         show_frame(&reader, stream);
      }

      if (stream && !stream->rounds[0].record) {
         g_ptr_array_remove(streams, stream);
         close_stream(rounds, stream);
      }
   }
   g_free(values_by_round);
   g_free(values);
}
