/* SPDX-License-Identifier: MIT */

#include "parts.h"

#include <inttypes.h>

#include "profiler/analysis/functions.h"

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

static struct part
blank_part(const char *label, int64_t number, int64_t context)
{
   return (struct part){label,       number,     context,
                        .group = "", .area = "", .place = ""};
}

/* `identity` finds the part again in another run of the same side. */
static struct part *
add_cost(struct parts *parts, const char *identity, struct part blank,
         double cost)
{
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
   add_cost(parts, name, blank_part(name, NONE, NONE), cost);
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

/* With --every, the totals cover only some frames. An older file does not say
 * which, so there the frames count that have rows, or have no draws at all.
 */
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

/* A total that lacks some rows' values would seem to have become cheaper. */
static double
cost_of(const struct total *total, double frame_count)
{
   return total->missing_count ? NAN : fmax(total->total, 0) / frame_count;
}

static GPtrArray *
copy_sources(const GPtrArray *sources, GPtrArray *pool)
{
   GPtrArray *copy = list_new(pool, g_free);
   FOR_EACH(const struct source, source, sources)
      list_add(copy, *source);
   return copy;
}

/* A framebuffer's number depends on the order of creation, so it is left out.
 */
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
             double frame_count, GPtrArray *pool)
{
   GPtrArray *const *totals = analysis->totals->items;
   struct part **by_id = g_new0(struct part *, totals[TOTAL_PROGRAM]->len + 1);
   FOR_EACH(const struct total, total, totals[TOTAL_PROGRAM]) {
      const struct row *row = &total->row;
      if (!total->count)
         continue;
      struct part *part = add_cost(
         programs, program_identity(row->code_key, row->context, row->program),
         blank_part(total->label, row->program, row->context),
         cost_of(total, frame_count));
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
           double frame_count)
{
   const GPtrArray *totals = analysis->totals->ranked[TOTAL_PASS];
   FOR_EACH(const struct total, total, totals) {
      const struct row *row = &total->row;
      add_cost(passes,
               text_printf("%" PRId64 " %" PRId64 " %s", row->context,
                           total->label[0] ? 0 : row->framebuffer,
                           total->label),
               blank_part(total->label, row->framebuffer, row->context),
               cost_of(total, frame_count));
   }
   passes->run_count += totals->len > 0;
}

static void
add_causes(struct parts *causes, const struct analysis *analysis)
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

/* A function is known by its name alone, because the two sides' programs may
 * have different file names. Like the times, this leaves out the start-up.
 */
static void
add_functions(struct parts *functions, const struct analysis *analysis)
{
   const struct frame_range range = analysis->range;
   const GPtrArray *totals =
      range.first == 0 && analysis->frames.count > 1
         ? function_totals(analysis->profile,
                           (struct frame_range){1, range.last})
         : analysis->functions;
   FOR_EACH(const struct function_total, total, totals)
      add_named_cost(functions, total->name,
                     analysis->frames.count ? total->mean_ns : total->time_ns);
   functions->run_count += analysis->profile->stacks.tree->len > 0;
}

void
parts_add(struct parts parts[PART_KIND_COUNT], const struct analysis *analysis,
          GPtrArray *pool)
{
   const double frame_count = count_frames_in_totals(analysis);
   if (frame_count) {
      add_programs(&parts[PART_PROGRAM], analysis, frame_count, pool);
      add_passes(&parts[PART_PASS], analysis, frame_count);
   }
   FOR_EACH(const struct total, kernel, analysis->queues.kernels)
      add_named_cost(&parts[PART_KERNEL], kernel->name, cost_of(kernel, 1));
   parts[PART_KERNEL].run_count += analysis->queues.commands > 0;
   add_causes(&parts[PART_CAUSE], analysis);
   add_functions(&parts[PART_FUNCTION], analysis);
}

static struct part
begin_compiled(const struct shader *shader, const struct parts *programs,
               GPtrArray *pool)
{
   const struct part *drawn = g_hash_table_lookup(
      programs->by_identity,
      program_identity(shader->code_key, shader->context, shader->program));
   struct part part = drawn ? *drawn : blank_part("", NONE, NONE);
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
   /* Equal texts are one text, so their addresses serve as keys. */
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
