/* SPDX-License-Identifier: MIT */

#include "kernel_totals.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "profiler/json_values.h"
#include "work_groups.h"

/* Advice is given if it is about this share of a kernel's time. */
#define MIN_ADVISED_SHARE 0.25

/* How many shapes of one kernel's work groups are remembered. */
#define KNOWN_SHAPES 16

struct shape {
   int program;
   uint64_t local[3];
};

struct kernel {
   char *name;
   uint64_t count;
   uint64_t timed_count;
   double total_ns;
   double min_ns;
   double queue_ns;
   double host_ns;
   struct command longest; /* without its texts */

   double advised_ns;
   double longest_advised_ns;
   char *advice; /* for that launch */

   unsigned shape_count;
   struct shape shapes[KNOWN_SHAPES];
};

struct kernel_totals {
   GPtrArray *kernels;
   GHashTable *by_name;
};

static void
kernel_free(void *data)
{
   struct kernel *kernel = data;
   g_free(kernel->name);
   g_free(kernel->advice);
   g_free(kernel);
}

struct kernel_totals *
kernel_totals_new(void)
{
   struct kernel_totals *totals = g_new(struct kernel_totals, 1);
   totals->kernels = g_ptr_array_new_with_free_func(kernel_free);
   totals->by_name = g_hash_table_new(g_str_hash, g_str_equal);
   return totals;
}

static struct kernel *
find_or_add(struct kernel_totals *totals, const struct command *launch)
{
   struct kernel *kernel = g_hash_table_lookup(totals->by_name, launch->label);
   if (!kernel) {
      kernel = g_new0(struct kernel, 1);
      kernel->name = g_strdup(launch->label);
      kernel->min_ns = NAN;
      kernel->longest = *launch;
      g_ptr_array_add(totals->kernels, kernel);
      g_hash_table_insert(totals->by_name, kernel->name, kernel);
   }
   return kernel;
}

static bool
remember_shape(struct kernel *kernel, const struct command *launch)
{
   const uint64_t *local = launch->sizes.local;
   for (unsigned i = 0; i < MIN(kernel->shape_count, KNOWN_SHAPES); i++) {
      const struct shape *shape = &kernel->shapes[i];
      if (shape->program == launch->program &&
          memcmp(shape->local, local, sizeof(shape->local)) == 0)
         return false;
   }
   kernel->shapes[kernel->shape_count++ % KNOWN_SHAPES] =
      (struct shape){launch->program, {local[0], local[1], local[2]}};
   return true;
}

bool
kernel_totals_add(struct kernel_totals *totals, const struct command *launch,
                  const json_t *device)
{
   struct kernel *kernel = find_or_add(totals, launch);
   kernel->count++;
   kernel->host_ns += fmax(launch->values[COMMAND_CPU_TIME], 0);
   if (launch->status != OPENCL_EXACT)
      return false;

   const double time_ns = launch->values[COMMAND_GPU_TIME];
   kernel->timed_count++;
   kernel->total_ns += time_ns;
   kernel->min_ns = fmin(kernel->min_ns, time_ns);
   kernel->queue_ns += fmax(launch->values[COMMAND_QUEUE_TIME], 0);
   if (!isless(time_ns, kernel->longest.values[COMMAND_GPU_TIME]))
      kernel->longest = *launch;

   g_autofree char *advice = work_groups_advice(launch, device);
   if (advice)
      kernel->advised_ns += time_ns;
   if (advice && time_ns >= kernel->longest_advised_ns) {
      kernel->longest_advised_ns = time_ns;
      g_free(kernel->advice);
      kernel->advice = g_steal_pointer(&advice);
   }
   return remember_shape(kernel, launch);
}

static int
compare_costs(const void *a, const void *b)
{
   const struct kernel *first = *(struct kernel *const *)a;
   const struct kernel *second = *(struct kernel *const *)b;
   return (first->total_ns < second->total_ns) -
          (first->total_ns > second->total_ns);
}

static json_t *
describe_kernel(const struct kernel *kernel, double all_ns)
{
   const struct command *longest = &kernel->longest;
   const double total_ns = kernel->timed_count ? kernel->total_ns : NAN;
   const bool is_advised = kernel->advised_ns >= MIN_ADVISED_SHARE * total_ns;

   json_t *item = json_pack(
      "{ss so sI so so so so so so so so so}", "name", kernel->name, "program",
      json_from_value(longest->program < 0 ? NAN : (double)longest->program),
      "count", (json_int_t)kernel->count, "total_ns", json_from_value(total_ns),
      "mean_ns", json_from_value(total_ns / (double)kernel->timed_count),
      "min_ns", json_from_value(kernel->min_ns), "max_ns",
      json_from_value(longest->values[COMMAND_GPU_TIME]), "share",
      json_from_value(total_ns / all_ns), "queue_ns",
      json_from_value(kernel->timed_count ? kernel->queue_ns : NAN), "host_ns",
      json_from_value(kernel->host_ns), "global_size",
      work_sizes_to_json(&longest->sizes, false), "local_size",
      work_sizes_to_json(&longest->sizes, true));
   for (unsigned i = COMMAND_LOCAL_MEMORY; i <= COMMAND_PREFERRED_MULTIPLE; i++)
      json_object_set_new(item, command_metrics[i].name,
                          json_from_value(longest->values[i]));
   json_object_set_new(item, "advice",
                       json_pack("s?", is_advised ? kernel->advice : NULL));
   return item;
}

json_t *
kernel_totals_finish(struct kernel_totals *totals, double all_ns)
{
   json_t *list = json_array();
   g_ptr_array_sort(totals->kernels, compare_costs);
   for (unsigned i = 0; i < totals->kernels->len; i++)
      json_array_append_new(list,
                            describe_kernel(totals->kernels->pdata[i], all_ns));

   g_hash_table_unref(totals->by_name);
   g_ptr_array_unref(totals->kernels);
   g_free(totals);
   return list;
}
