/* SPDX-License-Identifier: MIT */

/* The kernel's list of OA configs. A config is the register values of a metric
 * set, which a program uploads before it can open a perf stream with that set.
 * Each is stored as a file in the simulator's root folder, so that, as in the
 * real kernel, it outlives the process that added it and other processes can
 * see it.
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

/* Returns the uploaded counter configuration with this id, or NULL if there is
 * none. The caller frees it.
 */
struct config *config_load(uint64_t id);
void config_lists(const struct config *config,
                  struct register_list lists[LISTS]);
int config_add(struct file *file, void *data);
int config_remove(struct file *file, void *data);
int config_query(struct drm_i915_query_item *item);

/* These functions change the kernel's list of counter configurations as
 * another, privileged process might. In order, they implement the simulator
 * options add_set, remove_set, reuse_id, squat_set and race_open.
 */
void other_process_add_set(const struct known_set *set);
void other_process_remove_set(const struct known_set *set);
void other_process_reuse_id(const struct known_set *set);
void other_process_replace_set(const struct known_set *set);
void other_process_race_open(uint64_t id);
