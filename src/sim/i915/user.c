/* SPDX-License-Identifier: MIT */

#include "i915/user.h"
#include "i915/kernel.h"

#include <sys/mman.h>

/* msync() fails on a range that is not mapped, and otherwise does nothing. */
bool
user_memory_ok(uint64_t address, size_t size_B)
{
   uint64_t lead_B = address % PAGE_B;
   return size_B == 0 ||
          msync(user_pointer(address - lead_B), lead_B + size_B, MS_ASYNC) == 0;
}

bool
call_is_interrupted(uint64_t *remaining)
{
   return option_take(remaining) ||
          (options.eintr_every &&
           ++kernel.interruptible_calls % options.eintr_every == 0);
}
