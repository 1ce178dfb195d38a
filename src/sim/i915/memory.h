/* SPDX-License-Identifier: MIT */

/* Buffer memory: ranges of one sparse file, which the client and the GPU both
 * map. The GPU's side is a few large chunks, so that the simulator does not use
 * up the process's mappings.
 */

#pragma once

#include "i915/fence.h"

struct bo {
   unsigned refs;
   uint64_t size_B;
   uint8_t *memory;
   struct chunk *chunk; /* NULL for a client's own memory */
   uint64_t file_offset;
   uint64_t address, address_epoch;
   struct fence *last_use, *last_write;
   uint64_t listed_in; /* the execbuf call that last named it */
   uint32_t tiling, caching;
};

struct bo *bo_create(uint64_t size_B);
struct bo *bo_wrap(void *memory, uint64_t size_B);
void bo_unref(struct bo *bo);
int bo_map(struct bo *bo, uint64_t offset, size_t size_B, int protection,
           int flags, void **address);
void memory_note_unmap(void *address);
bool memory_has_mappings(void);
