/* SPDX-License-Identifier: MIT */

/* Reads and changes pNext chains, the linked lists of extension structures that
 * Vulkan calls take. The program's structures may lie in read-only memory, so a
 * change is always made in a copy.
 */

#pragma once

#include "array.h"
#include "dispatch.h"

/* Owns the temporary copies of structures that one Vulkan call needs. Start
 * with a zeroed one, and free it with copies_free().
 */
struct copies {
   ARRAY_OF(void *) blocks;
};

/* Allocates a zeroed array of `count` items of size_B bytes each, which lasts
 * until copies_free(). Returns NULL if memory runs out.
 */
void *copies_alloc(struct copies *copies, size_t count, size_t size_B);
void copies_free(struct copies *copies);

/* Returns the first structure of that type in a pNext chain, or NULL. */
const void *chain_find(const void *chain, VkStructureType type);

/* Whether chain_edit() can change the structure of the given type in a pNext
 * chain. chain_edit() has to copy every structure that comes earlier in the
 * chain, so this is false if the size of one of those is unknown.
 */
bool chain_is_editable(const void *chain, VkStructureType type);

/* Returns a writable copy of the structure of the given type in the pNext chain
 * *chain, and points *chain at an equivalent chain that contains the copy. If
 * the chain has no such structure, a zeroed one is put at its front. Returns
 * NULL, and changes nothing, if chain_is_editable() is false or memory runs
 * out.
 */
void *chain_edit(struct copies *copies, const void **chain,
                 VkStructureType type);

/* Adds a name to a list of extensions, unless the list has it, by pointing
 * *names at a longer copy. Returns false if memory runs out.
 */
bool names_add(struct copies *copies, const char *const **names,
               uint32_t *count, const char *name);
