/* SPDX-License-Identifier: MIT */

#include "thread_id.h"

#include <pthread.h>
#include <unistd.h>

static _Thread_local uint32_t known_id;

static void
forget_after_fork(void)
{
   known_id = 0;
}

__attribute__((constructor)) static void
watch_forks(void)
{
   pthread_atfork(NULL, NULL, forget_after_fork);
}

uint32_t
thread_id(void)
{
   if (!known_id)
      known_id = gettid();
   return known_id;
}
