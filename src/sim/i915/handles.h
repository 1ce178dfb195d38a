/* SPDX-License-Identifier: MIT */

/* A table that maps handles (small integers from 1) to objects. As in the
 * kernel, a new object gets the lowest free handle, so handles are reused.
 */

#pragma once

#include "common/sim.h"

struct handles {
   void **objects;
   uint32_t capacity, first_free;
};

uint32_t handles_add(struct handles *handles, void *object);
void *handles_get(const struct handles *handles, uint64_t id);
void *handles_remove(struct handles *handles, uint32_t id);
