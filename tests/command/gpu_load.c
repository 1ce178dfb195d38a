/* SPDX-License-Identifier: MIT */

/* Preloaded, keeps a process's simulated GPU busy. Its batches are empty: the
 * simulator's option "foreign" puts work ahead of each.
 */

#include <fcntl.h>
#include <intel_bufmgr.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

static pthread_t thread;
static atomic_bool stopping;

static void *
submit_batches(void *manager)
{
   static const uint32_t commands[] = {0x05000000, 0};

   while (!stopping) {
      drm_intel_bo *batch = drm_intel_bo_alloc(manager, "batch", 4096, 0);
      if (drm_intel_bo_subdata(batch, 0, sizeof(commands), commands) ||
          drm_intel_bo_exec(batch, sizeof(commands), NULL, 0, 0))
         abort();
      drm_intel_bo_wait_rendering(batch);
      drm_intel_bo_unreference(batch);
      usleep(2000);
   }
   return NULL;
}

static void
stop(void)
{
   stopping = true;
   pthread_join(thread, NULL);
}

__attribute__((constructor)) static void
start(void)
{
   void *manager =
      drm_intel_bufmgr_gem_init(open("/dev/dri/renderD128", O_RDWR), 4096);
   sigset_t all, before;

   /* Signals stay the program's. */
   sigfillset(&all);
   pthread_sigmask(SIG_SETMASK, &all, &before);
   if (!manager || pthread_create(&thread, NULL, submit_batches, manager))
      abort();
   pthread_sigmask(SIG_SETMASK, &before, NULL);
   atexit(stop);
}
