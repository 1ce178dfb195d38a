<?xml version="1.0"?>
<!-- SPDX-License-Identifier: MIT -->
<!-- The pipeline statistics, in the order that Intel's Metrics Discovery library expects. -->
<metrics>
  <group name="Intel_Raw_Pipeline_Statistics_Query" kind="raw_statistics"
         chipset="IVB GEN9GT1 HSW GEN8 GEN9 GEN11 GEN12">
    <member symbol_name="IaVertices"/>
    <member symbol_name="IaPrimitives"/>
    <member symbol_name="VsInvocations"/>
    <member symbol_name="GsInvocations"/>
    <member symbol_name="GsPrimitives"/>
    <member symbol_name="ClInvocations"/>
    <member symbol_name="ClPrimitives"/>
    <member symbol_name="PsInvocations"/>
    <member symbol_name="HsInvocations"/>
    <member symbol_name="DsInvocations"/>
    <member symbol_name="CsInvocations"/>
    <counter symbol_name="Reserved1" chipset="GEN11 GEN12"
             description="Fills the last field of Metrics Discovery's layout. As in stock Mesa, it repeats the compute shader invocations."
             data_type="uint64" units="invocations" semantic_type="raw"
             equation="$CsInvocations"/>
  </group>
</metrics>
