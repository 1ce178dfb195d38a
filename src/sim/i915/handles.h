/* SPDX-License-Identifier: MIT */

/* Tables of small ids from 1 up, which are reused as the kernel's are. */

#pragma once

#include "common/sim.h"

struct handles {
   void **objects;
   uint32_t capacity, first_free;
};

uint32_t handles_add(struct handles *handles, void *object);
void *handles_get(const struct handles *handles, uint64_t id);
void *handles_remove(struct handles *handles, uint32_t id);
