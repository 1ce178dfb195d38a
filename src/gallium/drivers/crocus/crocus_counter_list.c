/* SPDX-License-Identifier: MIT */

#include "crocus_counter_list.h"

#include "crocus_monitor.h"
#include "crocus_perf_context.h"

static enum pipe_driver_query_type
gl_type(const struct oa_counter *counter)
{
   if (counter->data_type == OA_TYPE_UINT64)
      return PIPE_DRIVER_QUERY_TYPE_UINT64;
   return counter->unit_kind == OA_UNIT_PERCENT
             ? PIPE_DRIVER_QUERY_TYPE_PERCENTAGE
             : PIPE_DRIVER_QUERY_TYPE_FLOAT;
}

static enum pipe_driver_query_type
hud_type(const struct oa_counter *counter)
{
   switch (counter->unit_kind) {
   case OA_UNIT_PERCENT:
      return PIPE_DRIVER_QUERY_TYPE_PERCENTAGE;
   case OA_UNIT_BYTES:
      return PIPE_DRIVER_QUERY_TYPE_BYTES;
   case OA_UNIT_HZ:
      return PIPE_DRIVER_QUERY_TYPE_HZ;
   case OA_UNIT_NS:
   case OA_UNIT_US:
      return PIPE_DRIVER_QUERY_TYPE_MICROSECONDS;
   default:
      return gl_type(counter);
   }
}

static uint64_t
hud_value(const struct oa_counter *counter, union oa_value value)
{
   const bool is_ns = counter->unit_kind == OA_UNIT_NS;

   if (counter->data_type == OA_TYPE_UINT64)
      return is_ns ? value.u64 / 1000 + (value.u64 % 1000 >= 500) : value.u64;

   const bool in_thousandths =
      hud_type(counter) == PIPE_DRIVER_QUERY_TYPE_FLOAT;
   const double scaled = value.f64 * (is_ns ? 1e-3 : in_thousandths ? 1e3 : 1);
   return llround(CLAMP(scaled, 0, 0x1p62));
}

union pipe_numeric_type_union
crocus_counter_value(const struct oa_counter *counter, bool for_hud,
                     union oa_value value)
{
   union pipe_numeric_type_union converted = {0};

   if (for_hud)
      converted.u64 = hud_value(counter, value);
   else if (counter->data_type == OA_TYPE_FLOAT)
      converted.f = MIN2(value.f64, FLT_MAX);
   else
      converted.u64 = value.u64;
   return converted;
}

static void
describe(const struct oa_device *device, struct crocus_counter_id id,
         struct pipe_driver_query_info *info)
{
   const struct oa_counter *counter = &device->platform->counters[id.counter];
   const bool for_hud = id.group == CROCUS_HUD_GROUP;

   *info = (struct pipe_driver_query_info){
      .name = oa_string(for_hud ? counter->symbol : counter->name),
      .query_type = crocus_counter_id_pack(id),
      .type = for_hud ? hud_type(counter) : gl_type(counter),
      .result_type = counter->additive
                        ? PIPE_DRIVER_QUERY_RESULT_TYPE_CUMULATIVE
                        : PIPE_DRIVER_QUERY_RESULT_TYPE_AVERAGE,
      .group_id = for_hud ? ~0u : id.group,
      .flags = PIPE_DRIVER_QUERY_FLAG_BATCH |
               (for_hud ? 0 : PIPE_DRIVER_QUERY_FLAG_DONT_LIST),
   };

   /* GL's range is a promise, which a frequency cannot keep: over a short span
    * it is off by one timestamp tick, and the limit can be raised meanwhile.
    */
   union oa_value maximum;
   if (!oa_counter_maximum(device, id.counter, &maximum) ||
       (!for_hud && counter->unit_kind == OA_UNIT_HZ))
      return;
   info->max_value = crocus_counter_value(counter, for_hud, maximum);

   /* The HUD scales a float's values down again, but not its maximum. */
   if (for_hud && info->type == PIPE_DRIVER_QUERY_TYPE_FLOAT)
      info->max_value.u64 = DIV_ROUND_UP(info->max_value.u64, 1000);
}

static struct oa_selection
gl_group(const struct oa_unit *unit, unsigned group)
{
   /* It only repeats the statistics, in the order of an INTEL query. */
   if (unit->device.platform->groups[group].kind == OA_GROUP_RAW_STATISTICS)
      return (struct oa_selection){0};
   return unit->catalog->groups[group];
}

int
crocus_get_monitor_info(struct pipe_screen *pscreen, unsigned index,
                        struct pipe_driver_query_info *info)
{
   const struct oa_unit *unit =
      crocus_perf_unit((struct crocus_screen *)pscreen);
   if (!unit)
      return 0;

   /* The HUD's come first: of two with one name, it takes the first. */
   unsigned passed = 0;
   for (int group = -1; group < unit->device.platform->group_count; group++) {
      const struct oa_selection listed =
         group < 0 ? unit->catalog->all : gl_group(unit, group);

      if (info && index - passed < listed.count) {
         describe(
            &unit->device,
            (struct crocus_counter_id){group < 0 ? CROCUS_HUD_GROUP : group,
                                       listed.counters[index - passed]},
            info);
         return 1;
      }
      passed += listed.count;
   }
   return info ? 0 : passed;
}

int
crocus_get_monitor_group_info(struct pipe_screen *pscreen, unsigned index,
                              struct pipe_driver_query_group_info *info)
{
   struct crocus_screen *screen = (struct crocus_screen *)pscreen;

   /* Every GL program asks for the count, so it is answered from the tables.
    * GL leaves out the groups that then turn out not to be offered.
    */
   const struct oa_platform *platform = oa_platform_of(&screen->devinfo);
   const unsigned count = platform ? platform->group_count : 0;
   if (!info)
      return count;

   const struct oa_unit *unit = index < count ? crocus_perf_unit(screen) : NULL;
   if (!unit)
      return 0;

   const unsigned counters = gl_group(unit, index).count;
   *info = (struct pipe_driver_query_group_info){
      .name = oa_string(platform->groups[index].name),
      .max_active_queries = counters,
      .num_queries = counters,
   };
   return counters > 0;
}
