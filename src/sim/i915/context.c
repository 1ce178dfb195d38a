/* SPDX-License-Identifier: MIT */

#include "i915/context.h"
#include "common/log.h"
#include "gpu/gpu.h"
#include "i915/kernel.h"
#include "i915/user.h"

struct context *
context_new(void)
{
   struct context *context = sim_alloc(sizeof(*context));
   context->refs = 1;
   context->serial = ++kernel.context_serial;
   context->recoverable = context->bannable = true;
   context->hw.serial = context->serial;
   context_image_init(&context->hw.image);
   kernel.context_count++;
   return context;
}

struct context *
context_get(struct file *file, uint64_t id)
{
   return id ? handles_get(&file->contexts, id) : file->default_context;
}

void
context_unref(struct context *context)
{
   if (context && --context->refs == 0) {
      kernel.context_count--;
      free(context);
   }
}

/* There is only the render engine, so a map can hold that or holes. */
static int
set_engines(struct context *context,
            const struct drm_i915_gem_context_param *param)
{
   const struct i915_context_param_engines *map = user_pointer(param->value);
   if (param->size < sizeof(*map))
      return -EINVAL;
   if (!user_memory_ok(param->value, param->size))
      return -EFAULT;

   context->engine_count =
      (param->size - sizeof(*map)) / sizeof(map->engines[0]);
   context->lacks_render = true;
   for (unsigned i = 0; i < context->engine_count; i++) {
      if (map->engines[i].engine_class == I915_ENGINE_CLASS_RENDER)
         context->lacks_render = false;
      else if (map->engines[i].engine_class !=
               (uint16_t)I915_ENGINE_CLASS_INVALID)
         return -ENOENT;
   }
   return 0;
}

static int
set_param(struct context *context,
          const struct drm_i915_gem_context_param *param)
{
   int64_t priority = param->value;

   switch (param->param) {
   case I915_CONTEXT_PARAM_RECOVERABLE:
      context->recoverable = param->value;
      return 0;
   case I915_CONTEXT_PARAM_BANNABLE:
      if (!param->value && !options.admin)
         return -EPERM;
      context->bannable = param->value;
      return 0;
   case I915_CONTEXT_PARAM_PRIORITY:
      if (sim.device->verx10 < 80)
         return -ENODEV;
      if (priority < I915_CONTEXT_MIN_USER_PRIORITY ||
          priority > I915_CONTEXT_MAX_USER_PRIORITY)
         return -EINVAL;
      if (priority > 0 && !options.capable)
         return -EPERM;
      context->priority = priority;
      return 0;
   case I915_CONTEXT_PARAM_ENGINES:
      return set_engines(context, param);
   case I915_CONTEXT_PARAM_PROTECTED_CONTENT:
      return param->value ? -ENODEV : 0;
   default:
      return -EINVAL;
   }
}

static int
apply_extensions(struct context *context, uint64_t next)
{
   for (unsigned depth = 0; next; depth++) {
      const struct drm_i915_gem_context_create_ext_setparam *extension =
         user_pointer(next);
      if (!user_memory_ok(next, sizeof(*extension)))
         return -EFAULT;
      if (depth == 512)
         return -E2BIG;
      if (extension->base.name != I915_CONTEXT_CREATE_EXT_SETPARAM)
         return -EINVAL;

      int result = set_param(context, &extension->param);
      if (result)
         return result;
      next = extension->base.next_extension;
   }
   return 0;
}

int
context_create(struct file *file, void *data)
{
   struct drm_i915_gem_context_create_ext *args = data;
   if (args->flags & I915_CONTEXT_CREATE_FLAGS_UNKNOWN)
      return -EINVAL;

   struct context *context = context_new();
   if (args->flags & I915_CONTEXT_CREATE_FLAGS_USE_EXTENSIONS) {
      int result = apply_extensions(context, args->extensions);
      if (result) {
         context_unref(context);
         return result;
      }
   }

   args->ctx_id = handles_add(&file->contexts, context);
   if (log_begin("context_create", gpu.now_ns)) {
      log_number("ctx", context->serial);
      log_number("handle", args->ctx_id);
      log_end();
   }
   return 0;
}

int
context_destroy(struct file *file, void *data)
{
   const struct drm_i915_gem_context_destroy *args = data;
   struct context *context = handles_remove(&file->contexts, args->ctx_id);
   if (!context)
      return -ENOENT;

   if (log_begin("context_destroy", gpu.now_ns)) {
      log_number("ctx", context->serial);
      log_end();
   }
   context_unref(context);
   return 0;
}

int
context_get_param(struct file *file, void *data)
{
   struct drm_i915_gem_context_param *args = data;
   const struct context *context = context_get(file, args->ctx_id);
   if (!context)
      return -ENOENT;

   switch (args->param) {
   case I915_CONTEXT_PARAM_GTT_SIZE:
      args->value = device_address_space_B(sim.device);
      break;
   case I915_CONTEXT_PARAM_RECOVERABLE:
      args->value = context->recoverable;
      break;
   case I915_CONTEXT_PARAM_BANNABLE:
      args->value = context->bannable;
      break;
   case I915_CONTEXT_PARAM_PRIORITY:
      args->value = context->priority;
      break;
   case I915_CONTEXT_PARAM_SSEU: {
      struct drm_i915_gem_context_param_sseu *sseu = user_pointer(args->value);
      if (args->size && args->size < sizeof(*sseu))
         return -EINVAL;
      if (args->size && !user_memory_ok(args->value, sizeof(*sseu)))
         return -EFAULT;
      if (args->size) {
         sseu->slice_mask = BIT(sim.device->slices) - 1;
         sseu->subslice_mask = BIT(sim.device->subslices_per_slice) - 1;
         sseu->min_eus_per_subslice = sim.device->eus_per_subslice;
         sseu->max_eus_per_subslice = sim.device->eus_per_subslice;
      }
      args->size = sizeof(*sseu);
      return 0;
   }
   default:
      return -EINVAL;
   }
   args->size = 0;
   return 0;
}

int
context_set_param(struct file *file, void *data)
{
   const struct drm_i915_gem_context_param *args = data;
   struct context *context = context_get(file, args->ctx_id);
   return context ? set_param(context, args) : -ENOENT;
}

int
context_reset_stats(struct file *file, void *data)
{
   struct drm_i915_reset_stats *args = data;
   const struct context *context = context_get(file, args->ctx_id);
   if (args->flags || args->pad)
      return -EINVAL;
   if (!context)
      return -ENOENT;

   args->reset_count = options.admin ? sim.tally.full_resets : 0;
   args->batch_active = context->guilty_resets;
   args->batch_pending = context->innocent_resets;
   return 0;
}
