/* SPDX-License-Identifier: MIT */

/* The shim/ folder connects the simulator to a program. It replaces libc's
 * functions, such as open(), ioctl() and mmap(), and passes the calls that
 * concern the GPU to the simulated kernel driver. Working at this level needs
 * no kernel module and no privilege, and leaves the program and its GL driver
 * unchanged.
 *
 * process.c starts the device when it is first used, and handles fork() and
 * exit().
 */

#pragma once

#include "common/sim.h"

/* Takes the simulator's lock, and starts the simulated GPU if this is its first
 * use in the process.
 */
void device_lock(void);
