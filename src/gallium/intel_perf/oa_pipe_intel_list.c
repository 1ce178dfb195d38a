/* SPDX-License-Identifier: MIT */

#include "oa_pipe_intel_list.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/u_math.h"

#include "oa_pipe_counter_list.h"
#include "hw/oa_mdapi.h"

static const struct oa_counter *
counter_at(const struct oa_device *device, struct oa_selection selection,
           unsigned index)
{
   return &device->metrics.platform->counters[selection.counters[index]];
}

static uint32_t
value_B(const struct oa_counter *counter)
{
   return counter->data_type == OA_TYPE_FLOAT ? sizeof(float)
                                              : sizeof(uint64_t);
}

/* Returns the offset just past the first "count" values in a query's data. Each
 * value is aligned to its own size.
 */
static uint32_t
values_end_B(const struct oa_device *device, struct oa_selection selection,
             unsigned count)
{
   uint32_t end_B = 0;
   for (unsigned i = 0; i < count; i++) {
      const uint32_t size_B = value_B(counter_at(device, selection, i));
      end_B = align(end_B, size_B) + size_B;
   }
   return end_B;
}

/* Inserts a query type of GL_INTEL_performance_query, keeping the list sorted
 * by number of counters, smallest first. A query's id is its place in the list.
 * apitrace rejects a query unless its id is less than its number of counters,
 * so the queries with few counters need the low ids.
 */
static void
insert_by_size(struct oa_pipe_intel_queries *queries,
               struct oa_pipe_intel_query_type type)
{
   unsigned place = queries->count++;
   for (; place > 0 &&
          queries->types[place - 1].counter_count > type.counter_count;
        place--)
      queries->types[place] = queries->types[place - 1];
   queries->types[place] = type;
}

/* Reorders the query types of GL_INTEL_performance_query so that apitrace
 * accepts more of them. apitrace rejects a query unless its id (its place in
 * the list, counting from 1) is less than its number of counters. The list is
 * already sorted with the smallest queries first. But there is one query for
 * each metric set, and Gen12 has so many small sets that some ids are still too
 * high.
 *
 * So we move the smallest sets later in the list. apitrace rejects those, but
 * the sets that they pass get lower ids. We do not move them to the very end,
 * because apitrace looks a counter's name up in the last query that has it, and
 * that must be a query that it accepts.
 */
static void
move_smallest_sets_later(struct oa_pipe_intel_queries *queries)
{
   struct oa_pipe_intel_query_type *types = queries->types;
   unsigned surplus = 0, last_refused = 0;

   for (unsigned i = 0; i < queries->count; i++) {
      const unsigned id = i + 1;
      if (id >= types[i].counter_count) {
         surplus = MAX2(surplus, id + 1 - types[i].counter_count);
         last_refused = i;
      }
   }

   for (unsigned i = 0; surplus && i < last_refused;) {
      const struct oa_pipe_intel_query_type type = types[i];
      if (type.request.preferred_set == OA_NO_SET) {
         i++;
         continue;
      }
      memmove(&types[i], &types[i + 1], (last_refused - i) * sizeof(type));
      types[last_refused] = type;
      surplus--;
   }
}

static void
add_group(struct oa_pipe_intel_queries *queries, int index,
          struct oa_selection selection)
{
   const struct oa_device *device = queries->device;
   const struct oa_group *group = &device->metrics.platform->groups[index];
   const struct oa_request request = {
      .selection = selection,
      .preferred_set = group->kind == OA_GROUP_SET ? index : OA_NO_SET,
   };

   /* Leave out the group of counters that give a measurement's status: in
    * GL_INTEL_performance_query, a failed measurement makes the read fail
    * instead. Also leave out a group that no single metric set supplies, since
    * a query measures all of its counters at once.
    */
   if (selection.count == 0 || group->kind == OA_GROUP_STATUS ||
       (oa_request_needs_set(&device->metrics, &request) &&
        oa_choose_set(&device->metrics, &request, NULL, NULL) == OA_NO_SET))
      return;

   insert_by_size(queries,
                  (struct oa_pipe_intel_query_type){
                     .name = oa_string(group->name),
                     .request = request,
                     .counter_count = selection.count,
                     .data_B = values_end_B(device, selection, selection.count),
                  });
}

struct oa_pipe_intel_queries *
oa_pipe_intel_queries_create(const struct oa_gpu *gpu)
{
   const struct oa_device *device = &gpu->device;
   const int group_count = device->metrics.platform->group_count;

   struct oa_pipe_intel_queries *queries = calloc(
      1, sizeof(*queries) + (group_count + 1) * sizeof(queries->types[0]));
   if (!queries)
      return NULL;
   queries->device = device;

   for (int i = 0; i < group_count; i++)
      add_group(queries, i, gpu->catalog->groups[i]);

   if (device->format && gpu->catalog_status == OA_STATUS_EXACT) {
      insert_by_size(queries,
                     (struct oa_pipe_intel_query_type){
                        .name = "Intel_Raw_Hardware_Counters_Set_0_Query",
                        .request = oa_request_mdapi(&device->metrics),
                        .counter_count = oa_mdapi_field_count(device),
                        .data_B = oa_mdapi_report_B(device),
                     });
   }
   move_smallest_sets_later(queries);
   return queries;
}

static struct oa_pipe_intel_counter_info
mdapi_field_info(struct oa_pipe_intel_queries *queries, unsigned index)
{
   static const uint8_t data_types[] = {
      [OA_MDAPI_UINT64] = PIPE_PERF_COUNTER_DATA_TYPE_UINT64,
      [OA_MDAPI_UINT32] = PIPE_PERF_COUNTER_DATA_TYPE_UINT32,
      [OA_MDAPI_BOOL32] = PIPE_PERF_COUNTER_DATA_TYPE_BOOL32,
   };
   const struct oa_mdapi_field field = oa_mdapi_field(queries->device, index);

   memcpy(queries->text, field.name, sizeof(field.name));
   return (struct oa_pipe_intel_counter_info){
      .name = queries->text,
      .description = "Raw counter value",
      .offset_B = field.offset_B,
      .size_B = field.type == OA_MDAPI_UINT64 ? 8 : 4,
      .type = PIPE_PERF_COUNTER_TYPE_RAW,
      .data_type = data_types[field.type],
   };
}

static enum pipe_perf_counter_type
counter_type(const struct oa_counter *counter)
{
   switch (counter->semantic) {
   case OA_SEMANTIC_EVENT:
      return PIPE_PERF_COUNTER_TYPE_EVENT;
   case OA_SEMANTIC_DURATION:
      return counter->unit_kind == OA_UNIT_PERCENT
                ? PIPE_PERF_COUNTER_TYPE_DURATION_NORM
                : PIPE_PERF_COUNTER_TYPE_DURATION_RAW;
   case OA_SEMANTIC_THROUGHPUT:
      return PIPE_PERF_COUNTER_TYPE_THROUGHPUT;
   default:
      return PIPE_PERF_COUNTER_TYPE_RAW;
   }
}

/* Returns the counter's description with its unit appended, since
 * GL_INTEL_performance_query has no other place for a unit. RenderDoc derives a
 * counter's id from this text, so it must match stock Mesa's exactly, including
 * the trailing space.
 */
static const char *
describe(struct oa_pipe_intel_queries *queries,
         const struct oa_counter *counter)
{
   const char *description = oa_string(counter->description);
   const char *unit =
      counter->unit_kind == OA_UNIT_HZ ? "Hz" : oa_string(counter->unit_name);

   if (strcmp(unit, "number") == 0 || strcmp(unit, "utilization") == 0 ||
       strchr(unit, ' '))
      snprintf(queries->text, sizeof(queries->text), "%s ", description);
   else
      snprintf(queries->text, sizeof(queries->text), "%s Unit: %s.",
               description, unit);
   return queries->text;
}

struct oa_pipe_intel_counter_info
oa_pipe_intel_counter_info(struct oa_pipe_intel_queries *queries,
                           unsigned query_index, unsigned counter_index)
{
   const struct oa_request *request = &queries->types[query_index].request;
   if (request->mdapi)
      return mdapi_field_info(queries, counter_index);

   const struct oa_device *device = queries->device;
   const struct oa_selection selection = request->selection;
   const struct oa_counter *counter =
      counter_at(device, selection, counter_index);
   const bool is_float = counter->data_type == OA_TYPE_FLOAT;

   union oa_value maximum = {0};
   oa_pipe_counter_maximum(&device->metrics, selection.counters[counter_index],
                           &maximum);

   return (struct oa_pipe_intel_counter_info){
      .name = oa_string(counter->name),
      .description = describe(queries, counter),
      .offset_B =
         values_end_B(device, selection, counter_index + 1) - value_B(counter),
      .size_B = value_B(counter),
      .type = counter_type(counter),
      .data_type = is_float ? PIPE_PERF_COUNTER_DATA_TYPE_FLOAT
                            : PIPE_PERF_COUNTER_DATA_TYPE_UINT64,
      .maximum =
         is_float ? (uint64_t)ceil(CLAMP(maximum.f64, 0, 0x1p62)) : maximum.u64,
   };
}

void
oa_pipe_intel_write_data(const struct oa_device *device,
                         const struct oa_result *result, void *data)
{
   const struct oa_selection selection = result->selection;
   uint8_t *bytes = data;
   uint32_t end_B = 0;

   if (result->sum)
      oa_mdapi_write(device, result->sum, data);

   for (unsigned i = 0; i < selection.count; i++) {
      const struct oa_counter *counter = counter_at(device, selection, i);
      const union pipe_numeric_type_union value = oa_pipe_counter_value(
         &device->metrics, selection.counters[i], false, result->values[i]);
      const uint32_t offset_B = align(end_B, value_B(counter));

      memset(bytes + end_B, 0, offset_B - end_B);
      memcpy(bytes + offset_B, &value, value_B(counter));
      end_B = offset_B + value_B(counter);
   }
}
