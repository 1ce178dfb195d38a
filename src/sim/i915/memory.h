/* SPDX-License-Identifier: MIT */

/* Buffer memory: ranges of one sparse file, which the client and the GPU both
 * map. The GPU's side is a few large chunks, so that the simulator does not use
 * up the process's mappings.
 */

#pragma once

#include "i915/fence.h"

/* The last requests of one timeline that used and that wrote a buffer. */
struct bo_use {
   uint64_t timeline;
   unsigned engine_class;
   struct fence *use, *write;
};

struct bo {
   unsigned refs;
   uint64_t size_B;
   uint8_t *memory;
   struct chunk *chunk; /* NULL for a client's own memory */
   uint64_t file_offset;
   uint64_t address, address_epoch;
   struct bo_use *uses;
   unsigned use_count;
   uint64_t listed_in; /* the execbuf call that last named it */
   uint32_t tiling, caching;
};

struct bo *bo_create(uint64_t size_B);
struct bo *bo_wrap(void *memory, uint64_t size_B);
void bo_unref(struct bo *bo);
void bo_add_use(struct bo *bo, uint64_t timeline, unsigned engine_class,
                struct fence *fence, bool writes);
/* Waits for its writers, or for all its users. False if the deadline passes. */
bool bo_wait(struct bo *bo, bool for_all, uint64_t deadline_ns);
int bo_map(struct bo *bo, uint64_t offset, size_t size_B, int protection,
           int flags, void **address);
void memory_note_unmap(void *address);
bool memory_has_mappings(void);
