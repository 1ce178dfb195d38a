/* SPDX-License-Identifier: MIT */

/* The kernel's list of counter configurations ("configs"). Each holds the
 * register values that choose what the GPU's counters count, and a program must
 * upload it before opening an i915 perf stream with it. Each is stored as a
 * file in the simulator's folder of device files, so that, as in the real
 * kernel, it outlives the process that added it and other processes can see it.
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
 * another, privileged process might, to test how a driver copes. `set` is one
 * of Intel's published configurations.
 *
 * - other_process_add_set() uploads `set`, and other_process_remove_set()
 *   removes it.
 * - other_process_reuse_id() removes `set`, and gives its id to a different
 *   configuration.
 * - other_process_replace_set() stores wrong register values under the uuid of
 *   `set`.
 * - other_process_race_open() is called just before a program opens an i915
 *   perf stream with the configuration `id`. If the simulator option race_open
 *   asks for it, that configuration is removed, or its id is given to a
 *   different one.
 */
void other_process_add_set(const struct known_set *set);
void other_process_remove_set(const struct known_set *set);
void other_process_reuse_id(const struct known_set *set);
void other_process_replace_set(const struct known_set *set);
void other_process_race_open(uint64_t id);
