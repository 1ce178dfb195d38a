/* SPDX-License-Identifier: MIT */

/* What the two sources of commands, a spool and a saved profile, provide. */

#pragma once

#include <glib.h>

#include "opencl.h"
#include "profiler/json_values.h"

/* Each source's struct starts with this. */
struct opencl {
   /* The arrays "platforms", "devices", "queues" and "programs". The indexes
    * from queues to devices, and from commands to queues, are valid.
    */
   json_t *inventory;
   uint64_t first_ns;
   json_t *repeats; /* for each later run of --repeat, its totals; or NULL */

   void (*read)(const struct opencl *opencl, uint64_t origin_ns,
                command_visitor *visit, void *data);
   void (*clear)(struct opencl *opencl);
};

static inline json_t *
inventory_item(const json_t *inventory, const char *list, size_t index)
{
   return json_array_get(json_object_get(inventory, list), index);
}

static inline size_t
inventory_count(const json_t *inventory, const char *list)
{
   return json_array_size(json_object_get(inventory, list));
}

static inline unsigned
inventory_device_of(const json_t *inventory, unsigned queue)
{
   return member_index(inventory_item(inventory, "queues", queue), "device",
                       UINT_MAX);
}
