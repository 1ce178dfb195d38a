/* SPDX-License-Identifier: MIT */

#include "work_groups.h"

#include <math.h>
#include <string.h>

#include "source.h"

#define MIN_LANE_SHARE 0.9

/* A shorter launch is bound by its overhead, however it is cut up. */
#define WORTH_SPREADING_NS 100e3

static double
group_size(const struct work_sizes *sizes)
{
   double size = 1;
   for (unsigned i = 0; i < sizes->dimensions; i++)
      size *= (double)sizes->local[i];
   return size;
}

/* A device runs a group's items in batches of the preferred multiple. */
static char *
advise_on_lanes(const struct command *launch, double size)
{
   const double multiple = launch->values[COMMAND_PREFERRED_MULTIPLE];
   const double share = size / (ceil(size / multiple) * multiple);
   if (!isless(share, MIN_LANE_SHARE) ||
       launch->values[COMMAND_WORK_ITEMS] <= multiple)
      return NULL;
   return g_strdup_printf("a work group of %.0f uses %.0f%% of the lanes that "
                          "it takes up; make it a multiple of %.0f",
                          size, 100 * share, multiple);
}

static char *
advise_on_spread(const struct command *launch, double groups,
                 const json_t *device)
{
   const double units = member_number(device, "compute_units");
   if (!isless(groups, 0.75 * units) ||
       launch->values[COMMAND_GPU_TIME] < WORTH_SPREADING_NS)
      return NULL;
   return g_strdup_printf("its work fills at most %.0f of the device's %.0f "
                          "compute units; launch more work groups",
                          groups, units);
}

static char *
advise_on_local_memory(const struct command *launch, double size,
                       const json_t *device)
{
   const double used_B = launch->values[COMMAND_LOCAL_MEMORY];
   const double limit_B = member_number(device, "local_memory");
   if (strcmp(member_text(device, "type"), "GPU") != 0 ||
       !isgreater(used_B, limit_B / 2) ||
       size > member_number(device, "max_work_group") / 8)
      return NULL;
   return g_strdup_printf("a work group of only %.0f takes %.0f of the %.0f "
                          "bytes of local memory, so few items run at once; "
                          "use less, or larger groups",
                          size, used_B, limit_B);
}

/* Uniform groups have to divide the global size. */
static char *
advise_on_divisors(const struct command *launch)
{
   const uint64_t items = launch->sizes.global[0];
   const double multiple = launch->values[COMMAND_PREFERRED_MULTIPLE];
   const double limit =
      fmin(launch->values[COMMAND_MAX_WORK_GROUP], UINT16_MAX);
   if (launch->sizes.dimensions != 1 || !(multiple >= 2 && multiple <= limit) ||
       (double)items <= limit)
      return NULL;

   for (uint64_t size = multiple; (double)size <= limit; size++) {
      if (items % size == 0)
         return NULL;
   }
   return g_strdup_printf("no work group from %.0f to %.0f divides its "
                          "%" G_GUINT64_FORMAT " items, so the runtime may "
                          "choose tiny ones; round the global size up",
                          multiple, limit, items);
}

char *
work_groups_advice(const struct command *launch, const json_t *device)
{
   const double items = launch->values[COMMAND_WORK_ITEMS];
   if (!isgreater(items, 0))
      return NULL;

   const double size = group_size(&launch->sizes);
   char *advice =
      size > 0 ? advise_on_lanes(launch, size) : advise_on_divisors(launch);
   if (!advice && size > 0)
      advice = advise_on_local_memory(launch, size, device);

   /* A runtime that chooses makes no group smaller than it prefers. */
   const double smallest =
      size > 0 ? size : launch->values[COMMAND_PREFERRED_MULTIPLE];
   return advice ? advice
                 : advise_on_spread(launch, ceil(items / smallest), device);
}
