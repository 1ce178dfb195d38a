/* SPDX-License-Identifier: MIT */

/*
 * Presents the counters and metric sets of src/intel/perf as the structures of
 * crocus-perf.h.
 */

#include "library.h"

#include <stdlib.h>
#include <string.h>

#include "metrics/oa_plan.h"

#define PORTABLE_GROUP "Portable Metrics"

static bool
reads_a_register(const struct oa_device *core, uint16_t counter)
{
   for (int set = OA_NO_SET; set < core->metrics.platform->set_count; set++) {
      if (oa_selection_registers(&core->metrics, set,
                                 (struct oa_selection){&counter, 1}))
         return true;
   }
   return false;
}

static struct crocus_perf_counter
describe_counter(const struct oa_device *core, uint16_t index)
{
   const struct oa_counter *entry = &core->metrics.platform->counters[index];
   union oa_value maximum = {0};
   const bool has_maximum = oa_counter_maximum(&core->metrics, index, &maximum);

   return (struct crocus_perf_counter){
      .symbol = oa_string(entry->symbol),
      .name = oa_string(entry->name),
      .description = oa_string(entry->description),
      .unit = oa_string(entry->unit_name),
      .type = entry->data_type == OA_TYPE_FLOAT ? CROCUS_PERF_DOUBLE
                                                : CROCUS_PERF_UINT64,
      .additive = entry->additive,
      .needs_set = !oa_counter_equation(&core->metrics, OA_NO_SET, index),
      .needs_batch = reads_a_register(core, index),
      /* If a counter's maximum is computed from the GPU's frequency and the
       * frequency is unknown, the maximum comes out as 0. Report that as having
       * no maximum.
       */
      .has_maximum = has_maximum && maximum.u64 != 0,
      .maximum.u64 = maximum.u64,
   };
}

static enum crocus_perf_kind
kind_of(const struct oa_group *group)
{
   switch (group->kind) {
   case OA_GROUP_SET:
      return CROCUS_PERF_KIND_HARDWARE;
   case OA_GROUP_STATUS:
      return CROCUS_PERF_KIND_STATUS;
   case OA_GROUP_RAW:
      return CROCUS_PERF_KIND_RAW;
   case OA_GROUP_DERIVED:
      return strcmp(oa_string(group->name), PORTABLE_GROUP) == 0
                ? CROCUS_PERF_KIND_PORTABLE
                : CROCUS_PERF_KIND_EXTRA;
   default:
      return CROCUS_PERF_KIND_STATISTIC;
   }
}

static void
list_counters(struct crocus_perf_device *device,
              const struct oa_catalog *catalog,
              struct crocus_perf_counter **by_core_index)
{
   const struct oa_platform *platform = device->core.metrics.platform;

   for (unsigned i = 0; i < catalog->all.count; i++) {
      const uint16_t index = catalog->all.counters[i];
      device->core_counters[i] = index;
      device->counters[i] = describe_counter(&device->core, index);
      device->counters[i].index = i;
      by_core_index[index] = &device->counters[i];
   }
   device->info.counter_count = catalog->all.count;

   /* Set each counter's "kind" (a pipeline statistic, a portable metric and so
    * on) from the named group of counters that lists it. The first set_count
    * groups are the metric sets. Skip them, because a user-defined set may
    * list, say, a pipeline statistic, which must stay a statistic. A counter
    * that is only in metric sets keeps 0, CROCUS_PERF_KIND_HARDWARE.
    */
   for (unsigned i = platform->group_count; i-- > platform->set_count;) {
      const struct oa_selection members = catalog->groups[i];
      for (unsigned member = 0; member < members.count; member++)
         by_core_index[members.counters[member]]->kind =
            kind_of(&platform->groups[i]);
   }
}

static void
list_sets(struct crocus_perf_device *device, const struct oa_catalog *catalog,
          struct crocus_perf_counter *const *by_core_index)
{
   const struct oa_platform *platform = device->core.metrics.platform;
   const struct crocus_perf_counter **next = device->set_members;

   for (unsigned i = 0; i < platform->set_count; i++) {
      const struct oa_selection members = catalog->groups[i];
      if (members.count == 0)
         continue;

      const size_t index = device->info.set_count++;
      device->core_sets[index] = i;
      device->sets[index] = (struct crocus_perf_set){
         .index = index,
         .symbol = oa_string(platform->sets[i].symbol),
         .name = oa_string(platform->sets[i].name),
         .guid = oa_string(platform->sets[i].guid),
         .counters = next,
         .counter_count = members.count,
      };
      for (unsigned member = 0; member < members.count; member++)
         *next++ = by_core_index[members.counters[member]];
   }
}

bool
lib_catalog_create(struct crocus_perf_device *device)
{
   const struct oa_platform *platform = device->core.metrics.platform;
   const size_t counters = platform->counter_count;
   /* The extra entry avoids calloc(0), which may return NULL. */
   const size_t sets = platform->set_count + 1;

   size_t members = 1;
   for (unsigned i = 0; i < platform->set_count; i++)
      members += platform->groups[i].member_count;

   device->counters = calloc(counters, sizeof(*device->counters));
   device->core_counters = calloc(counters, sizeof(*device->core_counters));
   device->sets = calloc(sets, sizeof(*device->sets));
   device->core_sets = calloc(sets, sizeof(*device->core_sets));
   device->set_members = calloc(members, sizeof(void *));
   struct crocus_perf_counter **by_core_index =
      calloc(counters, sizeof(void *));
   struct oa_catalog *catalog =
      oa_catalog_create(&device->core.metrics, OA_ALL_INPUTS);

   const bool allocated = device->counters && device->core_counters &&
                          device->sets && device->core_sets &&
                          device->set_members && by_core_index && catalog;
   if (allocated) {
      list_counters(device, catalog, by_core_index);
      list_sets(device, catalog, by_core_index);
   }
   free(catalog);
   free(by_core_index);
   return allocated;
}

const struct crocus_perf_counter *
crocus_perf_get_counter(const struct crocus_perf_device *device, size_t index)
{
   return index < device->info.counter_count ? &device->counters[index] : NULL;
}

const struct crocus_perf_set *
crocus_perf_get_set(const struct crocus_perf_device *device, size_t index)
{
   return index < device->info.set_count ? &device->sets[index] : NULL;
}

static bool
owns_counter(const struct crocus_perf_device *device,
             const struct crocus_perf_counter *counter)
{
   return counter && counter == crocus_perf_get_counter(device, counter->index);
}

enum crocus_perf_status
lib_core_set(const struct crocus_perf_device *device,
             const struct crocus_perf_set *set, int *core_set)
{
   *core_set = OA_NO_SET;
   if (set && set != crocus_perf_get_set(device, set->index))
      return lib_fail(CROCUS_PERF_INVALID, "the set belongs to another device");
   if (set)
      *core_set = device->core_sets[set->index];
   return CROCUS_PERF_OK;
}

const struct crocus_perf_set *
lib_public_set(const struct crocus_perf_device *device, int core_set)
{
   for (size_t i = 0; i < device->info.set_count; i++) {
      if (device->core_sets[i] == core_set)
         return &device->sets[i];
   }
   return NULL;
}

enum crocus_perf_status
lib_choice_init(struct lib_choice *choice,
                const struct crocus_perf_device *device,
                const struct crocus_perf_counter *const *counters, size_t count)
{
   *choice = (struct lib_choice){0};
   if (count > LIB_MAX_CHOICE)
      return lib_fail(CROCUS_PERF_INVALID,
                      "%zu counters are more than the limit of %u", count,
                      LIB_MAX_CHOICE);
   for (size_t i = 0; i < count; i++) {
      if (!counters || !owns_counter(device, counters[i]))
         return lib_fail(CROCUS_PERF_INVALID,
                         "counters[%zu] is NULL or belongs to another device",
                         i);
   }

   choice->counters = calloc(count + 1, sizeof(void *));
   choice->core_counters = calloc(count + 1, sizeof(*choice->core_counters));
   if (!choice->counters || !choice->core_counters) {
      lib_choice_finish(choice);
      return lib_explain(CROCUS_PERF_NO_MEMORY);
   }

   choice->count = count;
   for (size_t i = 0; i < count; i++) {
      choice->counters[i] = counters[i];
      choice->core_counters[i] = device->core_counters[counters[i]->index];
   }
   return CROCUS_PERF_OK;
}

void
lib_choice_finish(struct lib_choice *choice)
{
   free(choice->counters);
   free(choice->core_counters);
   *choice = (struct lib_choice){0};
}

const char *
crocus_perf_equation(const struct crocus_perf_device *device,
                     const struct crocus_perf_set *set,
                     const struct crocus_perf_counter *counter)
{
   int core_set;
   if (lib_core_set(device, set, &core_set) || !owns_counter(device, counter))
      return NULL;

   const struct oa_equation *equation = oa_counter_equation(
      &device->core.metrics, core_set, device->core_counters[counter->index]);
   return equation ? oa_string(equation->text) : NULL;
}

enum crocus_perf_status
crocus_perf_plan_passes(const struct crocus_perf_device *device,
                        const struct crocus_perf_counter *const *counters,
                        size_t count, size_t *passes, size_t *pass_count)
{
   *pass_count = 0;
   if (count == 0)
      return CROCUS_PERF_OK;

   struct lib_choice choice;
   const enum crocus_perf_status status =
      lib_choice_init(&choice, device, counters, count);
   if (status)
      return status;

   unsigned *planned = calloc(count, sizeof(*planned));
   const int needed =
      planned ? oa_plan_passes(&device->core.metrics,
                               lib_choice_selection(&choice), planned)
              : -1;
   for (size_t i = 0; needed > 0 && i < count; i++)
      passes[i] = planned[i];
   free(planned);
   lib_choice_finish(&choice);

   if (needed < 0)
      return lib_explain(CROCUS_PERF_NO_MEMORY);
   *pass_count = needed;
   return CROCUS_PERF_OK;
}

uint64_t
crocus_perf_set_kernel_id(const struct crocus_perf_device *device,
                          const struct crocus_perf_set *set)
{
   return oa_config_id(&device->kernel, set->guid);
}

enum crocus_perf_status
crocus_perf_upload_set(struct crocus_perf_device *device,
                       const struct crocus_perf_set *set)
{
   int core_set;
   enum crocus_perf_status status = lib_need_oa_unit(device);
   if (status || (status = lib_core_set(device, set, &core_set)))
      return status;
   if (!set)
      return lib_fail(CROCUS_PERF_INVALID, "the set is NULL");

   return lib_core_status(
      oa_config_upload(&device->kernel, &device->core.metrics, core_set));
}
