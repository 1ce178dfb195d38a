/* SPDX-License-Identifier: MIT */

#include "i915/placement.h"
#include "i915/kernel.h"
#include "i915/memory.h"

#define FIRST_ADDRESS (UINT64_C(1) << 20)
/* When the kernel chooses a buffer's address, it stays below this limit, which
 * fits the address space of every simulated device.
 */
#define ADDRESS_LIMIT (UINT64_C(1) << 31)
#define ADDRESS_MASK  (BIT(48) - 1)

/* Returns a 48-bit address in the canonical form that the kernel requires, with
 * bit 47 copied into all higher bits.
 */
static uint64_t
canonical(uint64_t address)
{
   return address & BIT(47) ? address | ~ADDRESS_MASK : address & ADDRESS_MASK;
}

static bool
overlaps_pinned(const struct buffer_list *list, uint32_t index,
                uint64_t address)
{
   const struct binding *bindings = list->bindings;

   for (uint32_t i = 0; i < list->count; i++) {
      if (i != index && (list->objects[i].flags & EXEC_OBJECT_PINNED) &&
          address < bindings[i].address + bindings[i].size_B &&
          bindings[i].address < address + bindings[index].size_B)
         return true;
   }
   return false;
}

/* Validates and records the addresses that the program chose itself
 * (EXEC_OBJECT_PINNED). Returns the number of such buffers, or a negative
 * errno.
 */
static int
place_pinned(const struct buffer_list *list)
{
   struct binding *bindings = list->bindings;
   int pinned = 0;

   for (uint32_t i = 0; i < list->count; i++) {
      const struct drm_i915_gem_exec_object2 *object = &list->objects[i];
      if (!(object->flags & EXEC_OBJECT_PINNED))
         continue;

      uint64_t limit = device_address_space_B(sim.device);
      if (!(object->flags & EXEC_OBJECT_SUPPORTS_48B_ADDRESS))
         limit = MIN(limit, BIT(32));

      bindings[i].address = object->offset & ADDRESS_MASK;
      if (object->offset != canonical(object->offset) ||
          object->offset % MAX(PAGE_B, object->alignment) ||
          bindings[i].address + bindings[i].size_B > limit)
         return -EINVAL;
      pinned++;
   }

   for (uint32_t i = 0; pinned && i < list->count; i++) {
      if ((list->objects[i].flags & EXEC_OBJECT_PINNED) &&
          overlaps_pinned(list, i, bindings[i].address))
         return -ENOSPC;
   }
   return pinned;
}

/* Chooses GPU addresses for the buffers for which the program has not fixed
 * (pinned) one. With avoid_pinned, it checks that they do not overlap the
 * pinned buffers. New addresses rise, with an unused page after each buffer so
 * that a write past its end is detected. Returns false if the address space is
 * used up.
 */
static bool
place_unpinned(const struct buffer_list *list, bool avoid_pinned)
{
   for (uint32_t i = 0; i < list->count; i++) {
      struct binding *binding = &list->bindings[i];
      struct bo *bo = binding->owner;
      uint64_t alignment = MAX(PAGE_B, list->objects[i].alignment);
      if (list->objects[i].flags & EXEC_OBJECT_PINNED)
         continue;

      while (!bo->address || bo->address_epoch != kernel.address_epoch ||
             bo->address % alignment ||
             (avoid_pinned && overlaps_pinned(list, i, bo->address))) {
         uint64_t address =
            roundup(MAX(kernel.next_address, FIRST_ADDRESS), alignment);
         if (address >= ADDRESS_LIMIT || bo->size_B > ADDRESS_LIMIT - address)
            return false;

         bo->address = address;
         bo->address_epoch = kernel.address_epoch;
         kernel.next_address = address + bo->size_B + PAGE_B;
      }
      binding->address = bo->address;
   }
   return true;
}

int
place_buffers(const struct buffer_list *list)
{
   int pinned = place_pinned(list);
   if (pinned < 0)
      return pinned;
   if (place_unpinned(list, pinned))
      return 0;

   /* The address space is used up, so invalidate every buffer's address and
    * start again from the bottom. Batches that are already queued are not
    * affected, because each has its own copy of the addresses.
    */
   kernel.address_epoch++;
   kernel.next_address = 0;
   return place_unpinned(list, pinned) ? 0 : -ENOSPC;
}

static int
relocate(const struct buffer_list *list, const struct binding *binding,
         struct drm_i915_gem_relocation_entry *relocation)
{
   uint32_t count = list->count;
   uint32_t target = relocation->target_handle;
   unsigned size_B = sim.device->verx10 >= 80 ? 8 : 4;

   if (!(list->exec_flags & I915_EXEC_HANDLE_LUT)) {
      for (target = 0; target < count; target++) {
         if (list->objects[target].handle == relocation->target_handle)
            break;
      }
   }
   if (target >= count)
      return -ENOENT;
   if (relocation->write_domain)
      list->objects[target].flags |= EXEC_OBJECT_WRITE;

   uint64_t address = list->bindings[target].address;
   if (relocation->presumed_offset == address)
      return 0;
   if (relocation->offset % 4 || relocation->offset > binding->size_B - size_B)
      return -EINVAL;

   uint64_t value = address + (int32_t)relocation->delta;
   memcpy(binding->memory + relocation->offset, &value, size_B);
   relocation->presumed_offset = address;
   return 0;
}

int
relocate_all(const struct buffer_list *list)
{
   const struct binding *bindings = list->bindings;
   uint32_t count = list->count;
   bool needed = !(list->exec_flags & I915_EXEC_NO_RELOC);

   for (uint32_t i = 0; i < count; i++)
      needed |= (list->objects[i].offset & ADDRESS_MASK) != bindings[i].address;

   for (uint32_t i = 0; needed && i < count; i++) {
      struct drm_i915_gem_exec_object2 *object = &list->objects[i];
      struct drm_i915_gem_relocation_entry *relocations =
         user_pointer(object->relocs_ptr);
      if (object->relocation_count && !relocations)
         return -EFAULT;

      for (uint32_t r = 0; r < object->relocation_count; r++) {
         int result = relocate(list, &bindings[i], &relocations[r]);
         if (result)
            return result;
      }
   }
   return 0;
}
