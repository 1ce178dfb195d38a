/* SPDX-License-Identifier: MIT */

/* Reads and changes pNext chains. The program's structures may lie in read-only
 * memory, so a change is always made in a copy.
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

/* Zeroed memory that lasts until copies_free(), or NULL. */
void *copies_alloc(struct copies *copies, size_t count, size_t size_B);
void copies_free(struct copies *copies);

/* Returns the first structure of that type in a pNext chain, or NULL. */
const void *chain_find(const void *chain, VkStructureType type);

/* Whether chain_edit() can change the structure of that type. It has to copy
 * all structures that come before that one, so the layer must know their sizes.
 */
bool chain_is_editable(const void *chain, VkStructureType type);

/* Makes *chain a chain with the same contents, in which the structure of that
 * type can be changed, and returns that structure. If the chain has none, a
 * zeroed one is put in front. Returns NULL, and changes nothing, if the chain
 * is not editable or memory runs out.
 */
void *chain_edit(struct copies *copies, const void **chain,
                 VkStructureType type);

/* Adds a name to a list of extensions, unless the list has it, by pointing
 * *names at a longer copy. Returns false if memory runs out.
 */
bool names_add(struct copies *copies, const char *const **names,
               uint32_t *count, const char *name);
