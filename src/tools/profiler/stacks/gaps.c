/* SPDX-License-Identifier: MIT */

#include "gaps.h"

/* The user is warned about a thread if most of its CPU time, and at least this
 * many nanoseconds, has no stack samples. The minimum avoids warnings about
 * launcher programs that only set up a sandbox: the sandbox prevents sampling,
 * but they use little CPU time.
 */
#define MIN_MISSING_NS 50e6

/* The profiler reads /proc/PID/task/TID/syscall to find a waiting thread's
 * stack. Once the kernel has refused this many such reads, the user is warned
 * that stacks are missing. A few refusals are normal while a process starts or
 * ends.
 */
#define MIN_REFUSALS 16

static const char *
reason_for(const struct raw_thread *thread)
{
   if (thread->has_no_ring)
      return "its process has no sampling timers, because it did not load "
             "crocus-perf's preloaded library, or started under a seccomp "
             "filter or a limit on file size";
   if (thread->obstacles & STACK_UNSAFE_SIGNAL_STACK)
      return "the program gave a thread a signal stack that is smaller than "
             "32 KiB or is a local variable, so a sampling timer's signal "
             "could overwrite other data";
   if (thread->obstacles & STACK_PROGRAM_TIMER)
      return "the program has an interval timer of its own, whose signal a "
             "sampling timer could divert to another thread";
   if (thread->obstacles & STACK_SIGNAL_TAKEN)
      return "the program changed the action of signal 33, which sampling "
             "timers need";
   if (thread->obstacles & STACK_SANDBOX)
      return "the program set up a sandbox, which could kill it for the system "
             "calls that a sampling timer makes";
   if (thread->obstacles & STACK_NO_TIMER)
      return "the system refused to create a sampling timer";
   return "the thread was not created with pthread_create(), or it shared a "
          "core and was seldom running at the kernel's tick, when sampling "
          "timers expire, or its stacks came faster than crocus-perf could "
          "read them";
}

void
gaps_explain(const struct raw_stacks *raw, struct profile *profile)
{
   const struct raw_thread *worst = NULL;
   unsigned count = 0;
   FOR_EACH(const struct raw_thread, thread, raw->threads) {
      const double missing_ns = thread->running_without_stack_ns;
      if (missing_ns < MIN_MISSING_NS || missing_ns < thread->running_ns / 2)
         continue;
      count++;
      if (!worst || missing_ns > worst->running_without_stack_ns)
         worst = thread;
   }

   if (worst)
      profile_note(
         profile, "the thread '%s'%s ran mostly without stack samples: %s%s",
         worst->name, count > 1 ? text_printf(" and %u more", count - 1) : "",
         reason_for(worst),
         profile->stacks.method == SAMPLING_TIMERS
            ? ". To sample such threads with perf events instead, run 'sudo "
              "sysctl kernel.perf_event_paranoid=2'"
            : "");
   if (raw->refused_inspections >= MIN_REFUSALS)
      profile_note(profile,
                   "some waiting threads have no stack samples, since the "
                   "kernel does not let crocus-perf inspect them: "
                   "kernel.yama.ptrace_scope is above 1, or a process has "
                   "changed its user or made itself undumpable");
}
