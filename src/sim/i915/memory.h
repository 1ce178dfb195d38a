/* SPDX-License-Identifier: MIT */

/* The memory of GPU buffers. Every buffer is a range of one sparse memfd, which
 * both the program and the simulated GPU map. The GPU's side maps it in a few
 * large chunks and not once per buffer, so that the simulator does not use up
 * the process's limit on mappings.
 */

#pragma once

#include "i915/fence.h"

/* The pending use of a buffer by the batches that one context has submitted to
 * one GPU engine. Other batches and the CPU wait on these fences before they
 * access the buffer. `timeline` identifies the context and engine, as
 * hw_context_id() does. `use` is the fence of the last of those batches that
 * uses the buffer, and `write` is the fence of the last that writes to it.
 */
struct bo_use {
   uint64_t timeline;
   unsigned engine_class;
   struct fence *use, *write;
};

struct bo {
   unsigned refs;
   uint64_t size_B;
   uint8_t *memory;

   /* The simulator maps memory in large chunks, each of which holds many
    * buffers. This is the chunk that holds this buffer. NULL if the buffer
    * wraps the program's own memory (a userptr).
    */
   struct chunk *chunk;

   uint64_t file_offset;
   uint64_t address, address_epoch;
   struct bo_use *uses;
   unsigned use_count;

   /* The number of the last execbuf call that listed this buffer. It detects a
    * buffer that is listed twice in one call.
    */
   uint64_t listed_in;

   uint32_t tiling, caching;
};

struct bo *bo_create(uint64_t size_B);
struct bo *bo_wrap(void *memory, uint64_t size_B);
void bo_unref(struct bo *bo);
void bo_add_use(struct bo *bo, uint64_t timeline, unsigned engine_class,
                struct fence *fence, bool writes);

/* Waits until the GPU has finished writing the buffer or, with for_all, has
 * finished using it at all. Returns false if the deadline passes first.
 */
bool bo_wait(struct bo *bo, bool for_all, uint64_t deadline_ns);
int bo_map(struct bo *bo, uint64_t offset, size_t size_B, int protection,
           int flags, void **address);
void memory_note_unmap(void *address);
bool memory_has_mappings(void);
