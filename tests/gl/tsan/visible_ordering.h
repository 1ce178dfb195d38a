/* SPDX-License-Identifier: MIT */

/* Mesa tests its fences with relaxed loads, and frees a contended lock with a
 * plain store. Both order memory on x86, but not for ThreadSanitizer.
 */

#ifndef VISIBLE_ORDERING_H
#define VISIBLE_ORDERING_H

#include "util/simple_mtx.h"

#undef p_atomic_read_relaxed
#define p_atomic_read_relaxed p_atomic_read

static inline void
unlock_with_release(simple_mtx_t *lock)
{
   __atomic_store_n(&lock->val, 0, __ATOMIC_RELEASE);
   futex_wake(&lock->val, 1);
}

#define simple_mtx_unlock unlock_with_release

#endif
