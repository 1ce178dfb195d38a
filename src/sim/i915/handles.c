/* SPDX-License-Identifier: MIT */

#include "i915/handles.h"

uint32_t
handles_add(struct handles *handles, void *object)
{
   uint32_t id = MAX(handles->first_free, 1);
   while (id < handles->capacity && handles->objects[id])
      id++;

   if (id >= handles->capacity) {
      uint32_t capacity = MAX(64, 2 * handles->capacity);
      void **objects = sim_alloc(capacity * sizeof(*objects));
      for (uint32_t i = 0; i < handles->capacity; i++)
         objects[i] = handles->objects[i];
      free(handles->objects);
      handles->objects = objects;
      handles->capacity = capacity;
   }

   handles->objects[id] = object;
   handles->first_free = id + 1;
   return id;
}

void *
handles_get(const struct handles *handles, uint64_t id)
{
   return id < handles->capacity ? handles->objects[id] : NULL;
}

void *
handles_remove(struct handles *handles, uint32_t id)
{
   void *object = handles_get(handles, id);
   if (object) {
      handles->objects[id] = NULL;
      handles->first_free = MIN(handles->first_free, id);
   }
   return object;
}
