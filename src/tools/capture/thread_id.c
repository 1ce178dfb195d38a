/* SPDX-License-Identifier: MIT */

#include "thread_id.h"

#include <pthread.h>

_Thread_local uint32_t thread_known_id;

static void
forget_after_fork(void)
{
   thread_known_id = 0;
}

__attribute__((constructor)) static void
watch_forks(void)
{
   pthread_atfork(NULL, NULL, forget_after_fork);
}
