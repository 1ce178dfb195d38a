<?xml version="1.0"?>
<!-- SPDX-License-Identifier: MIT -->
<!--
  The raw fields of the report that the GPU's counter hardware (the OA unit) writes. The
  generator adds the counters A0..., B0... and C0... at the start of this group;
  platforms.xml says how many A counters each platform has.
-->
<metrics>
  <group name="Raw Counters" kind="raw" chipset="HSW GEN8 GEN9 GEN11 GEN12">
    <counter symbol_name="RawClock" name="Raw Clock" chipset="GEN8 GEN9 GEN11 GEN12"
             description="Unscaled total of the OA report's clock field."
             data_type="uint64" units="cycles" semantic_type="raw"
             equation="GPU_CLOCK 0 READ"/>
  </group>
</metrics>
