/* SPDX-License-Identifier: MIT */

/* What the command and the program in probe.c say to each other. */

#pragma once

#define PROBE_PATH "layer/probe" /* within the private folder */

/* With this argument it prints one of the two answers, if it gets a context. */
#define PROBE_IDENTIFY       "identify"
#define PROBE_WITH_MODULE    "driver with the counter module"
#define PROBE_WITHOUT_MODULE "driver without the counter module"

/* The counter by which our module is known, in whichever Mesa it is built. */
#define MONITOR_STATUS_COUNTER "Result Status"
