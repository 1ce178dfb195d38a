/* SPDX-License-Identifier: MIT */

/* Usage: activities SCENE [ARGUMENT...]
 *
 * Threads that run and wait in known functions, and print when they did.
 */

#include <alloca.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <threads.h>

#include "scene.h"

#define WORK_MS 120

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static sem_t signalled;

static KEEP void
compute(void)
{
   spin(WORK_MS);
}

static KEEP void
doze(void)
{
   usleep(WORK_MS * 1000);
   STAY();
}

/* Its array is full of the return addresses that earlier calls have left. */
static KEEP void
doze_below_an_array(size_t size_B)
{
   char fixed[600], *varying = alloca(size_B);
   __asm__ volatile("" ::"r"(fixed), "r"(varying) : "memory");
   nanosleep(&(struct timespec){0, WORK_MS * 1000000L}, NULL);
   STAY();
}

/* As Mesa's threads do, it blocks every signal. */
static void *
work(void *unused)
{
   sigset_t all;
   sigfillset(&all);
   pthread_sigmask(SIG_SETMASK, &all, NULL);
   pthread_setname_np(pthread_self(), "worker");
   pthread_mutex_lock(&lock);
   sem_post(&signalled);
   MARK("worker", compute());
   pthread_mutex_unlock(&lock);
   compute();
   sem_post(&signalled);
   compute();
   return NULL;
}

static KEEP void
wait_for_worker(void)
{
   pthread_t worker;
   sem_init(&signalled, 0, 0);
   CHECK(pthread_create(&worker, NULL, work, NULL) == 0);
   sem_wait(&signalled);
   MARK("lock", pthread_mutex_lock(&lock));
   MARK("futex", sem_wait(&signalled));
   MARK("join", pthread_join(worker, NULL));
}

static KEEP void
states(char **arguments)
{
   MARK("compute", compute());
   MARK("sleep", doze());
   MARK("array", doze_below_an_array(200));
   wait_for_worker();
}

/* Waits until another process writes, and then for that process. */
static KEEP void
read_from_child(const char *name, const int ends[2])
{
   if (fork() == 0) {
      doze();
      CHECK(write(ends[1], "", 1) == 1);
      doze();
      _exit(0);
   }
   MARK(name, CHECK(read(ends[0], &(char){0}, 1) == 1));
   MARK("child", wait(NULL));
}

static KEEP void
read_zeros(void)
{
   static char bytes[4 << 20];
   const int fd = open("/dev/zero", O_RDONLY);
   FOR_CPU_MS(200)
      CHECK(read(fd, bytes, sizeof(bytes)) == sizeof(bytes));
}

static KEEP void
files(char **arguments)
{
   int ends[2];
   CHECK(pipe(ends) == 0);
   MARK("poll", poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, WORK_MS));
   read_from_child("pipe", ends);
   CHECK(mkfifo("fifo", 0600) == 0);
   ends[0] = ends[1] = open("fifo", O_RDWR);
   read_from_child("file", ends);
   MARK("kernel", read_zeros());

   const pid_t parent = getpid();
   if (fork() == 0) {
      doze();
      while (kill(parent, SIGCONT) == 0 && getppid() == parent)
         usleep(10000);
      _exit(0);
   }
   MARK("stopped", raise(SIGSTOP));
}

/* Touches pages that are not in memory, and prints how many were major faults.
 */
static KEEP void
faults(char **arguments)
{
   const size_t size_B = 8 << 20;
   const int fd = open("pages", O_RDWR | O_CREAT, 0600);
   char *map = mmap(NULL, size_B, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
   CHECK(map != MAP_FAILED && ftruncate(fd, size_B) == 0);
   memset(map, 1, size_B);
   CHECK(fsync(fd) == 0);
   madvise(map, size_B, MADV_RANDOM);

   FOR_MS(CLOCK_MONOTONIC, 600) {
      madvise(map, size_B, MADV_DONTNEED);
      posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED);
      for (size_t i = 0; i < size_B; i += 4096)
         CHECK(((volatile char *)map)[i] == 1);
   }
   struct rusage usage;
   getrusage(RUSAGE_THREAD, &usage);
   fprintf(stderr, "major faults: %ld\n", usage.ru_majflt);
}

static long long
run_queue_ns(void)
{
   char text[96] = "", *second;
   const int fd = open("/proc/thread-self/schedstat", O_RDONLY);
   CHECK(read(fd, text, sizeof(text) - 1) > 0 && close(fd) == 0);
   strtoll(text, &second, 10);
   return strtoll(second, NULL, 10);
}

/* Shares one core with two other processes. */
static KEEP void
starved(char **arguments)
{
   cpu_set_t one;
   CPU_ZERO(&one);
   CPU_SET(sched_getcpu(), &one);
   CHECK(sched_setaffinity(0, sizeof(one), &one) == 0);
   for (int i = 0; i < 2; i++) {
      if (fork() == 0) {
         MARK("forked", compute());
         _exit(0);
      }
   }
   const long long before_ns = run_queue_ns();
   MARK("starved", compute());
   fprintf(stderr, "run queue: %lld\n", run_queue_ns() - before_ns);
   while (wait(NULL) > 0)
      continue;
}

static KEEP void
copy_file(const char *from, const char *to)
{
   static char bytes[1 << 20];
   const int source = open(from, O_RDONLY);
   const int target = open(to, O_WRONLY | O_CREAT | O_TRUNC, 0700);
   const ssize_t size_B = read(source, bytes, sizeof(bytes));
   CHECK(size_B > 0 && write(target, bytes, size_B) == size_B);
   close(source);
   close(target);
}

/* Writes each library over the same file, and runs it at the same address. */
static KEEP void
plug_ins(char **arguments)
{
   for (; *arguments; arguments++) {
      copy_file(*arguments, "./plug_in.so");
      void *library = dlopen("./plug_in.so", RTLD_NOW);
      CHECK(library);
      MARK(strrchr(*arguments, '/') + 1,
           ((void (*)(void))dlsym(library, "run"))());
      CHECK(dlclose(library) == 0 &&
            !dlopen("./plug_in.so", RTLD_NOLOAD | RTLD_NOW));
   }
   unlink("./plug_in.so");
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static KEEP void
descend(int depth, size_t size_B)
{
   /* Perf events copy a stack only up to its first untouched page. */
   __asm__ volatile("" ::"r"(memset(alloca(size_B), 1, size_B)) : "memory");
   if (depth) {
      descend(depth - 1, size_B);
   } else {
      MARK("running", compute());
      MARK("waiting", doze());
   }
   STAY();
}

static KEEP void
deep(char **arguments)
{
   descend((int)strtol(arguments[0], NULL, 10), strtol(arguments[1], NULL, 10));
   STAY();
}

static void
compute_in_handler(int number)
{
   MARK("handler", compute());
}

static int
compute_in_c11_thread(void *unused)
{
   MARK("c11", compute());
   return 42;
}

/* It has no unwinding rules, and counts its first argument down. */
__attribute__((regparm(1))) void count_in_stub(int count);
__asm__(".pushsection .text\n"
        ".type count_in_stub, @function\n"
#ifdef __x86_64__
        "count_in_stub: dec %edi\n"
#else
        "count_in_stub: dec %eax\n"
#endif
        "jnz count_in_stub\n"
        "ret\n"
        ".size count_in_stub, . - count_in_stub\n"
        ".popsection");

static KEEP void
call_stub(void)
{
   FOR_CPU_MS(WORK_MS)
      count_in_stub(1000000);
}

static KEEP void
contexts(char **arguments)
{
   MARK("stub", call_stub());
   sigaction(SIGUSR1, &(struct sigaction){.sa_handler = compute_in_handler},
             NULL);
   raise(SIGUSR1);

   thrd_t thread;
   int result;
   CHECK(thrd_create(&thread, compute_in_c11_thread, NULL) == thrd_success);
   CHECK(thrd_join(thread, &result) == thrd_success && result == 42);
}

static void *
outlive_main(void *unused)
{
   MARK("orphan", compute());
   return NULL;
}

static void
first_thread_ends(char **arguments)
{
   pthread_t thread;
   CHECK(pthread_create(&thread, NULL, outlive_main, NULL) == 0);
   spin(20);
   pthread_exit(NULL);
}

/* Keeps its argument on the stack while it works, and then ends as asked. */
static KEEP void
secret(char **arguments)
{
   volatile char reversed[64] = {0};
   const size_t length = strlen(arguments[0]);
   for (size_t i = 0; i < length; i++)
      reversed[i] = arguments[0][length - 1 - i];
   compute();
   doze();
   if (arguments[1] && reversed[0])
      kill(getppid(), SIGKILL);
}

int
main(int argc, char **argv)
{
   static const struct {
      const char *name;
      void (*run)(char **arguments);
   } scenes[] = {
      {"contexts", contexts},
      {"deep", deep},
      {"faults", faults},
      {"files", files},
      {"plug_ins", plug_ins},
      {"secret", secret},
      {"starved", starved},
      {"states", states},
      {"first_thread_ends", first_thread_ends},
   };
   for (size_t i = 0; argc > 1 && i < sizeof(scenes) / sizeof(*scenes); i++) {
      if (strcmp(argv[1], scenes[i].name) == 0) {
         scenes[i].run(argv + 2);
         return 0;
      }
   }
   return 99;
}
