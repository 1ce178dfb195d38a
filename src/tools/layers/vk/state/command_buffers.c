/* SPDX-License-Identifier: MIT */

#include "command_buffers.h"

struct command_pool {
   uint32_t family;
   bool is_protected;
   struct command_buffer *buffers;
};

struct command_buffer *_Atomic command_buffer_cache[CACHED_COMMAND_BUFFERS];

/* The structs of freed command buffers, kept for reuse, and their lock. They
 * must outlive their device, because command_buffer_cache may still point to
 * them.
 */
static pthread_mutex_t spares_lock = PTHREAD_MUTEX_INITIALIZER;
static struct command_buffer *spares;

static struct command_buffer *
take_spare(void)
{
   pthread_mutex_lock(&spares_lock);
   struct command_buffer *buffer = spares;
   if (buffer)
      spares = buffer->next;
   pthread_mutex_unlock(&spares_lock);
   return buffer ? buffer : calloc(1, sizeof(*buffer));
}

/* The caller holds objects_lock. */
static void
release(struct command_buffer *buffer)
{
   id_map_remove(&buffer->device->tables[TABLE_COMMAND_BUFFERS],
                 (uintptr_t)buffer->handle);
   buffer->handle = NULL;
   *buffer->link_to_it = buffer->next;
   if (buffer->next)
      buffer->next->link_to_it = buffer->link_to_it;
   recording_unref(buffer->recording);

   pthread_mutex_lock(&spares_lock);
   buffer->next = spares;
   spares = buffer;
   pthread_mutex_unlock(&spares_lock);
}

void
command_pool_add(struct device *device, VkCommandPool pool,
                 const VkCommandPoolCreateInfo *info)
{
   pthread_rwlock_wrlock(&device->objects_lock);
   struct command_pool *entry = id_map_get(&device->tables[TABLE_COMMAND_POOLS],
                                           HANDLE_ID(pool), sizeof(*entry));
   if (entry) {
      entry->family = info->queueFamilyIndex;
      entry->is_protected = info->flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT;
   }
   pthread_rwlock_unlock(&device->objects_lock);
}

void
command_pool_remove(struct device *device, VkCommandPool pool)
{
   struct id_map *pools = &device->tables[TABLE_COMMAND_POOLS];
   pthread_rwlock_wrlock(&device->objects_lock);
   const struct command_pool *entry = id_map_find(pools, HANDLE_ID(pool));
   while (entry && entry->buffers)
      release(entry->buffers);
   id_map_remove(pools, HANDLE_ID(pool));
   pthread_rwlock_unlock(&device->objects_lock);
}

void
command_pools_clear(struct device *device)
{
   const struct id_map *pools = &device->tables[TABLE_COMMAND_POOLS];
   for (struct command_pool *pool = NULL; (pool = id_map_next(pools, pool));) {
      while (pool->buffers)
         release(pool->buffers);
   }
}

bool
command_buffer_add(struct device *device, VkCommandBuffer handle,
                   const VkCommandBufferAllocateInfo *info)
{
   struct id_map *buffers = &device->tables[TABLE_COMMAND_BUFFERS];
   pthread_rwlock_wrlock(&device->objects_lock);
   struct command_pool *pool = id_map_find(&device->tables[TABLE_COMMAND_POOLS],
                                           HANDLE_ID(info->commandPool));
   struct command_buffer **entry =
      pool ? id_map_get(buffers, (uintptr_t)handle, sizeof(void *)) : NULL;
   struct command_buffer *buffer = entry ? take_spare() : NULL;
   if (buffer) {
      *entry = buffer;
      buffer->device = device;
      buffer->recorder = (struct recorder){0};
      buffer->recording = NULL;
      buffer->is_secondary = info->level == VK_COMMAND_BUFFER_LEVEL_SECONDARY;
      buffer->is_protected = pool->is_protected;
      buffer->family = device_family(device, pool->family);
      buffer->next = pool->buffers;
      buffer->link_to_it = &pool->buffers;
      if (buffer->next)
         buffer->next->link_to_it = &buffer->next;
      pool->buffers = buffer;
      buffer->handle = handle;
   } else {
      id_map_remove(buffers, (uintptr_t)handle);
   }
   pthread_rwlock_unlock(&device->objects_lock);
   return buffer;
}

void
command_buffer_remove(struct device *device, VkCommandBuffer handle)
{
   pthread_rwlock_wrlock(&device->objects_lock);
   struct command_buffer **entry =
      id_map_find(&device->tables[TABLE_COMMAND_BUFFERS], (uintptr_t)handle);
   if (entry)
      release(*entry);
   pthread_rwlock_unlock(&device->objects_lock);
}

struct command_buffer *
command_buffer_of(VkCommandBuffer handle)
{
   struct command_buffer *buffer = command_buffer_if_cached(handle);
   if (buffer)
      return buffer;

   struct device *device = device_of(handle);
   pthread_rwlock_rdlock(&device->objects_lock);
   struct command_buffer **entry =
      id_map_find(&device->tables[TABLE_COMMAND_BUFFERS], (uintptr_t)handle);
   buffer = entry ? *entry : NULL;
   pthread_rwlock_unlock(&device->objects_lock);
   command_buffer_cache[(uint32_t)(uintptr_t)handle % CACHED_COMMAND_BUFFERS] =
      buffer;
   return buffer;
}
