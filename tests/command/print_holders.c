/* SPDX-License-Identifier: MIT */

/* The simulator's stream is no real i915 file, so the search for its holder is
 * tried on a made-up /proc.
 */

#include <stdio.h>
#include <stdlib.h>

#include "../../src/tools/gpu/doctor/holders.h"

int
main(int argc, char **argv)
{
   char *holders = find_stream_holders(argv[1]);
   puts(holders);
   free(holders);
   return 0;
}
