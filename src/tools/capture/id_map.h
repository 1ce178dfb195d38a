/* SPDX-License-Identifier: MIT */

/*
 * A hash table from an object's name or handle to the profiler's data about
 * that object. A zeroed struct is an empty map. Items never move in memory.
 *
 * It uses uthash, because GLib aborts when memory runs out, and might clash
 * with the program's own copy of GLib.
 */

#pragma once

#include <stddef.h>
#include <stdint.h>

struct id_map {
   struct id_entry *entries;
};

void *id_map_find(const struct id_map *map, uint64_t id);

/* Finds the item, or adds a zeroed one. Returns NULL if memory runs out. */
void *id_map_get(struct id_map *map, uint64_t id, size_t size_B);

/* Iterates: pass NULL to get the first item. Returns NULL after the last. */
void *id_map_next(const struct id_map *map, void *item);

void id_map_remove(struct id_map *map, uint64_t id);
void id_map_clear(struct id_map *map);
size_t id_map_count(const struct id_map *map);
