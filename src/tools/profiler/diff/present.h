/* SPDX-License-Identifier: MIT */

/* Prints the result of `diff` or `compare`, and writes the files of -o. */

#pragma once

#include "gate.h"

/* Checks the files of -o before any work is done. Returns false after an error
 * message.
 */
bool present_check(const struct gate_options *options);

/* The gate must have been judged. Returns the exit status. */
int present(const struct gate *gate);
