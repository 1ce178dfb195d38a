/* SPDX-License-Identifier: MIT */

#include "parts.h"

#include <inttypes.h>

void
parts_init(struct parts *parts, GPtrArray *pool)
{
   *parts = (struct parts){list_new(pool, g_free),
                           g_hash_table_new(g_str_hash, g_str_equal)};
}

void
parts_clear(struct parts *parts)
{
   g_hash_table_unref(parts->by_identity);
}

struct part
part_blank(const char *label, int64_t number, int64_t context)
{
   return (struct part){label,       number,     context,
                        .group = "", .area = "", .place = ""};
}

struct part *
parts_add_cost(struct parts *parts, const char *identity, struct part blank,
               double cost)
{
   identity = identity ?: blank.label;
   struct part *part = g_hash_table_lookup(parts->by_identity, identity);
   if (!part) {
      part = list_add(parts->items, blank);
      g_hash_table_insert(parts->by_identity, (char *)identity, part);
   }
   part->cost += cost;
   return part;
}

static void
add_named_cost(struct parts *parts, const char *name, double cost)
{
   parts_add_cost(parts, NULL, part_blank(name, NONE, NONE), cost);
}

static const char *
program_identity(uint64_t code_key, int64_t context, int64_t number)
{
   return code_key ? text_printf("%" PRIx64, code_key)
                   : text_printf("%" PRId64 " %" PRId64, context, number);
}

struct frame_counter {
   const struct profile *profile;
   int64_t frame_of_last_row;
   int64_t count;
};

static void
note_row(struct row *row, void *data)
{
   if (!row_is_queued(row))
      ((struct frame_counter *)data)->frame_of_last_row = row->frame;
}

static void
count_frame(struct frame *frame, void *data)
{
   struct frame_counter *counter = data;
   const struct profile *profile = counter->profile;
   const int64_t number = frame->row.frame;
   counter->count +=
      profile->every_from == NONE
         ? counter->frame_of_last_row == number || !frame->row.draw_count
         : (number - profile->every_from) % profile->every == 0;
}

/* Returns the number of frames in which the individual draws were measured.
 * With --every N, that is only every Nth frame. An older profile does not
 * record which frames those are. For such a profile, a frame is counted if it
 * has measured draws, or has no draws at all. */
static double
count_frames_in_totals(const struct analysis *analysis)
{
   struct frame_counter counter = {analysis->profile, NONE};
   if (analysis->profile->every <= 1)
      return (double)analysis->frames.count;
   if (analysis->profile->every_from == NONE)
      analysis_read(analysis,
                    &(struct visitor){note_row, count_frame, &counter});
   else
      frames_read(analysis->profile, false, analysis->range, count_frame,
                  &counter);
   return (double)counter.count;
}

/* Returns the cost in `total` divided by `frame_count`, after subtracting
 * `left_out`, such as the start-up frame's cost. It is NaN if any measurement
 * in the total lacks a value, because the cost would seem too low. */
static double
cost_of(const struct total *total, double left_out, double frame_count)
{
   return total->missing_count ? NAN
                               : fmax(total->total - left_out, 0) / frame_count;
}

/* The cost that frame 0 has added to the total of each shader program, render
 * pass and so on. A comparison of frame times leaves out frame 0, because it
 * includes the program's start-up. These costs are subtracted from the totals,
 * so that the totals cover the same frames. */
struct start_up {
   /* The first index says whether the cost is a shader program's, a pass's and
    * so on. The second is the id of that program or pass. */
   double *costs[TOTAL_KIND_COUNT];
   bool has_rows;
};

static void
add_start_up_row(struct row *row, void *data)
{
   struct start_up *start_up = data;
   if (row->frame != 0 || row_is_queued(row))
      return;
   start_up->has_rows = true;
   for (unsigned kind = 0; kind < TOTAL_KIND_COUNT; kind++) {
      if (row->ids[kind] != NONE)
         start_up->costs[kind][row->ids[kind]] += fmax(row->cost, 0);
   }
}

static GPtrArray *
copy_sources(const GPtrArray *sources, GPtrArray *pool)
{
   GPtrArray *copy = list_new(pool, g_free);
   FOR_EACH(const struct source, source, sources)
      list_add(copy, *source);
   return copy;
}

/* Records where the shader program's first draw happens, so that the program
 * can be recognised after a change even if it has no label. A framebuffer's
 * number depends on the order of creation, so only its label is recorded, and
 * whether it is the default framebuffer. */
static void
note_first_use(struct part *program, const struct row *draw)
{
   program->group = draw->group;
   program->area = text_printf("%s\n%s\n%d", draw->group,
                               draw->framebuffer_label, draw->framebuffer > 0);
   program->place = text_printf("%s\n%s\n%u", program->area, draw->call,
                                g_bit_storage(draw->named_vertices));
}

static void
add_programs(struct parts *programs, const struct analysis *analysis,
             double frame_count, const double *start_up_costs, GPtrArray *pool)
{
   GPtrArray *const *totals = analysis->totals->items;
   struct part **by_id = g_new0(struct part *, totals[TOTAL_PROGRAM]->len + 1);
   FOR_EACH(const struct total, total, totals[TOTAL_PROGRAM]) {
      const struct row *row = &total->row;
      if (!total->count)
         continue;
      struct part *part = parts_add_cost(
         programs, program_identity(row->code_key, row->context, row->program),
         part_blank(total->label, row->program, row->context),
         cost_of(total, start_up_costs[total->id], frame_count));
      part->code_key = row->code_key;
      if (!part->sources && total->sources && !analysis->profile->hides_sources)
         part->sources = copy_sources(total->sources, pool);
      by_id[total->id] = part;
   }

   FOR_EACH(const struct total, draw, totals[TOTAL_DRAW]) {
      const int64_t id = draw->row.ids[TOTAL_PROGRAM];
      if (draw->count && id != NONE && by_id[id] && !by_id[id]->place[0])
         note_first_use(by_id[id], &draw->row);
   }
   g_free(by_id);
   programs->run_count += totals[TOTAL_DRAW]->len > 0;
}

static void
add_passes(struct parts *passes, const struct analysis *analysis,
           double frame_count, const double *start_up_costs)
{
   const GPtrArray *totals = analysis->totals->ranked[TOTAL_PASS];
   FOR_EACH(const struct total, total, totals) {
      const struct row *row = &total->row;
      parts_add_cost(passes,
                     text_printf("%" PRId64 " %" PRId64 " %s", row->context,
                                 total->label[0] ? 0 : row->framebuffer,
                                 total->label),
                     part_blank(total->label, row->framebuffer, row->context),
                     cost_of(total, start_up_costs[total->id], frame_count));
   }
   passes->run_count += totals->len > 0;
}

void
parts_add_causes(struct parts *causes, const struct analysis *analysis)
{
   const double *sums = analysis->sums;
   if (analysis_has_only_queues(analysis)) {
      for (unsigned i = 0; i < QUEUE_ACTIVITY_COUNT; i++)
         add_named_cost(causes, queue_activity_names[i],
                        analysis->queues.time_ns[i]);
   } else if (sums[SUM_FRAMES]) {
      for (unsigned i = 0; i < CAUSE_COUNT; i++)
         add_named_cost(causes, cause_names[i],
                        sums[SUM_CAUSE + i] / sums[SUM_FRAMES]);
   } else {
      return;
   }
   causes->run_count++;
}

static void
add_programs_and_passes(struct parts parts[PART_KIND_COUNT],
                        const struct analysis *analysis, GPtrArray *pool)
{
   double frame_count = count_frames_in_totals(analysis);
   if (!frame_count)
      return;

   struct start_up start_up = {0};
   for (unsigned kind = 0; kind < TOTAL_KIND_COUNT; kind++)
      start_up.costs[kind] = g_new0(double, analysis->totals->items[kind]->len);
   if (frame_count > 1 &&
       cost_metric(analysis->profile)->origin == ORIGIN_MEASURED)
      analysis_read(analysis,
                    &(struct visitor){add_start_up_row, NULL, &start_up});
   frame_count -= start_up.has_rows;

   add_programs(&parts[PART_PROGRAM], analysis, frame_count,
                start_up.costs[TOTAL_PROGRAM], pool);
   add_passes(&parts[PART_PASS], analysis, frame_count,
              start_up.costs[TOTAL_PASS]);
   for (unsigned kind = 0; kind < TOTAL_KIND_COUNT; kind++)
      g_free(start_up.costs[kind]);
}

void
parts_add(struct parts parts[PART_KIND_COUNT], const struct analysis *analysis,
          GPtrArray *pool)
{
   add_programs_and_passes(parts, analysis, pool);
   FOR_EACH(const struct total, kernel, analysis->queues.kernels)
      add_named_cost(&parts[PART_KERNEL],
                     kernel_name(kernel, analysis->queues.kernels),
                     cost_of(kernel, 0, 1));
   parts[PART_KERNEL].run_count += analysis->queues.commands > 0;
}

static struct part
begin_compiled(const struct shader *shader, const struct parts *programs,
               GPtrArray *pool)
{
   const struct part *drawn = g_hash_table_lookup(
      programs->by_identity,
      program_identity(shader->code_key, shader->context, shader->program));
   struct part part = drawn ? *drawn : part_blank("", NONE, NONE);
   part.label = shader->label;
   part.number = shader->program;
   part.context = shader->context;
   part.code_key = shader->code_key;
   part.shaders = list_new(pool, g_free);
   return part;
}

unsigned
parts_list_compiled(GPtrArray *compiled, const struct parts *programs,
                    const struct analysis *analysis, GPtrArray *pool)
{
   /* text_printf() returns the same address for equal texts, so addresses can
    * serve as keys. */
   g_autoptr(GHashTable) by_link = g_hash_table_new(NULL, NULL);
   g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
   FOR_EACH(const struct shader, shader, analysis->profile->shaders) {
      if (!shader->stage)
         continue;
      const char *link =
         text_printf("%" PRId64 " %" PRId64 " %" PRIx64, shader->context,
                     shader->program, shader->code_key);
      struct part *part = g_hash_table_lookup(by_link, link);
      if (!part) {
         const struct part first = begin_compiled(shader, programs, pool);
         part = list_add(compiled, first);
         g_hash_table_insert(by_link, (char *)link, part);
      }
      list_add(part->shaders, *shader);
      g_hash_table_add(reported, (char *)program_identity(shader->code_key,
                                                          shader->context,
                                                          shader->program));
   }

   unsigned unreported_count = 0;
   FOR_EACH(const struct total, total,
            analysis->totals->ranked[TOTAL_PROGRAM]) {
      const struct row *row = &total->row;
      unreported_count +=
         !total->is_rest &&
         !g_hash_table_contains(
            reported,
            program_identity(row->code_key, row->context, row->program));
   }
   return unreported_count;
}

const char *
kernel_name(const struct total *kernel, const GPtrArray *kernels)
{
   unsigned number = 1;
   FOR_EACH(const struct total, other, kernels)
      number += other->name == kernel->name && other->id < kernel->id;
   return number > 1 ? text_printf("%s#%u", kernel->name, number)
                     : kernel->name;
}

const char *
part_name(const struct part *part, enum part_kind kind)
{
   if (part->number == NONE)
      return part->label;
   const char *number =
      text_printf("%s %" PRId64, kind == PART_PASS ? "framebuffer" : "program",
                  part->number);
   return part->label[0]   ? text_printf("%s %s", number, part->label)
          : part->group[0] ? text_printf("%s in %s", number, part->group)
                           : number;
}
