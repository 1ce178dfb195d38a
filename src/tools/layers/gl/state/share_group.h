/* SPDX-License-Identifier: MIT */

/* What the layer knows of the objects that several contexts may share. */

#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "capture/id_map.h"

#define DELETION_SLOTS 1024

struct share_group {
   _Atomic unsigned references;
   pthread_mutex_t lock; /* never held across a GL call */
   struct id_map programs;
   struct id_map lists;
   struct id_map program_names; /* in the trace; shaders are among them */
   struct id_map texture_names;
   _Atomic bool has_resident_memory; /* which any shader may write to */

   /* See bindings.h. */
   pthread_mutex_t deletion_lock;
   _Atomic uint64_t deletion_count;
   uint64_t deleted_at[DELETION_SLOTS]; /* that count, by a hash of the name */
};

/* A reference to that group, or to a new one for NULL. NULL without memory. */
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
