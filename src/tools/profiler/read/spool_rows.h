/* SPDX-License-Identifier: MIT */

/* The contexts' spools of all rounds as one list, in the order of frames. */

#pragma once

#include "spool_tables.h"

void spool_read_rows(const struct profile *profile,
                     const struct spool_tables *tables, unsigned run,
                     const struct visitor *visitor);
