/* SPDX-License-Identifier: MIT */

#include "quick_clock.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#endif

#include "clock.h"

/* The tick rate of the CPU's time-stamp counter is measured against
 * CLOCK_MONOTONIC over at least MIN_RATE_NS. A measurement that lasts
 * MAX_RATE_NS or longer is discarded, because the arithmetic could overflow.
 */
#define MIN_RATE_NS (2 * NS_PER_MS)
#define MAX_RATE_NS (100 * NS_PER_S)

/* A system suspend spoils a measurement of the time-stamp counter's rate. So
 * the rate is used only if two measurements in a row agree to one part in this
 * many.
 */
#define RATE_TOLERANCE 1024

/* quick_clock_anchor() reads CLOCK_MONOTONIC and the CPU's time-stamp counter,
 * and needs both values to be of the same moment. If that took more ticks of
 * the counter than this, the thread was interrupted in between, and the values
 * are discarded.
 */
#define MAX_ANCHOR_TICKS 1024

static bool has_steady_counter;

#if defined(__x86_64__) || defined(__i386__)
static bool
cpu_has_invariant_counter(void)
{
   enum {
      POWER_MANAGEMENT_LEAF = 7,
      INVARIANT_TSC = 1 << 8
   };
   unsigned unused, features;
   return __get_cpuid(0x80000000 + POWER_MANAGEMENT_LEAF, &unused, &unused,
                      &unused, &features) &&
          (features & INVARIANT_TSC);
}
#endif

/* Decides whether the time-stamp counter can serve as a clock. On some machines
 * it stops in sleep, follows the CPU's frequency, or differs between cores. The
 * kernel tests for all that before it makes the counter its clock source, and
 * any other choice usually means that a test failed. The exception is
 * kvm-clock, which a virtual machine may use with a good counter or a bad one.
 * With kvm-clock, or if the kernel's choice cannot be read, we ask the CPU
 * whether its counter runs at a constant rate.
 */
static void
check_counter(void)
{
#if defined(__x86_64__) || defined(__i386__)
   const int saved_errno = errno;
   const int fd =
      open("/sys/devices/system/clocksource/clocksource0/current_clocksource",
           O_RDONLY | O_CLOEXEC);
   char source[16] = "";
   const bool is_hidden = fd < 0 || read(fd, source, sizeof(source) - 1) <= 0;
   if (is_hidden || strcmp(source, "kvm-clock\n") == 0)
      has_steady_counter = cpu_has_invariant_counter();
   else
      has_steady_counter = strcmp(source, "tsc\n") == 0;
   if (fd >= 0)
      close(fd);
   errno = saved_errno;
#endif
}

static void
measure_rate(struct quick_clock *clock)
{
   const uint64_t ns = clock->anchor_ns - clock->rate_start_ns;
   const uint64_t ticks = clock->anchor_ticks - clock->rate_start_ticks;
   if (ns < MIN_RATE_NS)
      return;

   if (clock->rate_start_ns && ticks && ns < MAX_RATE_NS) {
      const uint64_t earlier = clock->measured_ns_per_tick;
      const uint64_t rate = (ns << QUICK_CLOCK_RATE_BITS) / ticks;
      const uint64_t change = rate > earlier ? rate - earlier : earlier - rate;
      clock->measured_ns_per_tick = rate;
      clock->ns_per_tick = change < rate / RATE_TOLERANCE ? rate : 0;
   }
   clock->rate_start_ns = clock->anchor_ns;
   clock->rate_start_ticks = clock->anchor_ticks;
}

void
quick_clock_anchor(struct quick_clock *clock, uint64_t until_ns)
{
   static pthread_once_t once = PTHREAD_ONCE_INIT;
   pthread_once(&once, check_counter);
   quick_clock_stop(clock);
   if (!has_steady_counter)
      return;

   const uint64_t before_ticks = quick_clock_ticks();
   clock->anchor_ns = now_ns();
   clock->anchor_ticks = quick_clock_ticks();
   if (clock->anchor_ticks - before_ticks > MAX_ANCHOR_TICKS)
      return;

   measure_rate(clock);
   if (clock->ns_per_tick && clock->anchor_ns < until_ns)
      clock->valid_ticks =
         ((until_ns - clock->anchor_ns) << QUICK_CLOCK_RATE_BITS) /
         clock->ns_per_tick;
}
