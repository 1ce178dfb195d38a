/* SPDX-License-Identifier: MIT */

/* A system call that bypasses libc, on x86. Unlike syscall(), it touches no
 * thread-local storage, and neither a sanitizer nor our own wrapper of
 * syscall() sees it. The code for stack sampling needs that in its signal
 * handler and in threads that are just starting.
 */

#pragma once

#include <errno.h>

#if defined(__x86_64__) || defined(__i386__)
#define CAN_USE_TIMERS

/* Returns a negative errno on failure. */
static inline __attribute__((always_inline, no_stack_protector)) long
call_kernel(long number, long a, long b, long c, long d, long e, long f)
{
#ifdef __x86_64__
   register long r10 __asm__("r10") = d;
   register long r8 __asm__("r8") = e;
   register long r9 __asm__("r9") = f;
   __asm__ volatile("syscall"
                    : "+a"(number)
                    : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                    : "rcx", "r11", "memory");
   return number;
#else
   /* The sixth argument belongs in ebp, which cannot be an asm operand. So it
    * is passed in memory, together with the call's number.
    */
   const long in_memory[] = {number, f};
   long result;
   __asm__ volatile("push %%ebp\n"
                    "mov 4(%%eax), %%ebp\n"
                    "mov (%%eax), %%eax\n"
                    "int $0x80\n"
                    "pop %%ebp"
                    : "=a"(result)
                    : "0"(in_memory), "b"(a), "c"(b), "d"(c), "S"(d), "D"(e)
                    : "memory");
   return result;
#endif
}

#else

/* This stub only lets the code for stack-sampling timers compile on other CPUs
 * than x86. Those timers are never turned on there.
 */
static inline long
call_kernel(long number, long a, long b, long c, long d, long e, long f)
{
   return -ENOSYS;
}

#endif

/* Makes a system call, given its number and up to six arguments. Missing
 * arguments are 0. Returns a negative errno on failure.
 */
#define CALL_KERNEL(...) CALL_KERNEL_WITH_7(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define CALL_KERNEL_WITH_7(number, a, b, c, d, e, f, ...)                      \
   call_kernel(number, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e),  \
               (long)(f))
