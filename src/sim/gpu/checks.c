/* SPDX-License-Identifier: MIT */

#include "gpu/checks.h"

#include <inttypes.h>

uint8_t *
checked_memory(const char *command, uint64_t address, unsigned size_B,
               unsigned alignment_B)
{
   if (address % alignment_B) {
      violation("misaligned", "%s at 0x%" PRIx64 " needs %u-byte alignment",
                command, address, alignment_B);
      address -= address % alignment_B;
   }

   uint8_t *memory = gpu_memory(address, size_B, NULL);
   if (!memory) {
      violation("out-of-bounds",
                "%s: %u bytes at 0x%" PRIx64
                " lie in no buffer of batch %" PRIu64,
                command, size_B, address, gpu.job->serial);
   }
   return memory;
}

/* Returns true if the GPU command named `command` asks for the GPU's global
 * address space (GTT) on Gen7 or later, where a program's batch may use only
 * its own address space. The request is then logged as a mistake of the driver,
 * and the caller must skip the command's memory access.
 */
bool
refuse_global_gtt(const char *command, bool wants_global)
{
   if (!wants_global || sim.device->verx10 < 70)
      return false;

   violation("privileged", "%s addresses the global GTT", command);
   return true;
}

bool
writes_dropped(void)
{
   return gpu.job->unprivileged && options.demoted_drops_writes;
}

void
check_stalled(const char *what, bool needs_end_of_pipe)
{
   if (gpu.work_since_stall) {
      violation(
         "no-stall",
         "%s in batch %" PRIu64
         " follows work with no stall; put a stalling PIPE_CONTROL before it",
         what, gpu.job->serial);
   } else if (needs_end_of_pipe && gpu.end_of_pipe.incomplete) {
      violation("no-sync",
                "%s in batch %" PRIu64
                " follows work with no complete end-of-pipe sync; stall with a "
                "write, then load a register from that address",
                what, gpu.job->serial);
   }
}
