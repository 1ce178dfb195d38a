/* SPDX-License-Identifier: MIT */

#include "i915/kernel.h"

struct kernel kernel;
