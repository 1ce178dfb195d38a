/* SPDX-License-Identifier: MIT */

/*
 * The arguments and output of the helper program in probe.c, which crocus-perf
 * runs to find out about the GL driver.
 */

#pragma once

#define PROBE_PATH "layer/probe" /* relative to the private folder */

/* With this argument, the helper prints one of the two lines below. It prints
 * nothing if it cannot create a context.
 */
#define PROBE_IDENTIFY       "identify"
#define PROBE_WITH_MODULE    "driver with the counter module"
#define PROBE_WITHOUT_MODULE "driver without the counter module"

/* A driver that has a counter of this name has our counter module, whichever
 * Mesa that was built into.
 */
#define MONITOR_STATUS_COUNTER "Result Status"
