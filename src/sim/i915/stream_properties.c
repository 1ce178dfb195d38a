/* SPDX-License-Identifier: MIT */

#include "i915/stream_properties.h"
#include "common/clock.h"
#include "i915/root.h"

#define SHORTEST_POLL_NS (100 * NS_PER_US)
#define DEFAULT_POLL_NS  (5 * NS_PER_MS)
#define LARGEST_EXPONENT 31

/* The properties of DRM_IOCTL_I915_PERF_OPEN that can be validated only after
 * all have been read.
 */
struct deferred {
   bool has_class, has_instance;
   uint8_t engine_class, engine_instance;
   struct drm_i915_gem_context_param_sseu sseu;
};

/* Returns the size of a record of counter values in this I915_OA_FORMAT_*, or 0
 * if the device does not support the format. The formats of GPUs after Gen12
 * are not simulated, so those devices support none.
 */
static unsigned
report_size_B(uint64_t format)
{
   static const unsigned sizes_B[] = {0,   64, 128, 128, 64, 256,
                                      128, 64, 64,  128, 256};
   bool gen8 = sim.device->verx10 >= 80;

   if (format >= COUNT_OF(sizes_B) || sim.device->verx10 > 120 ||
       (gen8 ? format < I915_OA_FORMAT_C4_B8 : format > I915_OA_FORMAT_C4_B8))
      return 0;
   return sizes_B[format];
}

/* Returns the highest DRM_I915_PERF_PROP_* that the simulated kernel knows.
 * Revisions 3, 4 and 5 of i915 perf each added one property, and revision 6
 * added two.
 */
static unsigned
last_property(void)
{
   static const unsigned last[] = {[1] = 5, 5, 6, 7, 8, 10, 10};
   return last[options.revision];
}

static int
read_exponent(uint64_t exponent, struct properties *properties)
{
   if (exponent > LARGEST_EXPONENT)
      return -EINVAL;

   properties->period_ticks = BIT(exponent + 1);
   uint64_t rate_hz =
      NS_PER_S / ticks_duration_ns(properties->period_ticks,
                                   device_timestamp_hz(sim.device));
   return perfmon_capable() || rate_hz <= root_read_number(SYSCTL_MAX_RATE, 0)
             ? 0
             : -EACCES;
}

static int
read_property(uint64_t id, uint64_t value, struct properties *properties,
              struct deferred *deferred)
{
   if (id > last_property())
      return -EINVAL;

   switch (id) {
   case DRM_I915_PERF_PROP_CTX_HANDLE:
      properties->has_context = true;
      properties->context_handle = (uint32_t)value;
      return 0;
   case DRM_I915_PERF_PROP_SAMPLE_OA:
      properties->sample_oa |= value != 0;
      return 0;
   case DRM_I915_PERF_PROP_OA_METRICS_SET:
      properties->config_id = value;
      return value ? 0 : -EINVAL;
   case DRM_I915_PERF_PROP_OA_FORMAT:
      properties->report_B = report_size_B(value);
      return properties->report_B ? 0 : -EINVAL;
   case DRM_I915_PERF_PROP_OA_EXPONENT:
      return read_exponent(value, properties);
   case DRM_I915_PERF_PROP_HOLD_PREEMPTION:
      properties->hold_preemption = value;
      return 0;
   case DRM_I915_PERF_PROP_GLOBAL_SSEU:
      if (sim.device->verx10 > 120)
         return -ENODEV;
      if (!user_memory_ok(value, sizeof(deferred->sseu)))
         return -EFAULT;
      properties->has_sseu = true;
      memcpy(&deferred->sseu, user_pointer(value), sizeof(deferred->sseu));
      return 0;
   case DRM_I915_PERF_PROP_POLL_OA_PERIOD:
      /* Limit the period to 2^62 ns. That is longer than any run, and can be
       * added to a time without overflow.
       */
      properties->poll_period_ns = MIN(value, BIT(62));
      return value < SHORTEST_POLL_NS ? -EINVAL : 0;
   case DRM_I915_PERF_PROP_OA_ENGINE_CLASS:
      deferred->has_class = true;
      deferred->engine_class = value;
      return 0;
   case DRM_I915_PERF_PROP_OA_ENGINE_INSTANCE:
      deferred->has_instance = true;
      deferred->engine_instance = value;
      return 0;
   default:
      return -EINVAL;
   }
}

static int
read_sseu(const struct drm_i915_gem_context_param_sseu *sseu,
          struct properties *properties)
{
   const struct device *device = sim.device;
   if (sseu->engine.engine_class != I915_ENGINE_CLASS_RENDER ||
       sseu->engine.engine_instance != 0 || !sseu->slice_mask ||
       sseu->slice_mask >= BIT(device->slices) || !sseu->subslice_mask ||
       (sseu->subslice_mask & ~device_subslice_mask(device)) ||
       !sseu->min_eus_per_subslice ||
       sseu->min_eus_per_subslice > sseu->max_eus_per_subslice ||
       sseu->max_eus_per_subslice > device->eus_per_subslice)
      return -EINVAL;

   /* On Gen11 the kernel can keep only all or half of the subslices (groups of
    * shader cores) powered, in both cases with all their cores.
    */
   unsigned subslices = __builtin_popcountll(sseu->slice_mask) *
                        __builtin_popcountll(sseu->subslice_mask);
   if (device->verx10 == 110 &&
       ((subslices != sim.subslices && subslices != sim.subslices / 2) ||
        sseu->min_eus_per_subslice != device->eus_per_subslice))
      return -EINVAL;

   /* Before Gen9 the kernel accepts the request, but does not switch any part
    * of the GPU off.
    */
   if (device->verx10 >= 90) {
      properties->subslices = subslices;
      properties->eus = subslices * sseu->max_eus_per_subslice;
   }
   return 0;
}

int
properties_read(const struct drm_i915_perf_open_param *args,
                struct properties *properties)
{
   const uint64_t *pairs = user_pointer(args->properties_ptr);
   struct deferred deferred = {0};
   /* On Gen11, a perf stream leaves only half of the shader cores powered,
    * unless the program asks for more with the GLOBAL_SSEU property. The real
    * kernel has that default because the GPU's video sampler works only with
    * half of the cores off.
    */
   unsigned divisor = sim.device->verx10 == 110 ? 2 : 1;

   *properties = (struct properties){
      .poll_period_ns = DEFAULT_POLL_NS,
      .subslices = sim.subslices / divisor,
      .eus = sim.eus / divisor,
   };
   if ((args->flags & ~(I915_PERF_FLAG_FD_CLOEXEC | I915_PERF_FLAG_FD_NONBLOCK |
                        I915_PERF_FLAG_DISABLED)) ||
       !args->num_properties || args->num_properties > last_property())
      return -EINVAL;
   if (!user_memory_ok(args->properties_ptr,
                       args->num_properties * 2 * sizeof(*pairs)))
      return -EFAULT;

   for (uint32_t i = 0; i < args->num_properties; i++) {
      int result =
         read_property(pairs[2 * i], pairs[2 * i + 1], properties, &deferred);
      if (result)
         return result;
   }

   /* The engine's class and instance must be given together, and must name the
    * first render engine (0, 0), because only that one has the counter
    * hardware.
    */
   if (deferred.has_class != deferred.has_instance || deferred.engine_class ||
       deferred.engine_instance)
      return -EINVAL;
   return properties->has_sseu ? read_sseu(&deferred.sseu, properties) : 0;
}
