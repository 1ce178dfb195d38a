/* SPDX-License-Identifier: MIT */

#include "i915/fence.h"
#include "common/lock.h"

#include <sys/eventfd.h>
#include <unistd.h>

struct fence *
fence_create(void)
{
   struct fence *fence = sim_alloc(sizeof(*fence));
   *fence = (struct fence){.refs = 1, .fd = -1};
   return fence;
}

struct fence *
fence_ref(struct fence *fence)
{
   if (fence)
      fence->refs++;
   return fence;
}

void
fence_unref(struct fence *fence)
{
   if (fence && --fence->refs == 0) {
      free(fence->waiters);
      free(fence);
   }
}

void
fence_assign(struct fence **holder, struct fence *fence)
{
   fence_ref(fence);
   fence_unref(*holder);
   *holder = fence;
}

bool
fence_is_signalled(const struct fence *fence)
{
   return !fence || fence->signalled;
}

bool
fence_wait(struct fence *fence, uint64_t deadline_ns)
{
   fence_ref(fence);
   while (!fence_is_signalled(fence) && sim_wait(&sim.progress, deadline_ns))
      continue;

   bool signalled = fence_is_signalled(fence);
   fence_unref(fence);
   return signalled;
}

void
fence_signal(struct fence *fence)
{
   fence->signalled = true;
   if (fence->fd >= 0) {
      eventfd_write(fence->fd, 1);
      close(fence->fd);
      fence->fd = -1;
   }
   pthread_cond_broadcast(&sim.progress);
}
