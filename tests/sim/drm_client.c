/* SPDX-License-Identifier: MIT */

/* Submits batches with libdrm_intel from several threads and a forked child,
 * and fails unless each one's write arrives.
 */

#include <fcntl.h>
#include <i915_drm.h>
#include <intel_bufmgr.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define THREADS 3
#define ROUNDS  100

static void
require(int condition)
{
   if (!condition)
      abort();
}

static void *
submit_batches(void *unused)
{
   int fd = open("/dev/dri/renderD128", O_RDWR);
   drm_intel_bufmgr *manager = drm_intel_bufmgr_gem_init(fd, 4096);
   require(manager != NULL);

   for (uint32_t round = 1; round <= ROUNDS; round++) {
      const uint32_t store_dword[] = {0x10000002, 0, 0, round, 0x05000000, 0};
      drm_intel_bo *batch = drm_intel_bo_alloc(manager, "batch", 4096, 0);
      drm_intel_bo *target = drm_intel_bo_alloc(manager, "target", 4096, 0);

      require(
         !drm_intel_bo_subdata(batch, 0, sizeof(store_dword), store_dword));
      require(!drm_intel_bo_emit_reloc(
         batch, 8, target, 0, I915_GEM_DOMAIN_RENDER, I915_GEM_DOMAIN_RENDER));
      require(!drm_intel_bo_exec(batch, sizeof(store_dword), NULL, 0, 0));
      require(!drm_intel_bo_map(target, 0));
      require(*(uint32_t *)target->virtual == round);

      drm_intel_bo_unmap(target);
      drm_intel_bo_unreference(batch);
      drm_intel_bo_unreference(target);
   }

   drm_intel_bufmgr_destroy(manager);
   close(fd);
   return NULL;
}

int
main(int argc, char **argv)
{
   pthread_t threads[THREADS];
   for (int i = 0; i < THREADS; i++)
      require(!pthread_create(&threads[i], NULL, submit_batches, NULL));
   for (int i = 0; i < THREADS; i++)
      pthread_join(threads[i], NULL);

   /* ThreadSanitizer allows no new thread after a fork, so this is optional. */
   if (argc > 1) {
      int status = 0;
      pid_t child = fork();
      submit_batches(NULL);
      require(child == 0 ||
              (waitpid(child, &status, 0) == child && status == 0));
   }
   return 0;
}
