/* SPDX-License-Identifier: MIT */

/* The signal handler that copies a thread's stack for sampling. It can
 * interrupt a sanitizer, the dynamic linker, or code of Wine's that has moved
 * the thread pointer. So it makes its system calls itself, and touches no
 * thread-local storage.
 */

#include "stack_signal.h"

#include <errno.h>
#include <linux/futex.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <ucontext.h>
#include <unistd.h>

#include "clock.h"
#include "stack_kernel_call.h"

#ifdef CAN_USE_TIMERS

/* How many bytes of a coroutine's stack to copy for one stack sample. We do not
 * know where such a stack ends.
 */
#define UNKNOWN_STACK_B (32 * 1024)

/* Marks a function that runs in the signal handler, where thread-local storage
 * may be unusable. It turns off the stack protector, which reads its canary
 * from that storage.
 */
#define IN_HANDLER __attribute__((no_stack_protector))

typedef void signal_handler(int number, siginfo_t *info, void *context);

/* The kernel's struct sigaction. We use the system call directly, because glibc
 * reserves STACK_SIGNAL for itself, and its sigaction() rejects that signal.
 */
struct kernel_action {
   signal_handler *handler;
   unsigned long flags;
   void (*restorer)(void);
   uint64_t mask;
};

static signal_handler *_Atomic libc_handler;

#ifdef __x86_64__

#define PROGRAM_COUNTER REG_RIP

/* RESULT is the register that holds a system call's number before the call, and
 * its result afterwards.
 */
#define RESULT          REG_RAX
#define SECOND_ARGUMENT REG_RSI
#define STACK_POINTER   REG_RSP
static const uint8_t dwarf_order[] = {
   REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
   REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
   REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP,
};

/* The code to which our signal handler returns, which calls rt_sigreturn.
 * Debuggers and libgcc recognize a signal frame by exactly these instructions.
 */
void stack_signal_return(void);
__asm__(".pushsection .text\n"
        "nop\n"
        "stack_signal_return: movq $15, %rax\n"
        "syscall\n"
        ".popsection");
#define RESTORER      stack_signal_return
#define RESTORER_FLAG 0x04000000 /* SA_RESTORER */

#else

#define PROGRAM_COUNTER REG_EIP
#define RESULT          REG_EAX
#define SECOND_ARGUMENT REG_ECX
#define STACK_POINTER   REG_ESP
static const uint8_t dwarf_order[] = {
   REG_EAX, REG_ECX, REG_EDX, REG_EBX, REG_ESP,
   REG_EBP, REG_ESI, REG_EDI, REG_EIP,
};

/* On i386 a signal handler returns through code in the vDSO, so we need not
 * give the kernel a "restorer", the routine that calls sigreturn.
 */
#define RESTORER        NULL
#define RESTORER_FLAG   0

#endif

/* Copies this process's memory, and returns the number of bytes copied. Unlike
 * memcpy(), it stops at the first page that is not mapped.
 */
static IN_HANDLER size_t
copy_memory(const struct stack_target *target, void *to, uintptr_t from,
            size_t size_B)
{
   const struct iovec local = {to, size_B}, remote = {(void *)from, size_B};
   const long copied_B = CALL_KERNEL(SYS_process_vm_readv, target->thread_id,
                                     &local, 1, &remote, 1);
   return copied_B > 0 ? copied_B : 0;
}

/* Reserves a free entry of ring->slots, to hold one copy of a stack, and
 * returns its index, or -1 if all are in use. It takes the lowest free index,
 * so that only a few pages of the shared memory are ever touched.
 */
static IN_HANDLER int
take_slot(struct stack_ring *ring)
{
   for (int i = 0; i < STACK_SLOT_COUNT; i++) {
      uint32_t state = STACK_SLOT_FREE;
      if (ring->slots[i].state == state &&
          atomic_compare_exchange_strong(&ring->slots[i].state, &state,
                                         STACK_SLOT_WRITING))
         return i;
   }
   return -1;
}

static IN_HANDLER void
copy_stack(const struct stack_target *target, const greg_t *registers,
           uint32_t intervals)
{
   struct stack_ring *ring = target->ring;
   const int index = ring->is_paused ? -1 : take_slot(ring);
   if (index < 0)
      return;

   long time[2] = {0};
   CALL_KERNEL(SYS_clock_gettime, CLOCK_MONOTONIC, time);
   struct stack_slot *slot = &ring->slots[index];
   slot->time_ns = time[0] * NS_PER_S + time[1];
   slot->thread_id = target->thread_id;
   slot->intervals = intervals;
   for (unsigned i = 0; i < sizeof(dwarf_order); i++)
      slot->registers[i] = (uintptr_t)registers[dwarf_order[i]];

   /* Copy from the stack pointer to the top of the thread's stack, but at most
    * STACK_SLOT_B bytes. A thread's own stack is seldom larger than 8 MiB. So
    * if the pointer is further than that from the top, the thread is on a
    * coroutine's stack, whose end we do not know.
    */
   const uintptr_t pointer = registers[STACK_POINTER];
   const uintptr_t depth_B = target->top - pointer;
   const size_t wanted_B = depth_B <= STACK_SLOT_B ? depth_B
                           : depth_B <= 8 << 20    ? STACK_SLOT_B
                                                   : UNKNOWN_STACK_B;
   slot->stack_B = copy_memory(target, ring->stacks[index], pointer, wanted_B);
   slot->state = STACK_SLOT_FULL;
}

static IN_HANDLER bool
has_interrupting_signal(const ucontext_t *context)
{
   uint64_t pending = 0;
   CALL_KERNEL(SYS_rt_sigpending, &pending, sizeof(pending));
   uint64_t blocked;
   __builtin_memcpy(&blocked, &context->uc_sigmask, sizeof(blocked));
   pending &= ~blocked;
   for (int number = 1; number <= 64; number++) {
      struct kernel_action action = {0};
      if (pending >> (number - 1) & 1 &&
          CALL_KERNEL(SYS_rt_sigaction, number, 0, &action,
                      sizeof(action.mask)) == 0 &&
          (uintptr_t)action.handler > (uintptr_t)SIG_IGN)
         return !(action.flags & SA_RESTART);
   }
   return false;
}

/* Whether the signal interrupted a system call that the kernel is going to
 * restart. The kernel has then moved the saved program counter back to the
 * instruction that makes the call.
 */
static IN_HANDLER bool
is_restarting(const struct stack_target *target, const greg_t *registers)
{
   const uintptr_t counter = registers[PROGRAM_COUNTER];
#ifdef __x86_64__
   /* The instruction `syscall` leaves the address that follows it in rcx. */
   uint16_t code = 0;
   return (uintptr_t)registers[REG_RCX] == counter + 2 &&
          copy_memory(target, &code, counter, sizeof(code)) && code == 0x050f;
#else
   /* The kernel restarts the vDSO's `sysenter` or `syscall` at the `int $0x80`
    * that follows it, so look for either pair of instructions.
    */
   uint32_t code = 0;
   return copy_memory(target, &code, counter - 2, sizeof(code)) &&
          (code == 0x80cd340f || code == 0x80cd050f);
#endif
}

/* When one of the program's signals ends a blocking system call and our
 * stack-sampling signal is pending too, the kernel delivers ours first. It then
 * restarts the call, because our handler has SA_RESTART. A program that sets a
 * time limit with alarm() would hang. So if the program's handler lacks
 * SA_RESTART, this changes the saved registers to make the call fail with
 * EINTR, as it would without the profiler.
 */
static IN_HANDLER void
keep_interruption(const struct stack_target *target, ucontext_t *context)
{
   greg_t *registers = context->uc_mcontext.gregs;
   const greg_t call = registers[RESULT];
   const int futex_command = (int)registers[SECOND_ARGUMENT] & FUTEX_CMD_MASK;
   const bool always_restarts =
      call == SYS_clone || call == SYS_clone3 || call == SYS_fork ||
      call == SYS_vfork || call == SYS_execve ||
      (call == SYS_futex && futex_command != FUTEX_WAIT &&
       futex_command != FUTEX_WAIT_BITSET);
   if (!always_restarts && is_restarting(target, registers) &&
       has_interrupting_signal(context)) {
      registers[RESULT] = -EINTR;
      registers[PROGRAM_COUNTER] += 2;
   }
}

static IN_HANDLER void
handle_signal(int number, siginfo_t *info, void *data)
{
   if (info->si_code != SI_TIMER) {
      signal_handler *const handler = libc_handler;
      if (handler)
         handler(number, info, data);
      return;
   }

   ucontext_t *context = data;
   const struct stack_target *target = info->si_value.sival_ptr;
   keep_interruption(target, context);
   copy_stack(target, context->uc_mcontext.gregs, info->si_overrun + 1);
}

bool
stack_signal_install(void)
{
   struct kernel_action action = {0};
   if (CALL_KERNEL(SYS_rt_sigaction, STACK_SIGNAL, 0, &action,
                   sizeof(action.mask)) != 0)
      return false;
   if (action.handler == handle_signal)
      return true;
   if ((uintptr_t)action.handler > (uintptr_t)SIG_IGN)
      libc_handler = action.handler;

   /* Block all signals while our handler runs, so that none of the program's
    * handlers interrupts it and runs on our signal stack. For example, a
    * garbage collector's handler expects to be on its thread's own stack.
    */
   action = (struct kernel_action){
      .handler = handle_signal,
      .flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART | RESTORER_FLAG,
      .restorer = RESTORER,
      .mask = UINT64_MAX,
   };
   return CALL_KERNEL(SYS_rt_sigaction, STACK_SIGNAL, &action, 0,
                      sizeof(action.mask)) == 0;
}

void
stack_signal_unblock(void)
{
   const uint64_t mask = UINT64_C(1) << (STACK_SIGNAL - 1);
   CALL_KERNEL(SYS_rt_sigprocmask, SIG_UNBLOCK, &mask, 0, sizeof(mask));
}

#else

/* The timers for stack sampling exist only on x86, so elsewhere these functions
 * are stubs.
 */
bool
stack_signal_install(void)
{
   return false;
}

void
stack_signal_unblock(void)
{
}

#endif
