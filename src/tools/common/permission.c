/* SPDX-License-Identifier: MIT */

#include "permission.h"

#define REMEDY                                                                 \
   "run as root or with CAP_PERFMON, or let every local user watch the whole " \
   "GPU with 'sudo sysctl dev.i915.perf_stream_paranoid=0'"

#define DENIED "this user has no permission for Intel's OA counters: "

static bool
are_all_sets_uploaded(const struct crocus_perf_device *device)
{
   const struct crocus_perf_set *set;
   for (size_t i = 0; (set = crocus_perf_get_set(device, i)); i++) {
      if (!crocus_perf_set_kernel_id(device, set))
         return false;
   }
   return true;
}

const char *
permission_obstacle(const struct crocus_perf_device *device)
{
   if (!device || crocus_perf_check_privilege(device) != CROCUS_PERF_DENIED)
      return NULL;

   switch (crocus_perf_device_info(device)->generation_x10) {
   case 75:
      return are_all_sets_uploaded(device) ? NULL
                                           : DENIED
                "run 'sudo crocus-perf setup' once after each boot, "
                "or " REMEDY;
   case 120:
      return are_all_sets_uploaded(device)
                ? "this user has no permission for the OA counters that read "
                  "Gen12's B and C counters: " REMEDY
                : DENIED REMEDY ". 'sudo crocus-perf setup' is enough for the "
                                "counters that read only A counters";
   default:
      return DENIED REMEDY;
   }
}

const char *
permission_obstacle_of_any_gpu(void)
{
   return "where a GPU has OA counters, the driver offers all of them only "
          "with "
          "permission: " REMEDY;
}
