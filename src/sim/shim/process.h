/* SPDX-License-Identifier: MIT */

/* The life of the device in a process. */

#pragma once

#include "common/sim.h"

/* Takes the lock, and starts the device at its first use. */
void device_lock(void);
