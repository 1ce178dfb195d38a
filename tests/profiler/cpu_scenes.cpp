// SPDX-License-Identifier: MIT

// The scenes of cpu_scenes.h in C++, with the standard library's threads,
// streams and clocks, and GL calls through eglGetProcAddress.

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <fstream>
#include <mutex>
#include <thread>
#include <vector>

extern "C" {
#include "subject.h"
}

#include "cpu_scenes.h"

using steady = std::chrono::steady_clock;

static steady::duration
amount()
{
   return std::chrono::microseconds(long(1000 * amount_ms));
}

namespace world {

struct Navmesh {
   // Its time is in std::sort, which the compiler has copied into the program.
   static NOT_INLINED void rebuild()
   {
      std::vector<unsigned> cells(20000);
      FOR_CPU_MS(amount_ms) {
         for (size_t i = 0; i < cells.size(); i++)
            cells[i] = unsigned(i) * 2654435761u;
         std::sort(cells.begin(), cells.end());
      }
   }
};

NOT_INLINED void
load_chunk()
{
   Navmesh::rebuild();
   NO_TAIL_CALL();
}

struct Crowd {
   static NOT_INLINED void animate()
   {
      COMPUTE(amount_ms)
         continue;
   }
};

NOT_INLINED void
read_level()
{
   std::vector<char> block(1 << 20);
   FOR_CPU_MS(amount_ms) {
      std::ifstream file(FILE_NAME, std::ios::binary);
      for (int i = 0; i < 4; i++)
         file.read(block.data(), std::streamsize(block.size()));
   }
}

} // namespace world

class Jobs {
 public:
   // It is never destroyed, because its thread is still waiting at the exit.
   static Jobs &get()
   {
      static Jobs *const jobs = new Jobs;
      return *jobs;
   }

   NOT_INLINED void run_and_wait(void (*new_job)())
   {
      std::unique_lock<std::mutex> guard(lock);
      job = new_job;
      changed.notify_all();
      changed.wait(guard, [this] { return !job; });
   }

 private:
   Jobs()
   {
      std::thread([this] { work(); }).detach();
   }

   void work()
   {
      pthread_setname_np(pthread_self(), "worker");
      for (std::unique_lock<std::mutex> guard(lock);;) {
         changed.wait(guard, [this] { return job; });
         guard.unlock();
         job();
         guard.lock();
         job = nullptr;
         changed.notify_all();
      }
   }

   std::mutex lock;
   std::condition_variable changed;
   void (*job)() = nullptr;
};

static NOT_INLINED void
join_animation()
{
   std::thread([] {
      pthread_setname_np(pthread_self(), "worker");
      world::Crowd::animate();
   }).join();
}

struct Renderer {
   static NOT_INLINED void set_materials()
   {
      static const auto set_parameter =
         reinterpret_cast<void (*)(GLenum, GLenum, GLint)>(
            eglGetProcAddress("glTexParameteri"));
      FOR_CPU_MS(amount_ms) {
         for (int i = 0; i < 2000; i++)
            set_parameter(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S,
                          i % 2 ? GL_REPEAT : GL_CLAMP_TO_EDGE);
      }
   }
};

struct Limiter {
   static inline steady::time_point next_frame;

   static NOT_INLINED void sleep()
   {
      std::this_thread::sleep_until(next_frame);
      next_frame = steady::now() + amount();
   }

   static NOT_INLINED void spin()
   {
      while (steady::now() < next_frame)
         continue;
      next_frame = steady::now() + std::chrono::milliseconds(long(least_ms));
   }
};

int
main(int argc, char **argv)
{
   const auto start_worker = [] { Jobs::get(); };
   const scene scenes[] = {
      {"function", nullptr, world::load_chunk},
      {"worker", start_worker,
       [] { Jobs::get().run_and_wait(world::Crowd::animate); }},
      {"join", nullptr, join_animation},
      {"state", nullptr, Renderer::set_materials},
      {"starved", start_rivals, compete},
      {"file", write_level, world::read_level},
      {"sleep", nullptr, Limiter::sleep},
      {"spin", nullptr, Limiter::spin},
      {"unexplained", start_worker,
       [] {
          Jobs::get().run_and_wait(
             [] { std::this_thread::sleep_for(amount()); });
       }},
      {},
   };
   return play(scenes, argc, argv);
}
