/* SPDX-License-Identifier: MIT */

/* What the layer knows about the objects that a group of contexts shares. */

#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "capture/id_map.h"

#define DELETION_SLOTS 1024

struct share_group {
   _Atomic unsigned references;

   /* Protects "programs" and "lists". It is never held during a GL call. */
   pthread_mutex_t lock;

   struct id_map programs;
   struct id_map lists;

   /* When an apitrace file is replayed, these map the names of objects to their
    * names in that file. program_names includes shaders.
    */
   struct id_map program_names;

   struct id_map texture_names;

   /* The program has made a bindless image or buffer resident for writing, so
    * any shader may write to memory. crocus-perf's --explain option, which
    * repeats draws to time them, must then repeat none.
    */
   _Atomic bool has_resident_memory;

   /* deletion_lock, deletion_count and deleted_at track which object names the
    * program has deleted, so that the layer does not unbind an object that it
    * could not bind again by name (see bindings.h). deletion_count is the
    * number of deletions so far.
    */
   pthread_mutex_t deletion_lock;
   _Atomic uint64_t deletion_count;

   /* The value that deletion_count had at each name's last deletion, indexed by
    * a hash of the name.
    */
   uint64_t deleted_at[DELETION_SLOTS];
};

/* Adds a reference to the group and returns it. If "group" is NULL, creates a
 * new one. Returns NULL if out of memory.
 */
static inline struct share_group *
share_group_join(struct share_group *group)
{
   if (!group && (group = calloc(1, sizeof(*group)))) {
      pthread_mutex_init(&group->lock, NULL);
      pthread_mutex_init(&group->deletion_lock, NULL);
   }
   if (group)
      group->references++;
   return group;
}

static inline void
share_group_leave(struct share_group *group)
{
   if (!group || --group->references)
      return;

   id_map_clear(&group->programs);
   id_map_clear(&group->lists);
   id_map_clear(&group->program_names);
   id_map_clear(&group->texture_names);
   pthread_mutex_destroy(&group->lock);
   pthread_mutex_destroy(&group->deletion_lock);
   free(group);
}
