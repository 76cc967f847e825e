<?xml version="1.0" encoding="UTF-8"?>
<!--
  The suite, or with the tag `accept` the acceptance test, under JUBE. Each node count is one Slurm job.
  docs/lumi.md has the commands. A site changes the set `site`, or gives its values in the environment.
-->
<jube>
  <benchmark name="tuisku" outpath="tuisku_runs">
    <parameterset name="site">
      <parameter name="nodes" type="int" mode="shell">printf %s "${TUISKU_NODES:-1}"</parameter>
      <parameter name="ranks_per_node" type="int" mode="shell">printf %s "${TUISKU_RANKS_PER_NODE:-8}"</parameter>
      <parameter name="minutes" type="int" mode="shell">printf %s "${TUISKU_MINUTES:-60}"</parameter>
    </parameterset>

    <parameterset name="test">
      <parameter name="command" tag="!accept">suite</parameter>
      <parameter name="command" tag="accept">accept</parameter>
    </parameterset>

    <fileset name="job"><copy>job.sbatch</copy></fileset>

    <step name="run">
      <use>site, test, job</use>
      <do done_file="ended">sbatch --nodes=$nodes --ntasks-per-node=$ranks_per_node --time=$minutes job.sbatch $command</do>
    </step>

    <patternset name="figures">
      <pattern name="exit_status" type="int">^Exit status: $jube_pat_int</pattern>
      <pattern name="score" type="float" unit="particle-steps/s">^Score: $jube_pat_fp</pattern>
      <pattern name="version" type="int">^Score: .*suite $jube_pat_int</pattern>
      <pattern name="size">^(?:Score: .*size |  size +)(\w+)</pattern>
      <pattern name="class">^Score: .*class (\w+)</pattern>
      <pattern name="fom" type="float" unit="particle-steps/s">FOM: $jube_pat_fp</pattern>
      <pattern name="energy" type="float" unit="J">^Energy to solution: $jube_pat_fp</pattern>
    </patternset>

    <analyser name="log">
      <use>figures</use>
      <analyse step="run"><file>job.log</file></analyse>
    </analyser>

    <result>
      <use>log</use>
      <table name="results" style="pretty" sort="nodes">
        <column>nodes</column>
        <column>exit_status</column>
        <column>size</column>
        <column tag="!accept">version</column>
        <column tag="!accept">class</column>
        <column tag="!accept" format=".4e">score</column>
        <column tag="accept" format=".4e">fom</column>
        <column>energy</column>
      </table>
    </result>
  </benchmark>
</jube>
