# Serves ClickHouse's own HTTP handler for one hour.
install_clickhouse() { # chdb is ClickHouse's own build of clickhouse-local as a library
  local lib=$home/chdb/node_modules/@chdb/lib-linux-x64-gnu
  [[ -x $home/chdb/clickhouse-local ]] && return
  need npm gcc curl
  npm install --silent --prefix "$home/chdb" chdb@3.4.0 >&2
  gcc "$here/clickhouse-local.c" -o "$home/chdb/clickhouse-local" -L"$lib" -lchdb -Wl,-rpath,"$lib"
}
install_clickhouse
cp "$here/clickhouse-users.xml" users.xml
cp "$here/clickhouse-function.xml" function.xml
cat >config.xml <<XML
<clickhouse>
  <users_config>$dir/users.xml</users_config>
  <access_control_improvements><select_from_system_db_requires_grant>true</select_from_system_db_requires_grant></access_control_improvements>
  <query_log><database>system</database><table>query_log</table></query_log>
  <user_defined_executable_functions_config>$dir/function.xml</user_defined_executable_functions_config>
</clickhouse>
XML
launch "$home/chdb/clickhouse-local" --config-file="$dir/config.xml" --path="$dir/data" --listen_host=127.0.0.1 \
  --http_port="$port" --query "SYSTEM START LISTEN HTTP;
    SELECT sleep(3600) SETTINGS function_sleep_max_microseconds_per_block=0 FORMAT Null"
await curl --noproxy '*' -sf "http://127.0.0.1:$port/ping"
echo "clickhouse://default@127.0.0.1:$port/default"
