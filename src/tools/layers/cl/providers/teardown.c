/* SPDX-License-Identifier: MIT */

#include "teardown.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "capture/session.h"
#include "pending.h"

#define DEADLINE_NS    (3 * NS_PER_S)
#define NO_PROGRESS_NS (100 * NS_PER_MS)

static atomic_bool is_left_to_loader;

/* Gives the commands of a program that ends without clFinish a little time.
 *
 * This has to come before every atexit() handler: PoCL compiles a kernel when
 * it first runs, and crashes if LLVM's static objects are destroyed by then.
 * exit() runs the destructors of its thread's thread-local objects first.
 */
static void
wait_before_exit(void *unused)
{
   /* The memory that a transfer uses may be gone with main()'s stack. */
   struct pending_state state = pending_survey();
   if (!state.count || state.uses_host_memory)
      return;

   pending_flush();
   const uint64_t start_ns = now_ns();
   uint64_t time_ns = start_ns, progress_ns = start_ns;

   /* Nothing moves behind a user event that was never set. */
   while (state.count && time_ns - start_ns < DEADLINE_NS &&
          time_ns - progress_ns < NO_PROGRESS_NS) {
      nanosleep(&(struct timespec){.tv_nsec = NS_PER_MS}, NULL);
      const size_t count_before = state.count;
      state = pending_survey();
      time_ns = now_ns();
      if (state.is_progressing || state.count < count_before)
         progress_ns = time_ns;
   }
}

void
teardown_finish(void)
{
   pending_survey();
}

/* It is registered after the runtime's own handlers, so it runs before them. */
static void
register_last_rows(void)
{
   if (!is_left_to_loader)
      atexit(teardown_finish);
}

void
teardown_note_thread(void)
{
   static _Thread_local bool is_known;
   if (is_known)
      return;
   is_known = true;

   /* Another thread's destructor would also run when only that thread ends. */
   if (gettid() == getpid())
      __cxa_thread_atexit_impl(wait_before_exit, NULL, &is_left_to_loader);
}

void
teardown_arm(void)
{
   static pthread_once_t once = PTHREAD_ONCE_INIT;
   pthread_once(&once, register_last_rows);
   teardown_note_thread();
}

void
teardown_leave_to_loader(void)
{
   is_left_to_loader = true;
}
