/* SPDX-License-Identifier: MIT */

#include "oa_ticker.h"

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
   struct oa_ticker *ticker = data;

   u_thread_setname("crocus-perf");
   while (!util_queue_fence_wait_timeout(&ticker->stop, os_time_get_nano() +
                                                           ticker->period_ns) &&
          ticker->tick(ticker->data))
      continue;
   return 0;
}

bool
oa_ticker_start(struct oa_ticker *ticker, int64_t period_ns,
                bool (*tick)(void *data), void *data)
{
   util_call_once(&pinned, pin_shared_object);
   oa_ticker_stop(ticker);
   *ticker =
      (struct oa_ticker){.period_ns = period_ns, .tick = tick, .data = data};
   util_queue_fence_init(&ticker->stop);
   util_queue_fence_reset(&ticker->stop);

   ticker->has_thread =
      u_thread_create(&ticker->thread, run, ticker) == thrd_success;
   return ticker->has_thread;
}

void
oa_ticker_stop(struct oa_ticker *ticker)
{
   if (!ticker->has_thread)
      return;

   util_queue_fence_signal(&ticker->stop);
   thrd_join(ticker->thread, NULL);
   util_queue_fence_destroy(&ticker->stop);
   ticker->has_thread = false;
}
