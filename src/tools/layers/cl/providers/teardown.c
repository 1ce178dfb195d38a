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

/* Waits briefly for unfinished commands, in case the program exits without
 * clFinish(). This must run before all atexit() handlers, because PoCL compiles
 * a kernel when it first runs, and crashes if LLVM's static objects have been
 * destroyed by then. So it is registered as a thread-local destructor, which
 * exit() runs first.
 */
static void
wait_before_exit(void *unused)
{
   /* Do not flush or wait if any unfinished command reads or writes the
    * program's memory. That memory may have been on the stack of main(), which
    * has returned.
    */
   struct pending_state state = pending_survey();
   if (!state.count || state.uses_host_memory)
      return;

   pending_flush();
   const uint64_t start_ns = now_ns();
   uint64_t time_ns = start_ns, progress_ns = start_ns;

   /* Stop early if no command makes progress, as happens when they wait for a
    * user event that was never set.
    */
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

/* Registers the atexit() handler that records the last commands' times.
 * Handlers run in reverse order, and this function is called at the first
 * command, after the runtime has registered its own. So ours runs while the
 * runtime still works.
 */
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

   /* Register the destructor only on the main thread. On any other thread it
    * would also run when just that thread ends.
    */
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
