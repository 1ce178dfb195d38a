/* SPDX-License-Identifier: MIT */

/*
 * The arguments and output of the helper program in probe.c, which crocus-perf
 * runs to find out about the GL driver.
 */

#pragma once

/* The helper program's path, relative to crocus-perf's own folder of libraries.
 */
#define PROBE_PATH "layer/probe"

/* When the helper program in probe.c is given the argument PROBE_IDENTIFY, it
 * prints PROBE_WITH_MODULE if the GL driver has this project's code for
 * hardware counters, and PROBE_WITHOUT_MODULE if not. It prints nothing if it
 * cannot create a context.
 */
#define PROBE_IDENTIFY       "identify"
#define PROBE_WITH_MODULE    "driver with the counter module"
#define PROBE_WITHOUT_MODULE "driver without the counter module"

/* The name of a GL_AMD_performance_monitor counter that only this project's
 * driver code (the "counter module") offers. If a build of Mesa lists this
 * counter, it has that code.
 */
#define MONITOR_STATUS_COUNTER "Result Status"
