/* SPDX-License-Identifier: MIT */

#include "table.h"

#include <math.h>

#include "cursor.h"
#include "totals.h"

/* One context in every round. The first round leads: its rows are the table's.
 */
struct stream {
   unsigned context;
   struct place {
      struct cursor *cursor;
      const struct record *record; /* the next row, or NULL */
   } rounds[];
};

struct reader {
   const struct profile *profile;
   row_visitor *visit;
   void *data;
   double *values;
   double *sums;

   struct totals frame;
   uint32_t frame_status;
   struct totals pass;
   struct row pass_row;
};

static void
advance(struct place *place)
{
   place->record = cursor_next_of(place->cursor, SPOOL_ROW);
}

static struct stream *
open_stream(const struct profile *profile, unsigned context)
{
   struct stream *stream =
      g_malloc(sizeof(*stream) + profile->rounds->len * sizeof(struct place));
   stream->context = context;
   for (unsigned i = 0; i < profile->rounds->len; i++) {
      stream->rounds[i].cursor =
         cursor_open(profile->rounds->pdata[i], context);
      advance(&stream->rounds[i]);
   }
   return stream;
}

static void
close_stream(const struct profile *profile, struct stream *stream)
{
   for (unsigned i = 0; i < profile->rounds->len; i++)
      cursor_close(stream->rounds[i].cursor);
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
vertices_differ(const struct profile *profile, const struct stream *stream,
                unsigned index)
{
   const struct round *lead = profile->rounds->pdata[0];
   const struct round *other = profile->rounds->pdata[index];
   const double *lead_values = stream->rounds[0].record->values;
   const double *other_values = stream->rounds[index].record->values;
   return lead_values && lead->vertices_slot != NO_COLUMN &&
          islessgreater(lead_values[lead->vertices_slot],
                        other_values[other->vertices_slot]);
}

/* Brings the other rounds up to the leading row, and takes their values. */
static void
merge_rounds(struct reader *reader, struct stream *stream, struct row *row)
{
   const struct profile *profile = reader->profile;
   const double **values_of = g_newa(const double *, profile->rounds->len);
   values_of[0] = stream->rounds[0].record->values;

   for (unsigned i = 1; i < profile->rounds->len; i++) {
      struct place *place = &stream->rounds[i];
      while (place->record && compare_rows(place->record->row, &row->head) < 0)
         advance(place);

      const bool matches =
         place->record && compare_rows(place->record->row, &row->head) == 0;
      values_of[i] = matches ? place->record->values : NULL;
      if (!matches || place->record->row->draw_count != row->head.draw_count ||
          vertices_differ(profile, stream, i))
         row->rounds_disagree = true;
      if (matches && row->head.status == SPOOL_EXACT)
         row->head.status = place->record->row->status;
   }
   if (row->rounds_disagree && row->head.status == SPOOL_EXACT)
      row->head.status = SPOOL_UNMATCHED;

   for (unsigned column = 0; column < profile->metrics->len; column++) {
      const struct metric *metric = metric_at(profile->metrics, column);
      const double *values = values_of[metric->round];
      reader->values[column] = values ? values[metric->slot] : NAN;
   }
}

static void
end_pass(struct reader *reader, bool is_complete)
{
   struct row *pass = &reader->pass_row;
   if (reader->pass.count && is_complete) {
      totals_all_whole(&reader->pass, reader->sums);
      pass->values = reader->sums;
      reader->visit(pass, reader->data);
   }
   g_free((char *)pass->label);
   g_free((char *)pass->group);
   g_free((char *)pass->framebuffer_label);
   *pass = (struct row){0};
   totals_reset(&reader->pass);
}

static void
add_to_pass(struct reader *reader, const struct row *draw)
{
   struct row *pass = &reader->pass_row;
   if (pass->head.pass != draw->head.pass)
      end_pass(reader, true);

   if (!reader->pass.count) {
      pass->head = draw->head;
      pass->head.level = SPOOL_PASS;
      pass->head.draw_count = 0;
      pass->context = draw->context;
      pass->call = "";
      pass->label = g_strdup(draw->label);
      pass->group = g_strdup(draw->group);
      pass->framebuffer_label = g_strdup(draw->framebuffer_label);
   }
   if (!pass->head.program && draw->head.program) {
      pass->head.program = draw->head.program;
      g_free((char *)pass->label);
      pass->label = g_strdup(draw->label);
   }
   if (pass->head.status == SPOOL_EXACT)
      pass->head.status = draw->head.status;
   pass->head.draw_count++;
   pass->head.cpu_ns =
      draw->head.start_ns + draw->head.cpu_ns - pass->head.start_ns;
   totals_add(&reader->pass, draw->values);
}

static void
sum_up_frame(struct reader *reader, struct row *frame)
{
   const GPtrArray *metrics = reader->profile->metrics;
   end_pass(reader, true);
   totals_all_whole(&reader->frame, reader->values);
   if (frame->head.status == SPOOL_EXACT)
      frame->head.status = reader->frame_status;

   /* The CPU also works between the draws. */
   const int cpu_column = metrics_find(metrics, "cpu_time");
   if (cpu_column != NO_COLUMN)
      reader->values[cpu_column] = (double)frame->head.cpu_ns;
}

/* Returns whether the row ended a frame. */
static bool
show_row(struct reader *reader, struct stream *stream)
{
   const struct record *record = stream->rounds[0].record;
   g_autofree char *call = g_utf8_make_valid(record->texts[0], -1);
   g_autofree char *label = g_utf8_make_valid(record->texts[1], -1);
   g_autofree char *group = g_utf8_make_valid(record->texts[2], -1);
   g_autofree char *target = g_utf8_make_valid(record->texts[3], -1);
   struct row row = {
      .head = *record->row,
      .context = stream->context,
      .call = call,
      .label = label,
      .group = group,
      .framebuffer_label = target,
      .values = reader->values,
   };
   merge_rounds(reader, stream, &row);

   if (row.head.level != SPOOL_FRAME) {
      if (row.head.level == SPOOL_DRAW)
         add_to_pass(reader, &row);
      totals_add(&reader->frame, row.values);
      if (reader->frame_status == SPOOL_EXACT)
         reader->frame_status = row.head.status;
   } else if (reader->profile->options.level != SPOOL_FRAME) {
      sum_up_frame(reader, &row);
   }
   reader->visit(&row, reader->data);
   return row.head.level == SPOOL_FRAME;
}

static void
show_frame(struct reader *reader, struct stream *stream)
{
   for (bool ended = false; !ended && stream->rounds[0].record;) {
      ended = show_row(reader, stream);
      advance(&stream->rounds[0]);
   }

   /* What a crash has cut short has no sum. */
   end_pass(reader, false);
   totals_reset(&reader->frame);
   reader->frame_status = SPOOL_EXACT;
}

static uint64_t
next_frame(const struct stream *stream)
{
   return stream->rounds[0].record->row->frame;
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
table_read(const struct profile *profile, row_visitor *visit, void *data)
{
   g_autofree double *values = g_new(double, profile->metrics->len);
   g_autofree double *sums = g_new(double, profile->metrics->len);
   struct reader reader = {
      .profile = profile,
      .visit = visit,
      .data = data,
      .values = values,
      .sums = sums,
   };
   totals_init(&reader.frame, profile->metrics);
   totals_init(&reader.pass, profile->metrics);

   /* A context is opened once the table reaches the frame of its making. */
   const struct round *lead = profile->rounds->pdata[0];
   g_autoptr(GPtrArray) streams = g_ptr_array_new();
   unsigned unopened = 0;
   uint64_t unopened_frame = 0;

   while (streams->len || unopened < lead->context_count) {
      struct stream *stream = earliest(streams);
      if (unopened < lead->context_count &&
          (!stream || unopened_frame <= next_frame(stream))) {
         stream = open_stream(profile, unopened++);
         unopened_frame = first_frame_of(lead, unopened);
         g_ptr_array_add(streams, stream);
      } else if (stream) {
         show_frame(&reader, stream);
      }

      if (stream && !stream->rounds[0].record) {
         g_ptr_array_remove(streams, stream);
         close_stream(profile, stream);
      }
   }

   totals_clear(&reader.frame);
   totals_clear(&reader.pass);
}
