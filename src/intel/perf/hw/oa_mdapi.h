/* SPDX-License-Identifier: MIT */

/*
 * Writes results in the binary layout that Intel's Metrics Discovery library
 * (MDAPI) expects from a driver.
 */

#ifndef OA_MDAPI_H
#define OA_MDAPI_H

#include "oa_sum.h"

/* Metrics Discovery uploads the metric set that it wants measured to the kernel
 * under this GUID.
 */
#define OA_MDAPI_GUID "2f01b241-7014-42a7-9eb6-a925cad3daba"

enum oa_mdapi_type {
   OA_MDAPI_UINT64,
   OA_MDAPI_UINT32,
   OA_MDAPI_BOOL32,
};

struct oa_mdapi_field {
   char name[24];
   uint32_t offset_B;
   enum oa_mdapi_type type;
};

/* The functions below need a device whose "format" is not NULL, which means
 * that it has counter hardware (an OA unit).
 */

/* Returns the registers that must be stored at both ends of a measurement to
 * fill in the report for Intel's Metrics Discovery library.
 */
struct oa_snapshot_layout oa_mdapi_layout(const struct oa_device *device);

uint32_t oa_mdapi_report_B(const struct oa_device *device);
unsigned oa_mdapi_field_count(const struct oa_device *device);
struct oa_mdapi_field oa_mdapi_field(const struct oa_device *device,
                                     unsigned index);

/* Writes *sum in the layout that Intel's Metrics Discovery library expects.
 * "report" needs room for oa_mdapi_report_B() bytes, and need not be aligned.
 */
void oa_mdapi_write(const struct oa_device *device, const struct oa_sum *sum,
                    void *report);

#endif
