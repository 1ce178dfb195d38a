/* SPDX-License-Identifier: MIT */

/*
 * From counters to the set that supplies them, and from totals to values.
 * Counters and sets are indices into the platform's tables.
 */

#ifndef OA_SELECT_H
#define OA_SELECT_H

#include "oa_status.h"
#include "oa_tables.h"

#define OA_NO_SET (-1)

/* What one GPU can count: its platform's tables, and its topology. */
struct oa_metrics {
   const struct oa_platform *platform;
   struct oa_variables variables;
};

struct oa_selection {
   const uint16_t *counters;
   unsigned count;
};

/* What a client wants measured. */
struct oa_request {
   struct oa_selection selection;
   int preferred_set; /* or OA_NO_SET */
   /* No other set will do, as when raw B and C values are wanted. */
   bool exact_set;
   /* The result is Metrics Discovery's report. It is measured under that
    * library's own set, if the kernel holds one.
    */
   bool mdapi;
};

/* Whether the GPU's topology has it. */
bool oa_counter_available(const struct oa_metrics *metrics, unsigned counter);

/* False if no bound is known beforehand. */
bool oa_counter_maximum(const struct oa_metrics *metrics, unsigned counter,
                        union oa_value *maximum);

/* How the counter is computed under the set, which may be OA_NO_SET; NULL if it
 * cannot be.
 */
const struct oa_equation *oa_counter_equation(const struct oa_metrics *metrics,
                                              int set, unsigned counter);

/* The set's mux writes for this topology; NULL if it cannot run here. */
const struct oa_write_list *oa_set_mux_writes(const struct oa_metrics *metrics,
                                              int set);

/* With OA_NO_SET: whether the selection does without the OA unit. */
bool oa_set_supplies(const struct oa_metrics *metrics, int set,
                     struct oa_selection selection);

/* The next set after "after" (OA_NO_SET to start) that runs here and supplies
 * the selection, or OA_NO_SET.
 */
int oa_next_set(const struct oa_metrics *metrics, int after,
                struct oa_selection selection);

/* The request for Metrics Discovery's report. */
struct oa_request oa_request_mdapi(const struct oa_metrics *metrics);

bool oa_request_needs_set(const struct oa_metrics *metrics,
                          const struct oa_request *request);

typedef bool (*oa_accept_set_fn)(void *data, int set);

/* The one chooser of sets. It offers "accept" each set that would serve the
 * request, the preferred one first, and returns the first that is accepted, or
 * OA_NO_SET. With "accept" NULL, any is.
 */
int oa_choose_set(const struct oa_metrics *metrics,
                  const struct oa_request *request, oa_accept_set_fn accept,
                  void *data);

/* Two places in a selection that no set supplies. Unless is_pair, a set could
 * supply the two counters alone, but not with those between them.
 */
struct oa_conflict {
   unsigned first, second;
   bool is_pair;
};

struct oa_conflict oa_find_conflict(const struct oa_metrics *metrics,
                                    struct oa_selection selection);

/* What the selection is computed from under the set: enum oa_input. */
unsigned oa_selection_inputs(const struct oa_metrics *metrics, int set,
                             struct oa_selection selection);

/* The registers that snapshots must hold for the selection under the set. */
uint32_t oa_selection_registers(const struct oa_metrics *metrics, int set,
                                struct oa_selection selection);

/* One value for each counter; 0 for those that the set does not supply. */
void oa_selection_compute(const struct oa_metrics *metrics, int set,
                          struct oa_selection selection,
                          const struct oa_totals *totals,
                          union oa_value *values);

/* The same for a measurement: the counters that it has lost are 0 too. "totals"
 * is changed to match, and the outcome if the measurement is too long.
 */
void oa_selection_evaluate(const struct oa_metrics *metrics, int set,
                           struct oa_selection selection,
                           struct oa_outcome *outcome, struct oa_totals *totals,
                           union oa_value *values);

#endif
