/* SPDX-License-Identifier: MIT */

#include "scene.h"

static KEEP void
WORK(void)
{
   spin(120);
}

void
run(void)
{
   WORK();
   STAY();
}
