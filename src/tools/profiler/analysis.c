/* SPDX-License-Identifier: MIT */

#include "analysis.h"

#include <math.h>
#include <string.h>

#include "common/cli.h"
#include "common/driver.h"

struct sweep {
   struct analysis *analysis;
   GHashTable *hot_spots[SPOOL_DRAW + 1];
   GHashTable *labels; /* program_key() to its label */
   int gpu_time_column;
   int vertices_column;
   int fragments_column;
   int first_context; /* that of the first row, or -1 */
};

static double
value_in(const struct row *row, int column)
{
   return column == NO_COLUMN ? NAN : row->values[column];
}

static unsigned
hash_key(const void *data)
{
   const struct hot_spot_key *key = data;
   return (key->context * 31 + key->program) * 1000003 + key->pass * 8191 +
          key->draw;
}

static gboolean
keys_equal(const void *a, const void *b)
{
   return memcmp(a, b, sizeof(struct hot_spot_key)) == 0;
}

static void
free_hot_spot(void *data)
{
   struct hot_spot *spot = data;
   g_free(spot->name);
   g_free(spot);
}

static char *
name_of(const struct row *row)
{
   const char *label =
      row->head.level == SPOOL_PASS ? row->framebuffer_label : row->label;
   return g_strconcat(row->group, row->group[0] && label[0] ? ": " : "", label,
                      NULL);
}

static void
add_hot_spot(struct sweep *sweep, const struct row *row)
{
   struct analysis *analysis = sweep->analysis;
   const double cost = row->values[analysis->cost_column];
   if (isnan(cost))
      return;

   const bool is_draw = row->head.level == SPOOL_DRAW;
   const struct hot_spot_key key = {
      .context = row->context,
      .pass = row->head.pass,
      .draw = is_draw ? row->head.draw : 0,
      .program = is_draw ? row->head.program : 0,
      .framebuffer = row->head.framebuffer,
      .call = g_quark_from_string(row->call),
   };
   GHashTable *table = sweep->hot_spots[row->head.level];
   struct hot_spot *spot = g_hash_table_lookup(table, &key);
   if (!spot) {
      spot = g_new0(struct hot_spot, 1);
      spot->key = key;
      g_hash_table_add(table, spot);
      g_ptr_array_add(analysis->hot_spots[row->head.level], spot);
   }

   if (!spot->count++ || cost > spot->worst_cost) {
      spot->worst_cost = cost;
      spot->worst_frame = row->head.frame;
      g_free(spot->name);
      spot->name = name_of(row);
   }
   spot->cost += cost;
   spot->vertices += value_in(row, sweep->vertices_column);
   spot->fragments += value_in(row, sweep->fragments_column);
}

static void
add_slow_frame(struct analysis *analysis, struct slow_frame frame)
{
   for (unsigned i = 0; i < analysis->slowest_count; i++) {
      if (frame.rank > analysis->slowest[i].rank) {
         const struct slow_frame faster = analysis->slowest[i];
         analysis->slowest[i] = frame;
         frame = faster;
      }
   }
   if (analysis->slowest_count < SLOWEST_FRAMES)
      analysis->slowest[analysis->slowest_count++] = frame;
}

static void
add_frame(struct sweep *sweep, const struct row *row)
{
   struct analysis *analysis = sweep->analysis;
   totals_add(&analysis->frames, row->values);

   const double gpu_ns = value_in(row, sweep->gpu_time_column);
   if (!isnan(gpu_ns))
      g_array_append_val(analysis->gpu_times_ns, gpu_ns);
   const double ratio = gpu_ns / (double)row->head.cpu_ns;
   if (isfinite(ratio))
      g_array_append_val(analysis->gpu_to_cpu, ratio);

   if (row->head.frame_ns) {
      struct slow_frame frame = {
         .frame = row->head.frame,
         .time_ns = (double)row->head.frame_ns,
         .cost = row->values[analysis->cost_column],
      };
      frame.rank = analysis->profile->options.is_replay
                      ? fmax(frame.cost, 0)
                      : fmax(frame.time_ns, gpu_ns);
      g_array_append_val(analysis->frame_times_ns, frame.time_ns);
      add_slow_frame(analysis, frame);
   }
}

static gint64
program_key(unsigned context, unsigned program)
{
   return (gint64)((uint64_t)context << 32 | program);
}

static void
add_measured(struct sweep *sweep, const struct row *row)
{
   struct analysis *analysis = sweep->analysis;
   if (!analysis->row_count++)
      sweep->first_context = row->context;
   if (!isnan(row->values[analysis->cost_column]))
      analysis->total_cost += row->values[analysis->cost_column];

   if (row->head.status != SPOOL_EXACT) {
      void *status = GUINT_TO_POINTER(row->head.status);
      uint64_t *count = g_hash_table_lookup(analysis->rows_by_status, status);
      if (!count) {
         count = g_new0(uint64_t, 1);
         g_hash_table_insert(analysis->rows_by_status, status, count);
      }
      ++*count;
   }

   const gint64 key = program_key(row->context, row->head.program);
   if (row->label[0] && !g_hash_table_contains(sweep->labels, &key))
      g_hash_table_insert(sweep->labels, g_memdup2(&key, sizeof(key)),
                          g_strdup(row->label));
}

static void
visit(const struct row *row, void *data)
{
   struct sweep *sweep = data;
   struct analysis *analysis = sweep->analysis;
   analysis->origin_ns = MIN(analysis->origin_ns, row->head.start_ns);
   if (row->rounds_disagree && !analysis->disagreeing_rows++)
      analysis->first_disagreeing_frame = row->head.frame;

   if (row->head.level == analysis->profile->options.level)
      add_measured(sweep, row);
   if (row->head.level == SPOOL_FRAME)
      add_frame(sweep, row);
   else
      add_hot_spot(sweep, row);
}

static unsigned
choose_cost_column(const GPtrArray *metrics)
{
   const int gpu_time = metrics_find(metrics, "gpu_time");
   if (gpu_time != NO_COLUMN)
      return gpu_time;
   for (unsigned column = 0; column < metrics->len; column++) {
      if (metric_at(metrics, column)->is_additive)
         return column;
   }
   return 0;
}

int
compare_doubles(const void *a, const void *b)
{
   const double x = *(const double *)a, y = *(const double *)b;
   return (x > y) - (x < y);
}

static int
costliest_first(const void *a, const void *b)
{
   return compare_doubles(&(*(struct hot_spot *const *)b)->cost,
                          &(*(struct hot_spot *const *)a)->cost);
}

static void
finish(struct sweep *sweep)
{
   struct analysis *analysis = sweep->analysis;
   g_array_sort(analysis->frame_times_ns, compare_doubles);
   g_array_sort(analysis->gpu_times_ns, compare_doubles);
   g_array_sort(analysis->gpu_to_cpu, compare_doubles);
   for (unsigned level = 0; level <= SPOOL_DRAW; level++) {
      g_ptr_array_sort(analysis->hot_spots[level], costliest_first);
      g_hash_table_unref(sweep->hot_spots[level]);
   }

   for (unsigned i = 0; i < analysis->shaders->len; i++) {
      struct shader *shader =
         &g_array_index(analysis->shaders, struct shader, i);
      const gint64 key = program_key(shader->context, shader->program);
      const char *label = g_hash_table_lookup(sweep->labels, &key);
      shader->label = g_strdup(label ? label : "");
   }
   g_hash_table_unref(sweep->labels);

   for (unsigned i = 0; i < analysis->contexts->len; i++) {
      const struct context_info *context =
         &g_array_index(analysis->contexts, struct context_info, i);
      if (i == 0 || (int)context->number == sweep->first_context) {
         analysis->device = context->renderer;
         analysis->driver = context->version;
      }
   }
}

void
analysis_init(struct analysis *analysis, const struct profile *profile)
{
   const struct round *lead = profile->rounds->pdata[0];
   *analysis = (struct analysis){
      .profile = profile,
      .device = "",
      .driver = "",
      .is_simulated = driver_is_simulated(),
      .unread_rows = lead->session->unread_rows,
      .origin_ns = UINT64_MAX,
      .rows_by_status = g_hash_table_new_full(NULL, NULL, NULL, g_free),
      .frame_times_ns = g_array_new(false, false, sizeof(double)),
      .gpu_times_ns = g_array_new(false, false, sizeof(double)),
      .gpu_to_cpu = g_array_new(false, false, sizeof(double)),
      .cost_column = choose_cost_column(profile->metrics),
   };
   totals_init(&analysis->frames, profile->metrics);
   analysis_read_contexts(analysis);

   struct sweep sweep = {
      .analysis = analysis,
      .labels =
         g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free),
      .gpu_time_column = metrics_find(profile->metrics, "gpu_time"),
      .vertices_column = metrics_find(profile->metrics, "vertices"),
      .fragments_column = metrics_find(profile->metrics, "fragments"),
      .first_context = -1,
   };
   for (unsigned level = 0; level <= SPOOL_DRAW; level++) {
      sweep.hot_spots[level] = g_hash_table_new(hash_key, keys_equal);
      analysis->hot_spots[level] =
         g_ptr_array_new_with_free_func(free_hot_spot);
   }
   table_read(profile, visit, &sweep);
   finish(&sweep);
}

void
analysis_clear(struct analysis *analysis)
{
   g_array_unref(analysis->contexts);
   g_array_unref(analysis->shaders);
   g_array_unref(analysis->frame_times_ns);
   g_array_unref(analysis->gpu_times_ns);
   g_array_unref(analysis->gpu_to_cpu);
   g_hash_table_unref(analysis->rows_by_status);
   for (unsigned level = 0; level <= SPOOL_DRAW; level++)
      g_ptr_array_unref(analysis->hot_spots[level]);
   totals_clear(&analysis->frames);
}

double
percentile(const GArray *sorted, unsigned percent)
{
   if (!sorted->len)
      return NAN;
   const uint64_t rank = ((uint64_t)sorted->len * percent + 99) / 100;
   return g_array_index(sorted, double, rank ? rank - 1 : 0);
}

double
analysis_per_frame(const struct analysis *analysis, const char *symbol)
{
   const int column = metrics_find(analysis->profile->metrics, symbol);
   return column == NO_COLUMN ? NAN : totals_mean(&analysis->frames, column);
}
