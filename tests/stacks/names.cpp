/* SPDX-License-Identifier: MIT */

/* Functions whose names take demangling or debug information. */

#include "scene.h"

namespace world {

struct Crowd {
   __attribute__((always_inline)) void steer(int ms) const
   {
      spin(ms);
   }

   KEEP void animate(long ms) const;
};

void
Crowd::animate(long ms) const
{
   steer(ms);
}

template <typename Item>
KEEP Item
sort_all(Item ms)
{
   spin(ms);
   return ms;
}

namespace {

__attribute__((always_inline)) inline void
tidy_up()
{
   spin(60);
}

} // namespace
} // namespace world

int
main()
{
   MARK("animate", world::Crowd().animate(100));
   world::sort_all<int>(60);
   world::tidy_up();
   return 0;
}
