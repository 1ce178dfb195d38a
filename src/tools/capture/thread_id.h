/* SPDX-License-Identifier: MIT */

#pragma once

#include <stdint.h>

/* As gettid(), but only a thread's first call enters the kernel. */
uint32_t thread_id(void);
