/* SPDX-License-Identifier: MIT */

#pragma once

#include <jansson.h>

/* Both functions print the value to standard output and release the caller's
 * reference to it. print_json() indents it, and print_json_line() puts it on
 * one line.
 */
void print_json(json_t *value);
void print_json_line(json_t *value);
