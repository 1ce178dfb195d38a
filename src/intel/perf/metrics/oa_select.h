/* SPDX-License-Identifier: MIT */

/*
 * This folder knows what a GPU can count, and how each counter is computed from
 * raw totals, the sums of what the hardware counted. It touches neither the
 * hardware nor the kernel, so it works without a GPU, as when a recording is
 * read.
 *
 * The OA unit runs one metric set at a time, and each set supplies only some
 * counters. Many counters are in several sets. So callers select counters, not
 * sets, and this header picks a set for a selection and evaluates the counters
 * afterwards. Counters and sets are indices into the generated arrays that
 * oa_tables.h declares.
 */

#ifndef OA_SELECT_H
#define OA_SELECT_H

#include "oa_status.h"
#include "oa_tables.h"

#define OA_NO_SET (-1)

/* What one GPU can count: the counters and metric sets of its model, and the
 * values (such as its number of execution units) that the equations use.
 */
struct oa_metrics {
   const struct oa_platform *platform;
   struct oa_variables variables;
};

struct oa_selection {
   const uint16_t *counters;
   unsigned count;
};

/* The counters that a caller wants measured, and under which metric set. */
struct oa_request {
   struct oa_selection selection;
   /* The index of a metric set, or OA_NO_SET for no preference. */
   int preferred_set;
   /* If true, the counters must be measured under preferred_set, and no other
    * metric set will do. This is needed for the raw values of the hardware's
    * programmable (B and C) counters, because the set decides what they count.
    */
   bool exact_set;
   /* Give the result in the layout of Intel's Metrics Discovery library. If
    * that library has uploaded a metric set to the kernel, measure with that
    * set.
    */
   bool mdapi;
};

/* Returns whether this GPU has the counter. Some counters watch a particular
 * slice or subslice, which smaller GPUs of the same family lack.
 */
bool oa_counter_available(const struct oa_metrics *metrics, unsigned counter);

/* Stores the counter's largest possible value. Returns false if it has no fixed
 * maximum.
 */
bool oa_counter_maximum(const struct oa_metrics *metrics, unsigned counter,
                        union oa_value *maximum);

/* Returns the equation that computes the counter while the GPU runs this metric
 * set, or NULL if it cannot be computed then. With OA_NO_SET, only a counter
 * that needs no set, such as a pipeline statistic, has one.
 */
const struct oa_equation *oa_counter_equation(const struct oa_metrics *metrics,
                                              int set, unsigned counter);

/* Returns the register writes that program the GPU's multiplexers for this
 * metric set, so that the signals which it counts reach the counters. Returns
 * NULL if the set cannot run on this GPU.
 */
const struct oa_write_list *oa_set_mux_writes(const struct oa_metrics *metrics,
                                              int set);

/* Returns whether the metric set supplies every selected counter. With
 * OA_NO_SET, it returns whether they can all be measured without any metric
 * set.
 */
bool oa_set_supplies(const struct oa_metrics *metrics, int set,
                     struct oa_selection selection);

/* Returns the next metric set after "after" that can run on this GPU and
 * supplies the selection, or OA_NO_SET if there is none. Pass OA_NO_SET to get
 * the first.
 */
int oa_next_set(const struct oa_metrics *metrics, int after,
                struct oa_selection selection);

/* Returns what to measure for Intel's Metrics Discovery library: none of our
 * computed counters, but all raw hardware counters under the metric set that
 * the library has uploaded.
 */
struct oa_request oa_request_mdapi(const struct oa_metrics *metrics);

bool oa_request_needs_set(const struct oa_metrics *metrics,
                          const struct oa_request *request);

typedef bool (*oa_accept_set_fn)(void *data, int set);

/* Chooses a metric set for a request. It calls "accept" for each set that
 * supplies the counters, starting with the preferred one, and returns the first
 * that is accepted, or OA_NO_SET. If "accept" is NULL, the first such set is
 * returned.
 */
int oa_choose_set(const struct oa_metrics *metrics,
                  const struct oa_request *request, oa_accept_set_fn accept,
                  void *data);

/* Two counters to name in an error message when no single metric set (a
 * configuration of the counter hardware) supplies all the selected counters.
 * "first" and "second" are indices into the list of selected counters. If
 * is_pair is true, no set has both of them. Otherwise some set has both, but no
 * set has all the counters from "first" to "second" in that list.
 */
struct oa_conflict {
   unsigned first, second;
   bool is_pair;
};

struct oa_conflict oa_find_conflict(const struct oa_metrics *metrics,
                                    struct oa_selection selection);

/* Returns which of the hardware's raw totals are needed to compute the selected
 * counters under this metric set, as a mask of enum oa_input.
 */
unsigned oa_selection_inputs(const struct oa_metrics *metrics, int set,
                             struct oa_selection selection);

/* Returns which registers a batch must store to compute the selected counters
 * under this metric set, with a bit for each entry of oa_platform::registers.
 */
uint32_t oa_selection_registers(const struct oa_metrics *metrics, int set,
                                struct oa_selection selection);

/* Computes one value for each selected counter from "totals", the sums of what
 * the hardware counted. A counter that the metric set does not supply gets 0.
 */
void oa_selection_compute(const struct oa_metrics *metrics, int set,
                          struct oa_selection selection,
                          const struct oa_totals *totals,
                          union oa_value *values);

/* Computes one value for each selected counter from *totals, the sums of what
 * the hardware counted, for a measurement that may have failed. The counters
 * that *outcome marks as lost get 0. If the measurement is longer than
 * OA_MAX_MEASUREMENT_S seconds, this function marks it in *outcome as failed
 * with OA_STATUS_TOO_LONG. It also copies the status into totals->status, after
 * zeroing *totals if the failure invalidates every counter.
 */
void oa_selection_evaluate(const struct oa_metrics *metrics, int set,
                           struct oa_selection selection,
                           struct oa_outcome *outcome, struct oa_totals *totals,
                           union oa_value *values);

#endif
