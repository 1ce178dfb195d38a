/* SPDX-License-Identifier: MIT */

#include "gpu/writes.h"
#include "common/clock.h"
#include "common/log.h"
#include "gpu/counters.h"

/* A client that sees this value sees every earlier write too. */
void
store_dword(uint8_t *memory, uint32_t value)
{
   if (memory)
      __atomic_store_n((uint32_t *)memory, value, __ATOMIC_RELEASE);
}

void
store_qword(uint8_t *memory, uint64_t value)
{
   if (memory)
      __atomic_store_n((uint64_t *)memory, value, __ATOMIC_RELEASE);
}

void
post_sync_write(const struct post_sync *write)
{
   const struct context_image *image = statistics_image();
   uint64_t value = write->immediate;

   if (write->operation == WRITE_DEPTH_COUNT) {
      value = image->statistics[STAT_PS_DEPTH] +
              image->statistics_bias[STAT_PS_DEPTH];
   } else if (write->operation == WRITE_TIMESTAMP) {
      value = clock_timestamp_register(gpu.now_ns);
      if (counters_log_totals("timestamp")) {
         log_number("address", write->address);
         log_number("value", value);
         log_end();
      }
   }
   store_qword(write->memory, value);
}
