/* SPDX-License-Identifier: MIT */

/* The commands of a saved profile. */

#include "scratch.h"
#include "source.h"

#define COMMANDS_AT_ONCE 256

struct saved_opencl {
   struct opencl base;
   struct scratch commands; /* struct command, with texts in the chunk below */
   GStringChunk *texts;
};

static void
read_commands(const struct opencl *opencl, uint64_t origin_ns,
              command_visitor *visit, void *data)
{
   const struct scratch *scratch =
      &((const struct saved_opencl *)opencl)->commands;
   struct command commands[COMMANDS_AT_ONCE];
   for (size_t at_B = 0; at_B < scratch->size_B; at_B += sizeof(commands)) {
      const size_t size_B = MIN(sizeof(commands), scratch->size_B - at_B);
      scratch_read(scratch, at_B, commands, size_B);
      for (size_t i = 0; i < size_B / sizeof(*commands); i++)
         visit(&commands[i], data);
   }
}

static void
clear(struct opencl *opencl)
{
   struct saved_opencl *saved = (struct saved_opencl *)opencl;
   scratch_clear(&saved->commands);
   g_string_chunk_free(saved->texts);
}

static bool
is_list_of_objects(const json_t *list)
{
   for (size_t i = 0; i < json_array_size(list); i++) {
      if (!json_is_object(json_array_get(list, i)))
         return false;
   }
   return json_is_array(list);
}

static bool
is_inventory(const json_t *inventory)
{
   const char *name;
   json_t *list;
   json_object_foreach((json_t *)inventory, name, list)
   {
      if (!is_list_of_objects(list))
         return false;
   }

   for (size_t i = 0; i < inventory_count(inventory, "queues"); i++) {
      if (inventory_device_of(inventory, i) >=
          inventory_count(inventory, "devices"))
         return false;
   }
   return inventory_count(inventory, "queues") > 0;
}

struct opencl *
opencl_from_json(json_t *member)
{
   json_t *inventory = json_pack(
      "{sO sO sO sO}", "platforms", json_object_get(member, "platforms"),
      "devices", json_object_get(member, "devices"), "queues",
      json_object_get(member, "queues"), "programs",
      json_object_get(member, "programs"));
   if (!is_inventory(inventory)) {
      json_decref(inventory);
      return NULL;
   }

   struct saved_opencl *saved = g_new(struct saved_opencl, 1);
   *saved = (struct saved_opencl){
      .base = {.inventory = inventory,
               .repeats = json_incref(json_object_get(member, "repeats")),
               .read = read_commands,
               .clear = clear},
      .texts = g_string_chunk_new(4096),
   };
   return &saved->base;
}

bool
opencl_load_row(struct opencl *opencl, const json_t *row)
{
   struct saved_opencl *saved = (struct saved_opencl *)opencl;
   struct command command;
   if (!command_from_json(&command, row) ||
       command.queue >= inventory_count(opencl->inventory, "queues"))
      return false;

   command.call = g_string_chunk_insert_const(saved->texts, command.call);
   command.label = g_string_chunk_insert_const(saved->texts, command.label);
   scratch_append(&saved->commands, &command, sizeof(command));
   return true;
}
