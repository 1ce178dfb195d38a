/* SPDX-License-Identifier: MIT */

/*
 * From an object's name or handle to what a layer knows of it. Zeroed, a map is
 * empty. An item stays where it is until it is removed.
 *
 * This is uthash, not GLib, which would end the program when memory runs out
 * and might clash with the program's own copy.
 */

#pragma once

#include <stddef.h>
#include <stdint.h>

struct id_map {
   struct id_entry *entries;
};

void *id_map_find(const struct id_map *map, uint64_t id);

/* Finds the item, or adds a zeroed one. NULL without memory. */
void *id_map_get(struct id_map *map, uint64_t id, size_t size_B);

/* Steps through the items, from NULL to NULL. */
void *id_map_next(const struct id_map *map, void *item);

void id_map_remove(struct id_map *map, uint64_t id);
void id_map_clear(struct id_map *map);
size_t id_map_count(const struct id_map *map);
