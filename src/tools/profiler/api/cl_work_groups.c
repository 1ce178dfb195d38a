/* SPDX-License-Identifier: MIT */

#include "cl_work_groups.h"

#include <inttypes.h>
#include <string.h>

#define MIN_LANE_SHARE 0.9

/* A kernel that runs for less than this time is dominated by the overhead of
 * launching it. The user is not advised to spread such a kernel over more
 * compute units, since that would not help.
 */
#define WORTH_SPREADING_NS 100e3

/* Returns advice if work groups of "size" items leave many SIMD lanes idle, and
 * otherwise NULL. A device runs a group's items in batches of the kernel's
 * preferred multiple, so a size that is no multiple of that leaves some of the
 * last batch unused.
 */
static const char *
advise_on_lanes(const struct row *launch, double size)
{
   const double multiple = row_value(launch, KNOWN_PREFERRED_MULTIPLE);
   const double share = size / (ceil(size / multiple) * multiple);
   if (!isless(share, MIN_LANE_SHARE) ||
       row_value(launch, KNOWN_WORK_ITEMS) <= multiple)
      return NULL;
   return text_printf("a work group of %.0f uses %.0f%% of the lanes that it "
                      "takes up; make it a multiple of %.0f",
                      size, 100 * share, multiple);
}

static const char *
advise_on_spread(const struct row *launch, double groups,
                 const struct device *device)
{
   if (!isless(groups, 0.75 * device->compute_units) ||
       row_value(launch, KNOWN_GPU_TIME) < WORTH_SPREADING_NS)
      return NULL;
   return text_printf("its work fills at most %.0f of the device's %.0f "
                      "compute units; launch more work groups",
                      groups, device->compute_units);
}

static const char *
advise_on_local_memory(const struct row *launch, double size,
                       const struct device *device)
{
   const double used_B = row_value(launch, KNOWN_LOCAL_MEMORY);
   if (strcmp(device->type, "GPU") != 0 ||
       !isgreater(used_B, device->local_memory_B / 2) ||
       size > device->max_work_group / 8)
      return NULL;
   return text_printf(
      "a work group of only %.0f takes %.0f of the %.0f bytes of local memory, "
      "so few items run at once; use less, or larger groups",
      size, used_B, device->local_memory_B);
}

/* Returns advice if the runtime is left to choose the work group size but has
 * no good choice, and otherwise NULL. The work group size must divide the
 * global size, so the runtime has to choose tiny groups if the global size has
 * no divisor between the kernel's preferred multiple and its largest group
 * size.
 */
static const char *
advise_on_divisors(const struct row *launch)
{
   const int64_t items = launch->global_size.of[0];
   const double multiple = row_value(launch, KNOWN_PREFERRED_MULTIPLE);
   const double limit =
      fmin(row_value(launch, KNOWN_MAX_WORK_GROUP), UINT16_MAX);
   if (launch->global_size.count != 1 ||
       !(multiple >= 2 && multiple <= limit) || (double)items <= limit)
      return NULL;

   for (int64_t size = (int64_t)multiple; (double)size <= limit; size++) {
      if (items % size == 0)
         return NULL;
   }
   return text_printf(
      "no work group from %.0f to %.0f divides its %" PRId64
      " items, so the runtime may choose tiny ones; round the global size up",
      multiple, limit, items);
}

const char *
cl_advise_on_work_groups(const struct row *launch, const struct device *device)
{
   const double items = row_value(launch, KNOWN_WORK_ITEMS);
   if (!isgreater(items, 0))
      return NULL;

   double size = launch->local_size.count > 0;
   for (unsigned i = 0; i < launch->local_size.count; i++)
      size *= (double)launch->local_size.of[i];

   const char *advice =
      size > 0 ? advise_on_lanes(launch, size) : advise_on_divisors(launch);
   if (!advice && size > 0)
      advice = advise_on_local_memory(launch, size, device);

   /* If the runtime chooses the group size, assume that it is at least the
    * kernel's preferred multiple.
    */
   const double smallest =
      size > 0 ? size : row_value(launch, KNOWN_PREFERRED_MULTIPLE);
   return advice ? advice
                 : advise_on_spread(launch, ceil(items / smallest), device);
}
