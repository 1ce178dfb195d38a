/* SPDX-License-Identifier: MIT */

/* The end of `diff` and `compare`: the terminal's output, and the files. */

#pragma once

#include "gate.h"

/* Checks the files of -o before any work is done. False after a message. */
bool present_check(const struct gate_options *options);

/* Takes a judged gate, and returns the exit status. */
int present(const struct gate *gate);
