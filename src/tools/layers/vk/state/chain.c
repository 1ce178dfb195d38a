/* SPDX-License-Identifier: MIT */

#include "chain.h"

#include <string.h>
#include <vulkan/vk_layer.h>

void *
copies_alloc(struct copies *copies, size_t count, size_t size_B)
{
   void **block = array_push(&copies->blocks);
   return block ? *block = calloc(count, size_B) : NULL;
}

void
copies_free(struct copies *copies)
{
   ARRAY_FOR_EACH(block, &copies->blocks)
      free(*block);
   free(copies->blocks.items);
}

const void *
chain_find(const void *chain, VkStructureType type)
{
   const VkBaseInStructure *link = chain;
   while (link && link->sType != type)
      link = link->pNext;
   return link;
}

/* Returns the size of a structure in a pNext chain, or 0 if its type is
 * unknown, for example because it is newer than our Vulkan headers.
 */
static size_t
size_of(VkStructureType type)
{
   /* NOLINTBEGIN(bugprone-branch-clone) */
   switch (type) {
#include "vk_structure_sizes.inc"
   case VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO:
      return sizeof(VkLayerDeviceCreateInfo);
   default:
      return 0;
   }
   /* NOLINTEND(bugprone-branch-clone) */
}

bool
chain_is_editable(const void *chain, VkStructureType type)
{
   const VkBaseInStructure *wanted = chain_find(chain, type);
   for (const VkBaseInStructure *link = chain; wanted && link != wanted;
        link = link->pNext) {
      if (!size_of(link->sType))
         return false;
   }
   return true;
}

void *
chain_edit(struct copies *copies, const void **chain, VkStructureType type)
{
   if (!chain_find(*chain, type)) {
      VkBaseInStructure *added = copies_alloc(copies, 1, size_of(type));
      if (added) {
         *added = (VkBaseInStructure){type, *chain};
         *chain = added;
      }
      return added;
   }
   if (!chain_is_editable(*chain, type))
      return NULL;

   VkBaseInStructure head = {.pNext = *chain}, *last = &head;
   do {
      const size_t size_B = size_of(last->pNext->sType);
      VkBaseInStructure *copy = copies_alloc(copies, 1, size_B);
      if (!copy)
         return NULL;
      last->pNext = memcpy(copy, last->pNext, size_B);
      last = copy;
   } while (last->sType != type);

   *chain = head.pNext;
   return last;
}

bool
names_add(struct copies *copies, const char *const **names, uint32_t *count,
          const char *name)
{
   const char **longer = copies_alloc(copies, *count + 1, sizeof(char *));
   for (uint32_t i = 0; longer && i < *count; i++) {
      if (strcmp((*names)[i], name) == 0)
         return true;
      longer[i] = (*names)[i];
   }
   if (longer) {
      longer[(*count)++] = name;
      *names = longer;
   }
   return longer;
}
