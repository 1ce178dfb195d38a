/* SPDX-License-Identifier: MIT */

/* The sanitized drivers include this ahead of each of our sources, so that the
 * client can fail our allocations and leave Mesa's alone.
 */

#ifndef FAILING_ALLOCATIONS_H
#define FAILING_ALLOCATIONS_H

#include <malloc.h>
#include <stdlib.h>

__attribute__((visibility("default"))) int gl_client_allocation_fails(void);

#define malloc(size_B) (gl_client_allocation_fails() ? NULL : malloc(size_B))
#define calloc(count, size_B)                                                  \
   (gl_client_allocation_fails() ? NULL : calloc(count, size_B))
#define realloc(memory, size_B)                                                \
   (gl_client_allocation_fails() ? NULL : realloc(memory, size_B))

#endif
