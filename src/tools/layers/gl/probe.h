/* SPDX-License-Identifier: MIT */

/*
 * The arguments and output of the helper program in probe.c, which crocus-perf
 * runs to find out about the GL driver.
 */

#pragma once

/* The helper program's path, relative to crocus-perf's own folder of libraries.
 */
#define PROBE_PATH "layer/probe"

/* With the argument PROBE_IDENTIFY, the helper program prints one of the other
 * two strings, which say whether the GL driver has our code for hardware
 * counters. It prints nothing if it cannot create a context.
 */
#define PROBE_IDENTIFY       "identify"
#define PROBE_WITH_MODULE    "driver with the counter module"
#define PROBE_WITHOUT_MODULE "driver without the counter module"

/* Only our code for hardware counters (the "counter module") offers a counter
 * of this name. It identifies that code in any build of Mesa.
 */
#define MONITOR_STATUS_COUNTER "Result Status"
