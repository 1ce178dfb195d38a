/* SPDX-License-Identifier: MIT */

/* Prints the result of `diff` or `compare`, and writes the files of -o. */

#pragma once

#include "gate.h"

/* Checks that each file named by -o has a known extension and can be written.
 * Returns false after an error message. */
bool present_check(const struct gate_options *options);

/* Prints the result of gate_judge(), and writes it to the files named by -o.
 * Returns the exit status. */
int present(const struct gate *gate);
