/* SPDX-License-Identifier: MIT */

/* The scenes of cpu_scenes.h in C, with POSIX threads and linked GL calls. */

#include "cpu_scenes.h"

#include <pthread.h>
#include <semaphore.h>

static NOT_INLINED void
rebuild_navmesh(void)
{
   COMPUTE(amount_ms)
      continue;
}

static NOT_INLINED void
load_chunk(void)
{
   rebuild_navmesh();
   NO_TAIL_CALL();
}

static NOT_INLINED void
copy_vertices(void)
{
   static char from[1 << 22], to[sizeof(from)];
   static volatile size_t size_B = sizeof(from);
   FOR_CPU_MS(amount_ms) {
      memcpy(to, from, size_B);
      __asm__ volatile("" : : "r"(to), "r"(from) : "memory");
   }
}

static sem_t job_given, job_done;
static pthread_mutex_t world_lock = PTHREAD_MUTEX_INITIALIZER;
static void (*job)(void);

static void *
do_jobs(void *unused)
{
   pthread_setname_np(pthread_self(), "worker");
   while (sem_wait(&job_given) == 0) {
      job();
      sem_post(&job_done);
   }
   return NULL;
}

static void
start_thread(void *(*routine)(void *))
{
   pthread_t thread;
   require(pthread_create(&thread, NULL, routine, NULL) == 0, "start a thread");
}

static void
start_worker(void)
{
   sem_init(&job_given, 0, 0);
   sem_init(&job_done, 0, 0);
   start_thread(do_jobs);
}

/* The compiler would merge it with a function that had the very same code. */
static NOT_INLINED void
animate_crowd(void)
{
   COMPUTE(amount_ms + 0.001)
      continue;
}

static NOT_INLINED void
wait_for_jobs(void)
{
   job = animate_crowd;
   sem_post(&job_given);
   sem_wait(&job_done);
   NO_TAIL_CALL();
}

static NOT_INLINED void *
mix_audio(void *unused)
{
   pthread_setname_np(pthread_self(), "audio");
   COMPUTE(50)
      continue;
   sem_post(&job_done);
   COMPUTE(1e9)
      continue;
   return NULL;
}

/* The other thread is busier, but no frame waits for it. It gets a head start,
 * because a thread that starts with a wait could be doing the awaited job.
 */
static void
start_worker_and_bystander(void)
{
   start_worker();
   start_thread(mix_audio);
   sem_wait(&job_done);
}

static void
animate_under_lock(void)
{
   pthread_mutex_lock(&world_lock);
   sem_post(&job_done);
   animate_crowd();
   pthread_mutex_unlock(&world_lock);
}

static NOT_INLINED void
lock_world(void)
{
   job = animate_under_lock;
   sem_post(&job_given);
   sem_wait(&job_done);
   pthread_mutex_lock(&world_lock);
   pthread_mutex_unlock(&world_lock);
   sem_wait(&job_done);
}

static void
doze(void)
{
   usleep((useconds_t)(1000 * amount_ms));
}

/* No thread works during this wait, so nothing explains it. */
static NOT_INLINED void
wait_for_sleeper(void)
{
   job = doze;
   sem_post(&job_given);
   sem_wait(&job_done);
   NO_TAIL_CALL();
}

static NOT_INLINED void
set_materials(void)
{
   FOR_CPU_MS(amount_ms) {
      for (int i = 0; i < 2000; i++)
         glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S,
                         i % 2 ? GL_REPEAT : GL_CLAMP_TO_EDGE);
   }
}

static NOT_INLINED void
churn_textures(void)
{
   FOR_CPU_MS(amount_ms) {
      GLuint texture;
      glGenTextures(1, &texture);
      glBindTexture(GL_TEXTURE_2D, texture);
      glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 64, 64);
      glDeleteTextures(1, &texture);
   }
}

static NOT_INLINED void
read_level(void)
{
   static char block[1 << 20];
   const int fd = open(FILE_NAME, O_RDONLY);
   FOR_CPU_MS(amount_ms) {
      if (read(fd, block, sizeof(block)) <= 0)
         lseek(fd, 0, SEEK_SET);
   }
   close(fd);
}

static NOT_INLINED void
touch_level(void)
{
   volatile char *level = map_level_from_disk();
   const double end_ms = clock_ms(CLOCK_MONOTONIC) + amount_ms;
   for (size_t at = 0; at < FILE_B && clock_ms(CLOCK_MONOTONIC) < end_ms;
        at += 4096)
      (void)level[at];
   munmap((void *)level, FILE_B);
}

static double next_frame_ms;

static NOT_INLINED void
sleep_until_next_frame(void)
{
   const double left_ms = next_frame_ms - clock_ms(CLOCK_MONOTONIC);
   if (left_ms > 0)
      usleep((useconds_t)(1000 * left_ms));
   next_frame_ms = clock_ms(CLOCK_MONOTONIC) + amount_ms;
}

static NOT_INLINED void
spin_until_next_frame(void)
{
   while (clock_ms(CLOCK_MONOTONIC) < next_frame_ms)
      continue;
   next_frame_ms = clock_ms(CLOCK_MONOTONIC) + least_ms;
}

static GLuint costly, query;

static void
prepare_query(void)
{
   GLint plain;
   glGetIntegerv(GL_CURRENT_PROGRAM, &plain);
   glGenQueries(1, &query);
   costly = make_costly_program();
   draw(3);
   glUseProgram(plain);
}

static NOT_INLINED void
test_visibility(void)
{
   GLint plain;
   GLuint passed;
   glGetIntegerv(GL_CURRENT_PROGRAM, &plain);
   glUseProgram(costly);
   glViewport(0, 0, 64, 64);

   /* A software renderer's work is CPU time, which a busy machine delays. */
   const bool is_software =
      strstr((const char *)glGetString(GL_RENDERER), "llvmpipe");
   FOR_MS(is_software ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC, amount_ms) {
      glBeginQuery(GL_SAMPLES_PASSED, query);
      draw(30);
      glEndQuery(GL_SAMPLES_PASSED);
      glGetQueryObjectuiv(query, GL_QUERY_RESULT, &passed);
   }
   glViewport(0, 0, 8, 8);
   glUseProgram(plain);
}

int
main(int argc, char **argv)
{
   static const struct scene scenes[] = {
      {"function", NULL, load_chunk},
      {"memcpy", NULL, copy_vertices},
      {"worker", start_worker, wait_for_jobs},
      {"bystander", start_worker_and_bystander, wait_for_jobs},
      {"lock", start_worker, lock_world},
      {"state", NULL, set_materials},
      {"objects", NULL, churn_textures},
      {"starved", start_rivals, compete},
      {"file", write_level, read_level},
      {"faults", write_level, touch_level},
      {"sleep", NULL, sleep_until_next_frame},
      {"spin", NULL, spin_until_next_frame},
      {"unexplained", start_worker, wait_for_sleeper},
      {"query", prepare_query, test_visibility},
      {0},
   };
   return play(scenes, argc, argv);
}
