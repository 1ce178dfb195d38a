/* SPDX-License-Identifier: MIT */

#pragma once

#include <stdint.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static inline uint64_t
hash_bytes(uint64_t seed, const void *bytes, size_t size_B)
{
   return XXH3_64bits_withSeed(bytes, size_B, seed);
}
