/* SPDX-License-Identifier: MIT */

/* Writes a command's row, leaving out what an earlier row has said. */

#pragma once

#include "pending.h"
#include "stream.h"

/* Needs the lock. False if the row is lost. */
bool row_open(const struct command *command, struct open_record *row);

/* In a forked child, whose stream has no earlier rows. */
void rows_forget(void);
