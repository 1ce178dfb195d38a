/* SPDX-License-Identifier: MIT */

#include "handles.h"

#include <search.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static int
compare_handles(const void *a, const void *b)
{
   uintptr_t first, second;
   memcpy(&first, a, sizeof(first));
   memcpy(&second, b, sizeof(second));
   return (first > second) - (first < second);
}

void *
handles_find(const struct handles *handles, void *handle)
{
   void **node = tfind(&handle, &handles->tree, compare_handles);
   return node ? *node : NULL;
}

void *
handles_find_or_add(struct handles *handles, void *handle)
{
   void *entry = handles_find(handles, handle);
   if (entry || !(entry = calloc(1, handles->entry_B)))
      return entry;

   memcpy(entry, &handle, sizeof(handle));
   if (tsearch(entry, &handles->tree, compare_handles))
      return entry;
   free(entry);
   return NULL;
}
