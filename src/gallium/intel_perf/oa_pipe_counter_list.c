/* SPDX-License-Identifier: MIT */

#include "oa_pipe_counter_list.h"

#include <float.h>
#include <math.h>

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

static union pipe_numeric_type_union
convert(const struct oa_counter *counter, bool for_hud, union oa_value value)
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

/* Stores the maximum that GL declares for the counter, or returns false if it
 * declares none. GL promises that no value exceeds a declared maximum, so we
 * declare none for frequencies. A measured frequency can exceed the GPU's
 * frequency limit, because a short measurement's time can be off by one tick,
 * and because the limit can be raised while the program runs.
 */
bool
oa_pipe_counter_maximum(const struct oa_metrics *metrics, unsigned counter,
                        union oa_value *maximum)
{
   return metrics->platform->counters[counter].unit_kind != OA_UNIT_HZ &&
          oa_counter_maximum(metrics, counter, maximum);
}

union pipe_numeric_type_union
oa_pipe_counter_value(const struct oa_metrics *metrics, unsigned index,
                      bool for_hud, union oa_value value)
{
   const struct oa_counter *counter = &metrics->platform->counters[index];
   union oa_value maximum;

   /* Percentages need no clamping here, because their equations already do it.
    */
   if (counter->unit_kind != OA_UNIT_PERCENT &&
       oa_pipe_counter_maximum(metrics, index, &maximum) &&
       (counter->data_type == OA_TYPE_FLOAT ? value.f64 > maximum.f64
                                            : value.u64 > maximum.u64))
      value = maximum;
   return convert(counter, for_hud, value);
}

static void
describe(const struct oa_device *device, struct oa_pipe_counter_id id,
         struct pipe_driver_query_info *info)
{
   const struct oa_counter *counter =
      &device->metrics.platform->counters[id.counter];
   const bool for_hud = id.group == OA_PIPE_HUD_GROUP;

   *info = (struct pipe_driver_query_info){
      .name = oa_string(for_hud ? counter->symbol : counter->name),
      .query_type = oa_pipe_counter_id_pack(id),
      .type = for_hud ? hud_type(counter) : gl_type(counter),
      .result_type = counter->additive
                        ? PIPE_DRIVER_QUERY_RESULT_TYPE_CUMULATIVE
                        : PIPE_DRIVER_QUERY_RESULT_TYPE_AVERAGE,
      .group_id = for_hud ? ~0u : id.group,
      .flags = PIPE_DRIVER_QUERY_FLAG_BATCH |
               (for_hud ? 0 : PIPE_DRIVER_QUERY_FLAG_DONT_LIST),
   };

   /* Gallium's HUD gets a maximum even for counters that declare none in GL,
    * since it uses the maximum only as the height of its graph.
    */
   union oa_value maximum;
   if (!(for_hud ? oa_counter_maximum : oa_pipe_counter_maximum)(
          &device->metrics, id.counter, &maximum))
      return;
   info->max_value = convert(counter, for_hud, maximum);

   /* Gallium's HUD takes a floating-point counter as an integer number of
    * thousandths. It divides the counter's values by 1000 itself, but not the
    * maximum, so divide the maximum here.
    */
   if (for_hud && info->type == PIPE_DRIVER_QUERY_TYPE_FLOAT)
      info->max_value.u64 = DIV_ROUND_UP(info->max_value.u64, 1000);
}

static struct oa_selection
gl_group(const struct oa_gpu *gpu, unsigned group)
{
   /* Hide the group of "raw" pipeline statistics from
    * GL_AMD_performance_monitor. It repeats the ordinary ones in another order,
    * and exists only for GL_INTEL_performance_query.
    */
   if (gpu->device.metrics.platform->groups[group].kind ==
       OA_GROUP_RAW_STATISTICS)
      return (struct oa_selection){0};
   return gpu->catalog->groups[group];
}

int
oa_pipe_counter_info(struct oa_pipe_screen screen, unsigned index,
                     struct pipe_driver_query_info *info)
{
   const struct oa_gpu *gpu = oa_pipe_gpu(screen);
   if (!gpu)
      return 0;

   /* Each counter is listed once for Gallium's HUD, and again for each GL
    * counter group that has it. Put the HUD's entries first (as group -1),
    * because the HUD uses the first entry whose name matches.
    */
   unsigned skipped = 0;
   for (int group = -1; group < gpu->device.metrics.platform->group_count;
        group++) {
      const struct oa_selection listed =
         group < 0 ? gpu->catalog->all : gl_group(gpu, group);

      if (info && index - skipped < listed.count) {
         describe(
            &gpu->device,
            (struct oa_pipe_counter_id){group < 0 ? OA_PIPE_HUD_GROUP : group,
                                        listed.counters[index - skipped]},
            info);
         return 1;
      }
      skipped += listed.count;
   }
   return info ? 0 : skipped;
}

int
oa_pipe_group_info(struct oa_pipe_screen screen, unsigned index,
                   struct pipe_driver_query_group_info *info)
{
   /* Mesa asks for the number of counter groups in every GL program. So take it
    * from the compiled-in description of the GPU model, which needs no system
    * call. If a group later turns out to be unavailable, Mesa leaves it out.
    */
   const struct oa_platform *platform = oa_platform_of(screen.info);
   const unsigned count = platform ? platform->group_count : 0;
   if (!info)
      return count;

   const struct oa_gpu *gpu = index < count ? oa_pipe_gpu(screen) : NULL;
   if (!gpu)
      return 0;

   const unsigned counters = gl_group(gpu, index).count;
   *info = (struct pipe_driver_query_group_info){
      .name = oa_string(platform->groups[index].name),
      .max_active_queries = counters,
      .num_queries = counters,
   };
   return counters > 0;
}
