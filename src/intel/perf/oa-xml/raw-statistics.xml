<?xml version="1.0"?>
<!-- SPDX-License-Identifier: MIT -->
<!--
  The statistics in the order in which Intel's Metrics Discovery reads them.
-->
<metrics>
  <group name="Intel_Raw_Pipeline_Statistics_Query" kind="raw_statistics" chipset="IVB HSW BDW CHV">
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
  </group>
</metrics>
