/* SPDX-License-Identifier: MIT */

#include "common/lock.h"
#include "common/clock.h"
#include "common/log.h"

#include <sched.h>
#include <time.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_uint lock_waiters;

void
sim_lock(void)
{
   lock_waiters++;
   pthread_mutex_lock(&lock);
   lock_waiters--;
}

void
sim_unlock(void)
{
   log_flush();
   pthread_mutex_unlock(&lock);
}

void
sim_unlock_in_child(void)
{
   lock_waiters = 0;
   pthread_mutex_unlock(&lock);
}

/* Lets any thread that is waiting for the simulator's lock have it briefly. A
 * pthread mutex is not fair, so the thread that simulates the GPU could
 * otherwise keep the lock for as long as it has work, and block the program's
 * own calls.
 */
void
sim_yield(void)
{
   if (lock_waiters) {
      sim_unlock();
      sched_yield();
      pthread_mutex_lock(&lock);
   }
}

void
sim_cond_init(pthread_cond_t *cond)
{
   pthread_condattr_t attributes;
   pthread_condattr_init(&attributes);
   pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
   pthread_cond_init(cond, &attributes);
   pthread_condattr_destroy(&attributes);
}

bool
sim_wait(pthread_cond_t *cond, uint64_t deadline_ns)
{
   log_flush();
   if (deadline_ns == NEVER)
      return pthread_cond_wait(cond, &lock) == 0;
   if (deadline_ns <= monotonic_ns())
      return false;

   struct timespec deadline = {deadline_ns / NS_PER_S, deadline_ns % NS_PER_S};
   return pthread_cond_timedwait(cond, &lock, &deadline) == 0;
}

void
sim_sleep(uint64_t duration_ns)
{
   uint64_t deadline_ns = monotonic_ns() + duration_ns;
   while (sim_wait(&sim.progress, deadline_ns))
      continue;
}
