/* SPDX-License-Identifier: MIT */

#include "i915/context.h"
#include "common/log.h"
#include "gpu/gpu.h"
#include "i915/kernel.h"
#include "i915/user.h"

static void
init_slot(struct context *context, unsigned index, enum engine engine)
{
   struct slot *slot = &context->slots[index];
   slot->exists = true;
   slot->hw.serial = context->serial;
   slot->hw.slot = index;
   slot->hw.engine = engine;
   context_image_init(&slot->hw.image);
}

static void
allocate_slots(struct context *context, unsigned count)
{
   free(context->slots);
   context->slots = sim_alloc(count * sizeof(*context->slots));
   context->slot_count = count;
}

struct context *
context_new(void)
{
   struct context *context = sim_alloc(sizeof(*context));
   context->refs = 1;
   context->serial = ++kernel.context_serial;
   context->recoverable = context->bannable = true;

   /* Until the program sets its own list of engines, a context can submit to
    * each of the GPU's engines.
    */
   allocate_slots(context, 1 + device_has_copy_engine(sim.device));
   for (unsigned i = 0; i < context->slot_count; i++)
      init_slot(context, i, i);
   kernel.context_count++;
   return context;
}

static struct context *
find_context(struct file *file, uint64_t id)
{
   return id ? handles_get(&file->contexts, id) : file->default_context;
}

struct context *
context_get(struct file *file, uint64_t id)
{
   struct context *context = find_context(file, id);
   if (context)
      context->in_use = true;
   return context;
}

struct slot *
context_slot(const struct context *context, unsigned ring)
{
   unsigned index = ring;
   if (!context->has_engine_map && ring <= I915_EXEC_RENDER)
      index = ENGINE_RENDER;
   else if (!context->has_engine_map)
      index = ring == I915_EXEC_BLT ? ENGINE_COPY : UINT_MAX;

   return index < context->slot_count && context->slots[index].exists
             ? &context->slots[index]
             : NULL;
}

struct slot *
context_render_slot(const struct context *context)
{
   for (unsigned i = 0; i < context->slot_count; i++) {
      struct slot *slot = &context->slots[i];
      if (slot->exists && slot->hw.engine == ENGINE_RENDER)
         return slot;
   }
   return NULL;
}

void
context_unref(struct context *context)
{
   if (context && --context->refs == 0) {
      kernel.context_count--;
      for (unsigned i = 0; i < context->slot_count; i++)
         fence_unref(context->slots[i].last);
      free(context->slots);
      free(context);
   }
}

static bool
is_hole(struct i915_engine_class_instance engine)
{
   return engine.engine_class == (uint16_t)I915_ENGINE_CLASS_INVALID &&
          engine.engine_instance == (uint16_t)I915_ENGINE_CLASS_INVALID_NONE;
}

static int
set_engines(struct context *context,
            const struct drm_i915_gem_context_param *param)
{
   const struct i915_context_param_engines *map = user_pointer(param->value);
   if (context->in_use || context->has_engine_map ||
       param->size < sizeof(*map) ||
       (param->size - sizeof(*map)) % sizeof(map->engines[0]))
      return -EINVAL;

   unsigned count = (param->size - sizeof(*map)) / sizeof(map->engines[0]);
   if (count > I915_EXEC_RING_MASK + 1)
      return -EINVAL;
   if (!user_memory_ok(param->value, param->size))
      return -EFAULT;

   /* The only engines are instance 0 of the render class (0) and, on some
    * devices, instance 0 of the copy class (1). These class numbers equal the
    * values of enum engine.
    */
   for (unsigned i = 0; i < count; i++) {
      if (!is_hole(map->engines[i]) &&
          (map->engines[i].engine_instance ||
           map->engines[i].engine_class > device_has_copy_engine(sim.device)))
         return -ENOENT;
   }

   context->has_engine_map = true;
   allocate_slots(context, count);
   for (unsigned i = 0; i < count; i++) {
      if (!is_hole(map->engines[i]))
         init_slot(context, i, map->engines[i].engine_class);
   }
   return 0;
}

/* Handles I915_CONTEXT_PARAM_VM by only validating the id. The simulator keeps
 * no page tables, because each batch comes with the list of its buffers and
 * their addresses.
 */
static int
set_address_space(const struct file *file, const struct context *context,
                  uint64_t id)
{
   if (context->in_use)
      return -EINVAL;
   if (sim.device->verx10 < 80)
      return -ENODEV;
   return id && id <= file->address_spaces ? 0 : -ENOENT;
}

int
address_space_create(struct file *file, void *data)
{
   struct drm_i915_gem_vm_control *args = data;
   if (sim.device->verx10 < 80)
      return -ENODEV;
   if (args->flags || args->extensions)
      return -EINVAL;

   args->vm_id = ++file->address_spaces;
   return 0;
}

int
address_space_destroy(struct file *file, void *data)
{
   const struct drm_i915_gem_vm_control *args = data;
   return args->vm_id && args->vm_id <= file->address_spaces ? 0 : -ENOENT;
}

static int
set_param(const struct file *file, struct context *context,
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
      if (priority > 0 && !options.admin)
         return -EPERM;
      context->priority = priority;
      return 0;
   case I915_CONTEXT_PARAM_ENGINES:
      return set_engines(context, param);
   case I915_CONTEXT_PARAM_VM:
      return set_address_space(file, context, param->value);
   case I915_CONTEXT_PARAM_PROTECTED_CONTENT:
      return param->value ? -ENODEV : 0;
   default:
      return -EINVAL;
   }
}

struct creation {
   struct file *file;
   struct context *context;
};

static int
apply_extension(uint64_t address, void *data)
{
   const struct creation *creation = data;
   const struct drm_i915_gem_context_create_ext_setparam *extension =
      user_pointer(address);

   if (extension->base.name != I915_CONTEXT_CREATE_EXT_SETPARAM)
      return -EINVAL;
   if (!user_memory_ok(address, sizeof(*extension)))
      return -EFAULT;
   return set_param(creation->file, creation->context, &extension->param);
}

int
context_create(struct file *file, void *data)
{
   struct drm_i915_gem_context_create_ext *args = data;
   if (args->flags & I915_CONTEXT_CREATE_FLAGS_UNKNOWN)
      return -EINVAL;

   struct context *context = context_new();
   if (args->flags & I915_CONTEXT_CREATE_FLAGS_USE_EXTENSIONS) {
      int result = user_extensions(args->extensions, apply_extension,
                                   &(struct creation){file, context});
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

static int
get_sseu(const struct context *context, struct drm_i915_gem_context_param *args)
{
   struct drm_i915_gem_context_param_sseu *sseu = user_pointer(args->value);

   if (args->size) {
      if (args->size < sizeof(*sseu))
         return -EINVAL;
      if (!user_memory_ok(args->value, sizeof(*sseu)))
         return -EFAULT;

      /* A program that has set its own list of engines for the context must
       * name an engine by its index in that list, with the ENGINE_INDEX flag. A
       * program that has not must name the engine by class and instance,
       * without the flag.
       */
      bool by_index = sseu->flags & I915_CONTEXT_SSEU_FLAG_ENGINE_INDEX;
      unsigned index =
         by_index ? sseu->engine.engine_instance : sseu->engine.engine_class;
      if (sseu->rsvd || (sseu->flags & ~I915_CONTEXT_SSEU_FLAG_ENGINE_INDEX) ||
          by_index != context->has_engine_map ||
          (!by_index && sseu->engine.engine_instance) ||
          index >= context->slot_count || !context->slots[index].exists)
         return -EINVAL;

      sseu->slice_mask = BIT(sim.device->slices) - 1;
      sseu->subslice_mask = device_subslice_mask(sim.device);
      sseu->min_eus_per_subslice = sim.device->eus_per_subslice;
      sseu->max_eus_per_subslice = sim.device->eus_per_subslice;
   }
   args->size = sizeof(*sseu);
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
   case I915_CONTEXT_PARAM_VM:
      if (sim.device->verx10 < 80)
         return -ENODEV;
      args->value = ++file->address_spaces;
      break;
   case I915_CONTEXT_PARAM_SSEU:
      return get_sseu(context, args);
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
   struct context *context = find_context(file, args->ctx_id);
   return context ? set_param(file, context, args) : -ENOENT;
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
