/* SPDX-License-Identifier: MIT */

/* iris may drop the last reference to a fence that we have held, in another
 * thread and in code that ThreadSanitizer did not compile. That atomic
 * decrement orders the free() after ours, and this makes the order visible.
 */

#include <sanitizer/tsan_interface.h>

#include "iris_context.h"

/* The linker's --wrap chooses these names. */
void destroy_syncobj(
   struct iris_bufmgr *bufmgr,
   struct iris_syncobj *syncobj) __asm__("__real_iris_syncobj_destroy");
void acquire_and_destroy_syncobj(
   struct iris_bufmgr *bufmgr,
   struct iris_syncobj *syncobj) __asm__("__wrap_iris_syncobj_destroy");

void
acquire_and_destroy_syncobj(struct iris_bufmgr *bufmgr,
                            struct iris_syncobj *syncobj)
{
   __tsan_acquire(&syncobj->ref.count);
   destroy_syncobj(bufmgr, syncobj);
}
