/* SPDX-License-Identifier: MIT */

#include "runtime.h"

#include <pthread.h>
#include <string.h>

cl_icd_dispatch next;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

void
layer_lock(void)
{
   pthread_mutex_lock(&mutex);
}

void
layer_unlock(void)
{
   pthread_mutex_unlock(&mutex);
}

cl_int
layer_answer(const void *value, size_t value_B, size_t capacity_B,
             void *destination, size_t *size_B)
{
   if (destination && capacity_B < value_B)
      return CL_INVALID_VALUE;
   if (destination && value_B)
      memcpy(destination, value, value_B);
   if (size_B)
      *size_B = value_B;
   return CL_SUCCESS;
}
