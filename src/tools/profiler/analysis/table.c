/* SPDX-License-Identifier: MIT */

#include "table.h"

#include <math.h>
#include <string.h>

#include "totals.h"

/* The columns that tell of a thread's clock, which contexts share. */
enum {
   CPU_TIME,
   FRAME_TIME,
   CLOCK_COUNT
};

/* A column or an input that holds one of those clocks. */
struct clock_value {
   unsigned index;
   unsigned clock;
   double of_frame;
};

struct table {
   const struct profile *profile;
   row_visitor *visit;
   void *data;
   double *values;       /* of the sum that is being shown */
   GArray *clock_values; /* struct clock_value */

   struct row pass;
   struct totals pass_draws;

   /* One context's rows in the frame, until its part of the frame comes. */
   uint32_t rows_context;
   const char *rows_status;
   struct totals rows;

   struct row frame;
   struct frame_info frame_info;
   struct totals frame_parts;
   double *first_part; /* its values */
   bool lacks_part;
};

static GArray *
find_clock_values(const struct profile *profile)
{
   static const char *const symbols[CLOCK_COUNT] = {
      [CPU_TIME] = "cpu_time", [FRAME_TIME] = "frame_time"};
   GArray *found = g_array_new(false, false, sizeof(struct clock_value));
   for (unsigned i = 0; i < profile_value_count(profile); i++) {
      const int clock = name_index(symbols, CLOCK_COUNT,
                                   profile_value_metric(profile, i)->symbol);
      const struct clock_value value = {.index = i, .clock = clock};
      if (clock >= 0)
         g_array_append_val(found, value);
   }
   return found;
}

static struct clock_value *
clock_value(const struct table *table, unsigned nth)
{
   return &g_array_index(table->clock_values, struct clock_value, nth);
}

static void
end_pass(struct table *table, bool is_complete)
{
   struct row *pass = &table->pass;
   if (!table->pass_draws.count)
      return;

   if (is_complete) {
      struct row shown = *pass;
      totals_whole(&table->pass_draws, table->values);
      shown.values = table->values;
      table->visit(&shown, table->data);
   }
   g_free((char *)pass->label);
   g_free((char *)pass->group);
   g_free((char *)pass->framebuffer_label);
   totals_reset(&table->pass_draws);
}

static void
begin_pass(struct row *pass, const struct row *draw)
{
   *pass = row_blank(SPOOL_PASS);
   pass->frame = draw->frame;
   pass->context = draw->context;
   pass->pass = draw->pass;
   pass->draw = draw->draw;
   pass->framebuffer = draw->framebuffer;
   pass->call_number = draw->call_number;
   pass->start_ns = draw->start_ns;
   pass->label = g_strdup(draw->label);
   pass->group = g_strdup(draw->group);
   pass->framebuffer_label = g_strdup(draw->framebuffer_label);
}

static void
add_to_pass(struct table *table, const struct row *draw)
{
   struct row *pass = &table->pass;
   if (pass->pass != draw->pass)
      end_pass(table, true);
   if (!table->pass_draws.count)
      begin_pass(pass, draw);

   if (!pass->program && draw->program) {
      pass->program = draw->program;
      g_free((char *)pass->label);
      pass->label = g_strdup(draw->label);
   }
   pass->status = status_of_both(pass->status, draw->status);
   pass->draw_count++;
   pass->cpu_ns = draw->start_ns + draw->cpu_ns - pass->start_ns;
   totals_add(&table->pass_draws, draw->values);
}

static void
forget_rows(struct table *table)
{
   totals_reset(&table->rows);
   table->rows_status = STATUS_EXACT;
}

/* What a crash has cut short has no sum. */
static void
drop_unfinished_part(struct table *table)
{
   end_pass(table, false);
   table->lacks_part |= table->rows.count > 0;
   forget_rows(table);
}

static const double *
values_of_part(struct table *table, const struct row *part)
{
   if (part->values)
      return part->values;

   /* The thread's clock also runs between the draws. */
   const double clocks[CLOCK_COUNT] = {
      [CPU_TIME] = (double)part->cpu_ns,
      [FRAME_TIME] = part->frame_ns ? (double)part->frame_ns : NAN,
   };
   totals_whole(&table->rows, table->values);
   for (unsigned i = 0; i < table->clock_values->len; i++)
      table->values[clock_value(table, i)->index] =
         clocks[clock_value(table, i)->clock];
   return table->values;
}

/* The frame has the times of the context that ended it. */
static bool
takes_the_lead(const struct table *table, const struct row *part)
{
   if (!table->frame_parts.count)
      return true;
   if (part->frame_ns || table->frame.frame_ns)
      return part->frame_ns > table->frame.frame_ns;
   if (part->frame_info->has_times != table->frame_info.has_times)
      return part->frame_info->has_times;
   return part->cpu_ns > table->frame.cpu_ns;
}

static void
add_part(struct table *table, const struct row *part)
{
   end_pass(table, true);
   const double *values = values_of_part(table, part);
   struct row *frame = &table->frame;
   const unsigned context_count =
      table->frame_info.context_count + part->frame_info->context_count;

   if (takes_the_lead(table, part)) {
      frame->context = part->context;
      frame->start_ns = part->start_ns;
      frame->cpu_ns = part->cpu_ns;
      frame->frame_ns = part->frame_ns;
      frame->call_number = part->call_number;
      frame_info_copy(&table->frame_info, part->frame_info);
      for (unsigned i = 0; i < table->clock_values->len; i++)
         clock_value(table, i)->of_frame = values[clock_value(table, i)->index];
   }
   table->frame_info.context_count = context_count;
   frame->draw_count += part->draw_count;
   frame->compile_ns += part->compile_ns;
   frame->rounds_disagree |= part->rounds_disagree;
   frame->status = status_of_both(
      frame->status, status_of_both(part->status, table->rows_status));

   if (!table->frame_parts.count)
      memcpy(table->first_part, values,
             profile_value_count(table->profile) * sizeof(double));
   totals_add(&table->frame_parts, values);
   forget_rows(table);
}

static void
show_frame(struct table *table)
{
   struct row *frame = &table->frame;
   double *values = table->first_part;
   if (table->frame_parts.count > 1)
      totals_whole(&table->frame_parts, values);

   if (table->lacks_part) {
      frame->status = STATUS_INCOMPLETE;
      for (unsigned i = 0; i < profile_value_count(table->profile); i++)
         values[i] = NAN;
   }
   for (unsigned i = 0; i < table->clock_values->len; i++)
      values[clock_value(table, i)->index] = clock_value(table, i)->of_frame;
   totals_derive(table->profile, values);
   frame->values = values;
   frame->frame_info = &table->frame_info;
   table->visit(frame, table->data);
}

static void
end_frame(struct table *table)
{
   drop_unfinished_part(table);
   if (table->frame_parts.count)
      show_frame(table);

   totals_reset(&table->frame_parts);
   frame_info_clear(&table->frame_info);
   table->frame = row_blank(SPOOL_FRAME);
   table->lacks_part = false;
}

static void
take_row(struct row *row, void *data)
{
   struct table *table = data;
   if (row->frame != table->frame.frame) {
      end_frame(table);
      table->frame.frame = row->frame;
   }

   /* A saved frame comes after the rows of all its contexts, and covers them.
    */
   if (row->context != table->rows_context) {
      if (table->profile->source->has_whole_frames)
         end_pass(table, true);
      else
         drop_unfinished_part(table);
   }
   table->rows_context = row->context;
   if (row->frame_info) {
      add_part(table, row);
      return;
   }

   if (row->level == SPOOL_DRAW)
      add_to_pass(table, row);
   totals_add(&table->rows, row->values);
   table->rows_status = status_of_both(table->rows_status, row->status);
   table->visit(row, table->data);
}

void
table_read(const struct profile *profile, unsigned run, bool frames_only,
           row_visitor *visit, void *data)
{
   g_autofree double *values = g_new(double, profile_value_count(profile));
   g_autofree double *first_part = g_new(double, profile_value_count(profile));
   g_autoptr(GArray) clock_values = find_clock_values(profile);
   struct table table = {
      .profile = profile,
      .visit = visit,
      .data = data,
      .values = values,
      .first_part = first_part,
      .clock_values = clock_values,
      .rows_status = STATUS_EXACT,
      .frame = row_blank(SPOOL_FRAME),
   };
   totals_init(&table.pass_draws, profile);
   totals_init(&table.rows, profile);
   totals_init(&table.frame_parts, profile);

   profile->source->read(profile, run, frames_only, take_row, &table);
   end_frame(&table);

   totals_clear(&table.pass_draws);
   totals_clear(&table.rows);
   totals_clear(&table.frame_parts);
}
