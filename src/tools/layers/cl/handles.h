/* SPDX-License-Identifier: MIT */

/*
 * What the layer knows of the runtime's objects, by handle. An entry outlives
 * its object, since an event may still name a released queue, and serves the
 * next object at that address. So a pointer to an entry stays valid.
 */

#pragma once

#include <stddef.h>

/* Every entry starts with a member that holds its handle. */
struct handles {
   void *tree;
   size_t entry_B;
};

/* Both need the layer's lock. A new entry is zero but for its handle. NULL if
 * there is no entry, or no memory for one.
 */
void *handles_find(const struct handles *handles, void *handle);
void *handles_find_or_add(struct handles *handles, void *handle);
