/* SPDX-License-Identifier: MIT */

#include "i915/user.h"
#include "i915/kernel.h"

#include <sys/mman.h>

#define MAX_EXTENSIONS 512

/* Tests whether the program's memory is mapped, without touching it. msync()
 * fails on a range that is not mapped, and with MS_ASYNC has no other effect.
 */
bool
user_memory_ok(uint64_t address, size_t size_B)
{
   uint64_t lead_B = address % PAGE_B;
   return size_B == 0 ||
          msync(user_pointer(address - lead_B), lead_B + size_B, MS_ASYNC) == 0;
}

int
user_extensions(uint64_t first, int (*visit)(uint64_t address, void *data),
                void *data)
{
   for (uint64_t address = first, depth = 0; address; depth++) {
      const struct i915_user_extension *extension = user_pointer(address);
      if (depth == MAX_EXTENSIONS)
         return -E2BIG;
      if (!user_memory_ok(address, sizeof(*extension)))
         return -EFAULT;

      int result = extension->flags ? -EINVAL : visit(address, data);
      if (result)
         return result;
      address = extension->next_extension;
   }
   return 0;
}

bool
call_is_interrupted(uint64_t *remaining)
{
   return option_take(remaining) ||
          (options.eintr_every &&
           ++kernel.interruptible_calls % options.eintr_every == 0);
}
