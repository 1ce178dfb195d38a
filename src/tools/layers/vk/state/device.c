/* SPDX-License-Identifier: MIT */

#include "device.h"

#include <string.h>

/* The lists of the layer's structs for all Vulkan instances and devices. An
 * entry is never unlinked or freed, but is reused for a later instance or
 * device, so the lists can be read without a lock.
 */
static struct registration *_Atomic instances, *_Atomic devices;

/* While an instance or a device is being set up, its registration::key points
 * to this variable. That marks the entry as in use, yet matches no handle.
 */
static char reserved;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local volatile bool is_locked_here;

void
queues_lock(void)
{
   is_locked_here = true;
   pthread_mutex_lock(&lock);
}

void
queues_unlock(void)
{
   pthread_mutex_unlock(&lock);
   is_locked_here = false;
}

bool
queues_are_locked_here(void)
{
   return is_locked_here;
}

static void *
reserve(struct registration *_Atomic *list, size_t size_B)
{
   for (struct registration *entry = *list; entry; entry = entry->next) {
      void *unused = NULL;
      if (atomic_compare_exchange_strong(&entry->key, &unused, &reserved)) {
         memset(entry + 1, 0, size_B - sizeof(*entry));
         return entry;
      }
   }

   struct registration *entry = calloc(1, size_B);
   if (entry) {
      entry->key = &reserved;
      entry->next = *list;
      while (!atomic_compare_exchange_weak(list, &entry->next, entry))
         continue;
   }
   return entry;
}

struct instance *
instance_new(void)
{
   return reserve(&instances, sizeof(struct instance));
}

struct device *
device_new(void)
{
   struct device *device = reserve(&devices, sizeof(*device));
   if (device) {
      pthread_rwlock_init(&device->objects_lock, NULL);
      pthread_mutex_init(&device->spares_lock, NULL);
   }
   return device;
}

void
registration_publish(struct registration *registration, const void *handle)
{
   registration->key = dispatch_key(handle);
}

void
registration_withdraw(struct registration *registration)
{
   registration->key = NULL;
}

static void *
find(struct registration *entry, const void *handle)
{
   while (entry && entry->key != dispatch_key(handle))
      entry = entry->next;
   return entry;
}

struct instance *
instance_of(const void *handle)
{
   return find(instances, handle);
}

struct device *
device_of(const void *handle)
{
   return find(devices, handle);
}

struct device *
device_next(const struct device *device)
{
   struct registration *entry = device ? device->registration.next : devices;
   while (entry && (!entry->key || entry->key == &reserved ||
                    !((struct device *)entry)->is_measured))
      entry = entry->next;
   return (struct device *)entry;
}

/* Runs in the child after a fork(), and turns profiling off for the Vulkan
 * devices that it has inherited. The child cannot use its parent's devices, and
 * must not write their measurements.
 */
static void
forget_after_fork(void)
{
   lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
   for (struct device *device = NULL; (device = device_next(device));)
      device->is_measured = false;
}

__attribute__((constructor)) static void
prepare_for_forks(void)
{
   pthread_atfork(NULL, NULL, forget_after_fork);
}
