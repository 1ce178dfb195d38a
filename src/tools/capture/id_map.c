/* SPDX-License-Identifier: MIT */

#include "id_map.h"

/* Fibonacci hashing, which gives well-spread hashes both for small consecutive
 * IDs and for aligned addresses.
 */
#define HASH_FUNCTION(id, size_B, hash)                                        \
   ((hash) = *(const uint64_t *)(id)*UINT64_C(0x9e3779b97f4a7c15) >> 32)
#define HASH_KEYCMP(a, b, size_B)                                              \
   (*(const uint64_t *)(a) != *(const uint64_t *)(b))
#define HASH_NONFATAL_OOM 1
#include <uthash.h>

struct id_entry {
   uint64_t id;
   UT_hash_handle hh;
   _Alignas(8) char item[];
};

void *
id_map_find(const struct id_map *map, uint64_t id)
{
   struct id_entry *entry;
   HASH_FIND(hh, map->entries, &id, sizeof(id), entry);
   return entry ? entry->item : NULL;
}

void *
id_map_get(struct id_map *map, uint64_t id, size_t size_B)
{
   void *item = id_map_find(map, id);
   struct id_entry *entry = item ? NULL : calloc(1, sizeof(*entry) + size_B);
   if (!entry)
      return item;

   entry->id = id;
   HASH_ADD(hh, map->entries, id, sizeof(id), entry);
   if (entry->hh.tbl)
      return entry->item;
   free(entry);
   return NULL;
}

void *
id_map_next(const struct id_map *map, void *item)
{
   struct id_entry *entry = map->entries;
   if (item) {
      entry = (void *)((char *)item - offsetof(struct id_entry, item));
      entry = entry->hh.next;
   }
   return entry ? entry->item : NULL;
}

void
id_map_remove(struct id_map *map, uint64_t id)
{
   struct id_entry *entry;
   HASH_FIND(hh, map->entries, &id, sizeof(id), entry);
   if (entry)
      HASH_DELETE(hh, map->entries, entry);
   free(entry);
}

void
id_map_clear(struct id_map *map)
{
   struct id_entry *entry = map->entries;
   HASH_CLEAR(hh, map->entries);
   for (struct id_entry *next; entry; entry = next) {
      next = entry->hh.next;
      free(entry);
   }
}

size_t
id_map_count(const struct id_map *map)
{
   return HASH_COUNT(map->entries);
}
