/* SPDX-License-Identifier: MIT */

/* From GL names to structs that start with their name. Zeroed, it is empty. */

#pragma once

#include <GL/gl.h>
#include <stddef.h>

struct name_map {
   void *root;
};

void *name_map_find(const struct name_map *map, GLuint name);

/* Finds it, or adds one that is zeroed but for the name. NULL without memory.
 */
void *name_map_get(struct name_map *map, GLuint name, size_t size_B);

void name_map_remove(struct name_map *map, GLuint name);
void name_map_clear(struct name_map *map);
