/* SPDX-License-Identifier: MIT */

#include "oa_poller.h"

#include <dlfcn.h>

#include "util/os_time.h"
#include "util/u_call_once.h"
#include "util/u_thread.h"

static util_once_flag pinned = UTIL_ONCE_FLAG_INIT;

static void
pin_shared_object(void)
{
   Dl_info info;

   if (dladdr(&pinned, &info))
      dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

static int
run(void *data)
{
   struct oa_poller *poller = data;

   u_thread_setname("crocus-perf");
   while (!util_queue_fence_wait_timeout(&poller->stop, os_time_get_nano() +
                                                           poller->period_ns) &&
          poller->callback(poller->data))
      continue;
   return 0;
}

bool
oa_poller_start(struct oa_poller *poller, int64_t period_ns,
                bool (*callback)(void *data), void *data)
{
   util_call_once(&pinned, pin_shared_object);
   oa_poller_stop(poller);
   *poller = (struct oa_poller){
      .period_ns = period_ns, .callback = callback, .data = data};
   util_queue_fence_init(&poller->stop);
   util_queue_fence_reset(&poller->stop);

   poller->has_thread =
      u_thread_create(&poller->thread, run, poller) == thrd_success;
   return poller->has_thread;
}

void
oa_poller_stop(struct oa_poller *poller)
{
   if (!poller->has_thread)
      return;

   util_queue_fence_signal(&poller->stop);
   thrd_join(poller->thread, NULL);
   util_queue_fence_destroy(&poller->stop);
   poller->has_thread = false;
}
