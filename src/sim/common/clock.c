/* SPDX-License-Identifier: MIT */

/* The simulated GPU's clock is derived from CLOCK_MONOTONIC. Its reading, the
 * "GPU time", is the value that clock_restart() last set, plus the real time
 * since that call multiplied by the speed factor given in that call.
 */

#include "common/clock.h"

#include <time.h>

uint64_t
monotonic_ns(void)
{
   struct timespec now;
   clock_gettime(CLOCK_MONOTONIC, &now);
   return now.tv_sec * NS_PER_S + now.tv_nsec;
}

uint64_t
clock_now_ns(void)
{
   uint64_t elapsed_ns = monotonic_ns() - sim.clock_base.monotonic_ns;
   return sim.clock_base.gpu_ns + elapsed_ns * sim.clock_base.speed;
}

void
clock_restart(uint64_t gpu_ns, uint64_t speed)
{
   sim.clock_base.monotonic_ns = monotonic_ns();
   sim.clock_base.gpu_ns = gpu_ns;
   sim.clock_base.speed = speed;
}

uint64_t
clock_to_monotonic_ns(uint64_t gpu_ns)
{
   if (gpu_ns == NEVER)
      return NEVER;

   uint64_t ahead_ns = gpu_ns - MIN(gpu_ns, sim.clock_base.gpu_ns);
   return sim.clock_base.monotonic_ns + howmany(ahead_ns, sim.clock_base.speed);
}

uint64_t
ticks_in(uint64_t duration_ns, uint64_t rate_hz)
{
   return duration_ns / NS_PER_S * rate_hz +
          duration_ns % NS_PER_S * rate_hz / NS_PER_S;
}

uint64_t
ticks_duration_ns(uint64_t ticks, uint64_t rate_hz)
{
   return ticks / rate_hz * NS_PER_S +
          howmany(ticks % rate_hz * NS_PER_S, rate_hz);
}

uint64_t
clock_ticks(uint64_t gpu_ns)
{
   return sim.timestamp_base +
          ticks_in(gpu_ns, device_timestamp_hz(sim.device));
}

uint64_t
clock_timestamp_register(uint64_t gpu_ns)
{
   /* The register's format depends on the generation. Ironlake (Gen5) counts
    * microseconds in the upper dword. G4x (Gen4.5) counts quarters of a
    * nanosecond from bit 20 upwards, so its upper dword ticks every 1024 ns.
    * From Gen6 the register is a plain 36-bit counter.
    */
   switch (sim.device->verx10) {
   case 50:
      return clock_ticks(gpu_ns) << 32;
   case 45:
      return (sim.timestamp_base << 32) + (4 * gpu_ns << 20);
   case 40:
      return clock_ticks(gpu_ns);
   default:
      return clock_ticks(gpu_ns) & (BIT(36) - 1);
   }
}
