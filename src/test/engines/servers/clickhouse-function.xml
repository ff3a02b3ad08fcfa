<functions>
  <function>
    <type>executable</type>
    <name>shout</name>
    <return_type>String</return_type>
    <argument><type>String</type></argument>
    <format>TabSeparated</format>
    <command>tr a-z A-Z</command>
    <execute_direct>0</execute_direct>
  </function>
</functions>
