/* SPDX-License-Identifier: MIT */

#pragma once

#include <jansson.h>

/* To standard output. Each takes the value's reference. */
void print_json(json_t *value);
void print_json_line(json_t *value);
