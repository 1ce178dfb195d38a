/* SPDX-License-Identifier: MIT */

#include "opencl_totals.h"

#include "profiler/json_values.h"

#define KERNEL_PREFIX "kernel:"
#define ALL_KERNELS   "opencl_kernels"
#define ALL_TRANSFERS "opencl_transfers"

/* Short commands are noisy, and their sum is judged anyway. */
#define MINOR_SHARE 0.01

/* In side::totals the two sums come before the kernels. */
enum {
   KERNELS_INDEX,
   TRANSFERS_INDEX,
   FIRST_KERNEL_INDEX
};

struct total {
   struct series series;
   struct metric metric;
   double run_ns; /* of the run that is being added up */

   /* Of the first run's commands, for its stretches. */
   uint64_t count;
   uint64_t seen_count;
};

struct reading {
   struct side *side;
   struct total *kernels;
   struct total *transfers;
   GHashTable *by_kernel;
   const char *untimed_status;
};

void
opencl_total_free(void *series)
{
   struct total *total = series;
   g_array_unref(total->series.runs);
   g_free(total->metric.symbol);
   g_free(total->metric.name);
   g_free(total);
}

static struct total *
add_total(struct side *side, const char *prefix, const char *name)
{
   struct total *total = g_new0(struct total, 1);
   total->metric = (struct metric){
      .symbol = g_strconcat(prefix, name, NULL),
      .name = g_strdup(name),
      .unit = "ns",
      .is_additive = true,
      .origin = ORIGIN_MEASURED,
   };
   total->series.metric = &total->metric;
   total->series.runs = g_array_new(false, false, sizeof(double));
   total->series.is_opencl = true;
   g_ptr_array_add(side->totals, total);
   return total;
}

static void
add_item(struct total *total, const json_t *item, bool is_first_run)
{
   total->run_ns += fmax(member_number(item, "total_ns"), 0);
   if (is_first_run)
      total->count += member_index(item, "count", 0);
}

static void
add_run(struct reading *reading, const json_t *run, bool is_first)
{
   struct side *side = reading->side;
   size_t i;
   const json_t *item;
   json_array_foreach(json_object_get(run, "kernels"), i, item)
   {
      const char *name = member_text(item, "name");
      struct total *total = g_hash_table_lookup(reading->by_kernel, name);
      if (!total) {
         total = add_total(side, KERNEL_PREFIX, name);
         g_hash_table_insert(reading->by_kernel, total->metric.name, total);
      }
      add_item(total, item, is_first);
      add_item(reading->kernels, item, is_first);
   }
   json_array_foreach(json_object_get(run, "transfers"), i, item)
      add_item(reading->transfers, item, is_first);

   for (i = 0; i < side->totals->len; i++) {
      struct total *total = side->totals->pdata[i];
      g_array_append_val(total->series.runs, total->run_ns);
      total->run_ns = 0;
   }

   const json_t *flagged = json_array_get(json_object_get(run, "flagged"), 0);
   if (flagged)
      reading->untimed_status = g_intern_string(member_text(flagged, "status"));
}

/* A stretch is a tenth of the commands, so two runs do the same work in it.
 */
static void
add_to_stretch(struct total *total, const struct command *command)
{
   const uint64_t stretch = total->seen_count++ * STRETCHES / total->count;
   total->series.stretches[stretch] +=
      fmax(command->values[COMMAND_GPU_TIME], 0);
}

static void
add_command(const struct command *command, void *data)
{
   const struct reading *reading = data;
   if (command->kind != OPENCL_KERNEL) {
      add_to_stretch(reading->transfers, command);
      return;
   }
   add_to_stretch(reading->kernels, command);
   add_to_stretch(g_hash_table_lookup(reading->by_kernel, command->label),
                  command);
}

const char *
opencl_totals_add(struct side *side, const struct profile *profile)
{
   const bool is_first_file = profile == &side->profile;
   const struct opencl_view view = {profile->opencl, 0, true, side->range.first,
                                    side->range.last};
   json_auto_t *member = view.opencl ? opencl_analyse(&view) : NULL;
   if (is_first_file && member_index(member, "commands", 0)) {
      add_total(side, "", ALL_KERNELS);
      add_total(side, "", ALL_TRANSFERS);
   }
   if (!side->totals->len)
      return NULL;

   g_autoptr(GHashTable) by_kernel = g_hash_table_new(g_str_hash, g_str_equal);
   for (unsigned i = FIRST_KERNEL_INDEX; i < side->totals->len; i++) {
      struct total *total = side->totals->pdata[i];
      g_hash_table_insert(by_kernel, total->metric.name, total);
   }
   struct reading reading = {
      .side = side,
      .kernels = side->totals->pdata[KERNELS_INDEX],
      .transfers = side->totals->pdata[TRANSFERS_INDEX],
      .by_kernel = by_kernel,
   };

   size_t i;
   const json_t *repeat;
   add_run(&reading, member, is_first_file);
   json_array_foreach(json_object_get(member, "repeats"), i, repeat)
      add_run(&reading, repeat, false);
   if (is_first_file)
      opencl_read(&view, add_command, &reading);
   return reading.untimed_status;
}

void
opencl_totals_end(struct side *side)
{
   if (!side->totals->len)
      return;

   for (unsigned i = 0; i < side->totals->len; i++)
      g_array_sort(((struct series *)side->totals->pdata[i])->runs,
                   compare_doubles);
   const double all_ns = series_median(side->totals->pdata[KERNELS_INDEX]) +
                         series_median(side->totals->pdata[TRANSFERS_INDEX]);
   for (unsigned i = 0; i < side->totals->len; i++) {
      struct series *series = side->totals->pdata[i];
      series->is_minor = series_median(series) < MINOR_SHARE * all_ns;
   }
}

void
opencl_totals_note_new(const struct side *before, const struct side *after,
                       GPtrArray *remarks)
{
   for (unsigned i = 0; i < after->totals->len; i++) {
      const struct series *series = after->totals->pdata[i];
      if (!side_series(before, series->metric->symbol)->metric)
         g_ptr_array_add(remarks,
                         g_strdup_printf("only %s has '%s'", after->name,
                                         series->metric->symbol));
   }
}
