/* SPDX-License-Identifier: MIT */

/* The raw report that Intel's Metrics Discovery library takes from a driver. */

#ifndef OA_MDAPI_H
#define OA_MDAPI_H

#include "oa_sum.h"

/* The library uploads whichever set it wants measured under this name. */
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

/* All of this is for devices with an OA unit. */

/* The registers that snapshots must hold for the report. */
struct oa_snapshot_layout oa_mdapi_layout(const struct oa_device *device);

uint32_t oa_mdapi_report_B(const struct oa_device *device);
unsigned oa_mdapi_field_count(const struct oa_device *device);
struct oa_mdapi_field oa_mdapi_field(const struct oa_device *device,
                                     unsigned index);

/* Writes oa_mdapi_report_B() bytes, at any alignment. */
void oa_mdapi_write(const struct oa_device *device, const struct oa_sum *sum,
                    void *report);

#endif
