/* SPDX-License-Identifier: MIT */

/* OA configs. They are files in the root folder, so that they outlive their
 * creator and other processes see them.
 */

#pragma once

#include "gpu/wiring.h"
#include "i915/files.h"
#include "i915/user.h"

struct config {
   char uuid[UUID_LENGTH];
   uint32_t counts[LISTS];
   uint32_t pairs[];
};

bool perf_is_permitted(void);
/* The caller frees it. NULL if there is none. */
struct config *config_load(uint64_t id);
void config_lists(const struct config *config,
                  struct register_list lists[LISTS]);
int config_add(struct file *file, void *data);
int config_remove(struct file *file, void *data);
int config_query(struct drm_i915_query_item *item);
/* What another process might do. */
void other_process_add_set(const struct known_set *set);
void other_process_remove_set(const struct known_set *set);
void other_process_reuse_id(const struct known_set *set);
void other_process_replace_set(const struct known_set *set);
void other_process_race_open(uint64_t id);
