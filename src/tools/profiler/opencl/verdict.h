/* SPDX-License-Identifier: MIT */

#pragma once

#include <jansson.h>

/* What holds the program back, judged from the rest of the "opencl" member. */
json_t *opencl_judge(const json_t *member);

/* The reason for each bottleneck, for the page's verdict on a range. */
json_t *opencl_advice(void);
