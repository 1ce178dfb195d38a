/* SPDX-License-Identifier: MIT */

#include "rows.h"

#include <string.h>

/* The function names, kernel names and launch details of commands that were
 * recently written to the output file. A command's index in this array is a
 * hash of those values, and is stored in its record as opencl_command::slot.
 * crocus-perf builds the same array as it reads the file, so a record can omit
 * these values if its element already has them. The strings are never freed, so
 * comparing their addresses is enough.
 */
static struct slot {
   const char *call;
   const char *name;
   struct opencl_launch launch;
} slots[OPENCL_SLOT_COUNT];

static bool
is_in_slot(const struct command *command, const struct slot *slot)
{
   return slot->call == command->call && slot->name == command->name &&
          memcmp(&slot->launch, &command->launch, sizeof(slot->launch)) == 0;
}

bool
row_open(const struct command *command, struct open_record *row)
{
   struct opencl_command record = command->record;
   record.slot = ((uintptr_t)command->call + (uintptr_t)command->name +
                  command->launch.global_size[0]) %
                 OPENCL_SLOT_COUNT;

   struct slot *slot = &slots[record.slot];
   struct record_parts parts = {OPENCL_RECORD_COMMAND, &record,
                                .fixed_B = sizeof(record)};
   if (is_in_slot(command, slot))
      return stream_open_record(&parts, row);

   parts.array = &command->launch;
   parts.array_B = sizeof(command->launch);
   parts.texts[0] = command->call;
   parts.texts[1] = command->name;
   if (!stream_open_record(&parts, row))
      return false;
   *slot = (struct slot){command->call, command->name, command->launch};
   return true;
}

void
rows_forget(void)
{
   memset(slots, 0, sizeof(slots));
}
