/* SPDX-License-Identifier: MIT */

#include "i915/memory.h"
#include "common/libc.h"
#include "common/log.h"
#include "gpu/gpu.h"
#include "i915/kernel.h"

#include "drm-uapi/i915_drm.h"

#include <fcntl.h>
#include <search.h>
#include <sys/mman.h>
#include <unistd.h>

#define CHUNK_B (UINT64_C(64) << 20)

struct chunk {
   unsigned refs;
   uint8_t *memory;
   uint64_t file_offset, size_B, used_B;
};

struct mapping {
   void *address;
   struct bo *bo;
};

static void
chunk_unref(struct chunk *chunk)
{
   if (chunk && --chunk->refs == 0) {
      NEXT(munmap)(chunk->memory, chunk->size_B);
      free(chunk);
   }
}

static bool
start_chunk(uint64_t size_B)
{
   if (!kernel.memory_file_B)
      kernel.memory_fd = memfd_create("crocus-sim", MFD_CLOEXEC);

   uint64_t offset = kernel.memory_file_B;
   if (ftruncate64(kernel.memory_fd, offset + size_B) != 0)
      return false;
   kernel.memory_file_B += size_B;

   void *memory = NEXT(mmap64)(NULL, size_B, PROT_READ | PROT_WRITE, MAP_SHARED,
                               kernel.memory_fd, offset);
   if (memory == MAP_FAILED)
      return false;

   chunk_unref(kernel.chunk);
   kernel.chunk = sim_alloc(sizeof(*kernel.chunk));
   *kernel.chunk = (struct chunk){1, memory, offset, size_B, 0};
   return true;
}

static bool
injected_failure(const char *call, uint64_t *countdown, uint64_t *remaining)
{
   if (option_due(countdown))
      *remaining = options.fail_count;
   if (!options.fail_count || !option_take(remaining)) {
      *remaining = 0;
      return false;
   }

   if (log_begin("allocation_failed", gpu.now_ns)) {
      log_text("call", call);
      log_end();
   }
   return true;
}

struct bo *
bo_wrap(void *memory, uint64_t size_B)
{
   struct bo *bo = sim_alloc(sizeof(*bo));
   bo->refs = 1;
   bo->memory = memory;
   bo->size_B = size_B;
   bo->caching =
      sim.device->flags & DEVICE_LLC ? I915_CACHING_CACHED : I915_CACHING_NONE;

   sim.tally.bos++;
   sim.tally.bo_B += size_B;
   sim.tally.peak_bo_B = MAX(sim.tally.peak_bo_B, sim.tally.bo_B);
   return bo;
}

struct bo *
bo_create(uint64_t size_B)
{
   if (injected_failure("create", &options.fail_create,
                        &kernel.creates_to_fail))
      return NULL;

   /* Leave a page unused after each buffer. Otherwise Linux could merge the
    * program's mappings of two neighbouring buffers into one, which never
    * happens with real GPU buffers.
    */
   uint64_t span_B = size_B + PAGE_B;
   if ((!kernel.chunk ||
        kernel.chunk->size_B - kernel.chunk->used_B < span_B) &&
       !start_chunk(MAX(span_B, CHUNK_B)))
      return NULL;

   struct chunk *chunk = kernel.chunk;
   struct bo *bo = bo_wrap(chunk->memory + chunk->used_B, size_B);
   bo->chunk = chunk;
   bo->file_offset = chunk->file_offset + chunk->used_B;
   chunk->used_B += span_B;
   chunk->refs++;
   return bo;
}

void
bo_unref(struct bo *bo)
{
   if (!bo || --bo->refs)
      return;

   if (bo->chunk) {
      fallocate64(kernel.memory_fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                  bo->file_offset, bo->size_B);
   }
   chunk_unref(bo->chunk);
   for (unsigned i = 0; i < bo->use_count; i++) {
      fence_unref(bo->uses[i].use);
      fence_unref(bo->uses[i].write);
   }
   free(bo->uses);
   sim.tally.bos--;
   sim.tally.bo_B -= bo->size_B;
   free(bo);
}

static struct bo_use *
find_use(struct bo *bo, uint64_t timeline)
{
   struct bo_use *finished = NULL;
   for (unsigned i = 0; i < bo->use_count; i++) {
      if (bo->uses[i].timeline == timeline)
         return &bo->uses[i];
      if (fence_is_signalled(bo->uses[i].use))
         finished = &bo->uses[i];
   }
   if (finished)
      return finished;

   bo->uses = sim_append(bo->uses, bo->use_count, sizeof(*bo->uses));
   return &bo->uses[bo->use_count++];
}

void
bo_add_use(struct bo *bo, uint64_t timeline, unsigned engine_class,
           struct fence *fence, bool writes)
{
   struct bo_use *use = find_use(bo, timeline);
   use->timeline = timeline;
   use->engine_class = engine_class;
   fence_assign(&use->use, fence);
   if (writes)
      fence_assign(&use->write, fence);
}

bool
bo_wait(struct bo *bo, bool for_all, uint64_t deadline_ns)
{
   bool idle = true;

   bo->refs++;
   for (unsigned i = 0; idle && i < bo->use_count; i++)
      idle =
         fence_wait(for_all ? bo->uses[i].use : bo->uses[i].write, deadline_ns);
   bo_unref(bo);
   return idle;
}

static int
compare_mappings(const void *a, const void *b)
{
   uintptr_t left = (uintptr_t)((const struct mapping *)a)->address;
   uintptr_t right = (uintptr_t)((const struct mapping *)b)->address;
   return (left > right) - (left < right);
}

int
bo_map(struct bo *bo, uint64_t offset, size_t size_B, int protection, int flags,
       void **address)
{
   if (!bo->chunk)
      return -ENXIO;
   if (offset > bo->size_B || size_B > bo->size_B - offset)
      return -EINVAL;
   if (injected_failure("map", &options.fail_map, &kernel.maps_to_fail))
      return -ENOMEM;

   *address = NEXT(mmap64)(*address, size_B, protection, flags,
                           kernel.memory_fd, bo->file_offset + offset);
   if (*address == MAP_FAILED)
      return -errno;

   memory_note_unmap(*address);
   struct mapping *mapping = sim_alloc(sizeof(*mapping));
   *mapping = (struct mapping){*address, bo};
   if (!tsearch(mapping, &kernel.mappings, compare_mappings))
      sim_die("out of memory");
   bo->refs++;
   __atomic_add_fetch(&sim.tally.mappings, 1, __ATOMIC_RELAXED);
   return 0;
}

bool
memory_has_mappings(void)
{
   return __atomic_load_n(&sim.tally.mappings, __ATOMIC_RELAXED) != 0;
}

void
memory_note_unmap(void *address)
{
   struct mapping key = {.address = address};
   struct mapping **found = tfind(&key, &kernel.mappings, compare_mappings);
   if (!found)
      return;

   struct mapping *mapping = *found;
   tdelete(&key, &kernel.mappings, compare_mappings);
   bo_unref(mapping->bo);
   free(mapping);
   __atomic_sub_fetch(&sim.tally.mappings, 1, __ATOMIC_RELAXED);
}
