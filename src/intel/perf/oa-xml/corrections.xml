<?xml version="1.0"?>
<!-- SPDX-License-Identifier: MIT -->
<!--
  Corrections that the generator applies to Intel's XML as it reads it. <change> replaces
  attributes of a counter, and an empty value removes the attribute. <drop> leaves the
  counter out. A correction applies to every metric set of its chipsets, unless it names one
  set.
-->
<metrics>
  <correction chipset="HSW"
              reason="They read PERFCNT registers, and the kernel's command parser strips the
                      privileges of a whole batch that does so. LlcGpuThroughput also has two
                      meanings: one set counts writes and the other does not.">
    <drop counter="LlcAccesses"/>
    <drop counter="LlcHits"/>
    <drop counter="LlcGpuThroughput"/>
  </correction>

  <correction chipset="HSW"
              reason="ComputeExtended gives the core clock a symbol of its own, under the same
                      name as in the other sets.">
    <change counter="GpuClocks" symbol_name="GpuCoreClocks"/>
  </correction>

  <correction chipset="HSW"
              reason="The masks assume two bits for each slice, but the subslice mask has three:
                      GT3's second slice is bits 3 and 4.">
    <change counter="Sampler2L2CacheMisses" availability="$SubsliceMask 0x8 AND"/>
    <change counter="Sampler3L2CacheMisses" availability="$SubsliceMask 0x10 AND"/>
  </correction>

  <correction chipset="HSW"
              reason="These are cycles for each thread, not percentages, so 100 is no bound.">
    <change counter="VsEuActivePerThread" max_equation=""/>
    <change counter="HsEuActivePerThread" max_equation=""/>
    <change counter="DsEuActivePerThread" max_equation=""/>
    <change counter="GsEuActivePerThread" max_equation=""/>
    <change counter="CsEuActivePerThread" max_equation=""/>
    <change counter="PsEuActivePerThread" max_equation=""/>
  </correction>

  <correction chipset="BDW CHV"
              reason="The counters of slice 1 carry the names of slice 0's.">
    <change counter="NonSamplerShader10AccessStalledOnL3" name="HDC stalled by L3 (s1.ss0)"/>
    <change counter="NonSamplerShader11AccessStalledOnL3" name="HDC stalled by L3 (s1.ss1)"/>
    <change counter="NonSamplerShader12AccessStalledOnL3" name="HDC stalled by L3 (s1.ss2)"/>
  </correction>

  <correction chipset="BDW"
              reason="Writes of other sizes carry the names of the 64-byte and 128-byte
                      counters.">
    <change counter="EuHdc0Writes96B" name="EU to Data Port 0 Writes 96B"/>
    <change counter="EuHdc0Writes192B" name="EU to Data Port 0 Writes 192B"/>
    <change counter="EuHdc0Writes128BSimd16" name="EU to Data Port 0 Writes 128B SIMD16"/>
  </correction>

  <correction chipset="BDW"
              reason="Sets spell these differently, but they measure one thing. ComputeL3Cache
                      spreads the L3 misses over two slots, and VMEPipe divides in another
                      order.">
    <change counter="L3Misses" same_meaning="true"/>
    <change counter="GtiL3Throughput" same_meaning="true"/>
    <change counter="EuThreadOccupancy" same_meaning="true"/>
  </correction>

  <correction chipset="GEN9"
              reason="Sets spell these differently, but they measure one thing. ComputeL3Cache
                      spreads the L3 misses over two slots and takes the samplers' misses from
                      an A counter, and some sets divide in another order.">
    <change counter="L3Misses" same_meaning="true"/>
    <change counter="GtiL3Throughput" same_meaning="true"/>
    <change counter="L3SamplerThroughput" same_meaning="true"/>
    <change counter="EuThreadOccupancy" same_meaning="true"/>
  </correction>

  <correction chipset="SKLGT2" set="FfBottlenecks"
              reason="This set takes the mean of two slots, where RenderPipeProfile reads one.">
    <change counter="DsBottleneck" same_meaning="true"/>
  </correction>

  <correction chipset="SKLGT3 SKLGT4 KBLGT3 CFLGT3" set="ComputeExtra"
              reason="The set lacks the FLEX registers that it has on GT2, so the slot that these
                      read does not count the second FPU.">
    <drop counter="Fpu1Active"/>
    <drop counter="Fpu1ActiveAdjusted"/>
  </correction>

  <correction chipset="GEN11" set="ComputeL3Cache"
              reason="This set reads the same texels through another counter, and has one slot
                      for each direction of memory traffic where the others add up several.">
    <change counter="SamplerTexels" same_meaning="true"/>
    <change counter="GtiReadThroughput" same_meaning="true"/>
    <change counter="GtiWriteThroughput" same_meaning="true"/>
  </correction>

  <correction chipset="BDW CHV GEN9 GEN11 GEN12"
              reason="The equation stays below 2 only while its three counters agree, so GL cannot
                      promise that maximum.">
    <change counter="EuAvgIpcRate" max_equation=""/>
  </correction>
</metrics>
