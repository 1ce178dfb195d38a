/* SPDX-License-Identifier: MIT */

#include "name_map.h"

#include <search.h>
#include <stdlib.h>

static int
compare_names(const void *a, const void *b)
{
   const GLuint first = *(const GLuint *)a, second = *(const GLuint *)b;
   return (first > second) - (first < second);
}

void *
name_map_find(const struct name_map *map, GLuint name)
{
   void *const *node = tfind(&name, &map->root, compare_names);
   return node ? *node : NULL;
}

void *
name_map_get(struct name_map *map, GLuint name, size_t size_B)
{
   GLuint *item = name_map_find(map, name);
   if (item || !(item = calloc(1, size_B)))
      return item;

   *item = name;
   if (tsearch(item, &map->root, compare_names))
      return item;
   free(item);
   return NULL;
}

void
name_map_remove(struct name_map *map, GLuint name)
{
   void *item = name_map_find(map, name);
   tdelete(&name, &map->root, compare_names);
   free(item);
}

void
name_map_clear(struct name_map *map)
{
   tdestroy(map->root, free);
   map->root = NULL;
}
