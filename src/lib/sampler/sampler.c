/* SPDX-License-Identifier: MIT */

/*
 * Creates samplers: decides which of the requested counters can be measured
 * together, and with which metric set.
 */

#include "sampler.h"

#include <stdlib.h>

static struct oa_request
request_for(int given_set, const uint16_t *counters, unsigned count)
{
   return (struct oa_request){
      .selection = {counters, count},
      .preferred_set = given_set,
      .exact_set = given_set != OA_NO_SET,
   };
}

/* Appends the counter to taken[], the list of counters that the sampler will
 * measure, and returns OK. This requires that a single metric set
 * (configuration of the counter hardware) supplies the whole list; unless
 * given_set is OA_NO_SET, it must be that set. If the counter cannot be added,
 * the returned status says why.
 */
static enum crocus_perf_status
try_add_counter(const struct crocus_perf_device *device, int given_set,
                const struct crocus_perf_counter *counter, uint16_t *taken,
                unsigned *taken_count)
{
   if (!counter || counter->needs_batch)
      return CROCUS_PERF_UNSUPPORTED;

   const uint16_t index = device->core_counters[counter->index];
   for (unsigned i = 0; i < *taken_count; i++) {
      if (taken[i] == index)
         return CROCUS_PERF_OK;
   }

   taken[*taken_count] = index;
   const struct oa_request longer =
      request_for(given_set, taken, *taken_count + 1);
   if (oa_choose_set(&device->core.metrics, &longer, NULL, NULL) == OA_NO_SET)
      return CROCUS_PERF_OTHER_PASS;

   ++*taken_count;
   return CROCUS_PERF_OK;
}

static enum crocus_perf_status
refuse_all(const struct crocus_perf_sampler *sampler,
           const struct crocus_perf_sampler_options *options)
{
   const struct crocus_perf_counter *first =
      crocus_perf_find_counter(sampler->device, options->names[0]);

   if (first && first->needs_batch)
      lib_set_error("%s belongs to one context, so it cannot be sampled for "
                    "the whole GPU; choose another counter",
                    first->symbol);
   else if (first)
      lib_set_error("the set %s does not supply %s; choose another set",
                    options->set->symbol, first->symbol);
   return sampler->support[0];
}

static enum crocus_perf_status
start(struct crocus_perf_sampler *sampler,
      const struct crocus_perf_sampler_options *options, int given_set,
      uint16_t *taken)
{
   struct crocus_perf_device *device = sampler->device;
   struct sample_store *store = &sampler->store;
   unsigned taken_count = 0;

   for (size_t i = 0; i < store->sample.counter_count; i++) {
      const struct crocus_perf_counter *counter =
         options->name_count
            ? crocus_perf_find_counter(device, options->names[i])
            : store->counters[i];
      sampler->support[i] =
         try_add_counter(device, given_set, counter, taken, &taken_count);
      store->counters[i] = sampler->support[i] ? NULL : counter;
   }
   if (taken_count == 0 && options->name_count)
      return refuse_all(sampler, options);

   const struct oa_request counters =
      request_for(given_set, taken, taken_count);
   const struct oa_stream_request request = {
      .counters = &counters,
      .period_ns = options->period_ns,
   };
   struct oa_perf_params stream;

   enum crocus_perf_status status = lib_create_reader(device, &sampler->reader);
   if (status ||
       (status = lib_acquire(device, sampler->reader, &request, &stream)))
      return status;
   sampler->set = stream.set;
   return sampler_start(sampler);
}

static enum crocus_perf_status
check_names(const struct crocus_perf_sampler_options *options)
{
   if (options->name_count == 0 && !options->set)
      return lib_fail(CROCUS_PERF_INVALID, "a sampler needs names or a set");
   if (options->name_count > LIB_MAX_CHOICE)
      return lib_fail(CROCUS_PERF_INVALID,
                      "%zu names are more than the limit of %u",
                      options->name_count, LIB_MAX_CHOICE);

   for (size_t i = 0; i < options->name_count; i++) {
      if (!options->names || !options->names[i])
         return lib_fail(CROCUS_PERF_INVALID, "names[%zu] is NULL", i);
   }
   return CROCUS_PERF_OK;
}

enum crocus_perf_status
crocus_perf_sampler_create(struct crocus_perf_device *device,
                           const struct crocus_perf_sampler_options *given,
                           struct crocus_perf_sampler **created)
{
   struct crocus_perf_sampler_options options;
   int set;

   *created = NULL;
   enum crocus_perf_status status = lib_copy_struct(
      &options, sizeof(options), given, "crocus_perf_sampler_options");
   if (status || (status = lib_need_oa_unit(device)) ||
       (status = check_names(&options)) ||
       (status = lib_core_set(device, options.set, &set)))
      return status;

   struct crocus_perf_sampler *sampler = calloc(1, sizeof(*sampler));
   if (!sampler)
      return lib_explain(CROCUS_PERF_NO_MEMORY);
   sampler->device = device;

   const bool stored =
      options.name_count
         ? sample_store_init(&sampler->store, options.name_count)
         : sample_store_init_for_set(&sampler->store, options.set);
   const size_t room = sampler->store.sample.counter_count + 1;
   sampler->support = calloc(room, sizeof(*sampler->support));
   uint16_t *taken = calloc(room, sizeof(*taken));

   status = stored && sampler->support && taken
               ? start(sampler, &options, set, taken)
               : lib_explain(CROCUS_PERF_NO_MEMORY);
   free(taken);
   if (status)
      crocus_perf_sampler_destroy(sampler);
   else
      *created = sampler;
   return status;
}

void
crocus_perf_sampler_destroy(struct crocus_perf_sampler *sampler)
{
   if (!sampler)
      return;

   oa_reader_destroy(sampler->reader);
   sample_store_finish(&sampler->store);
   free(sampler->support);
   free(sampler);
}

enum crocus_perf_status
crocus_perf_sampler_supports(const struct crocus_perf_sampler *sampler,
                             size_t index)
{
   if (index >= sampler->store.sample.counter_count)
      return lib_fail(CROCUS_PERF_INVALID, "the sampler has no names[%zu]",
                      index);
   return sampler->support[index];
}

const struct crocus_perf_set *
crocus_perf_sampler_set(const struct crocus_perf_sampler *sampler)
{
   return lib_public_set(sampler->device, sampler->set);
}
