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
echo "<clickhouse><users_config>$dir/users.xml</users_config></clickhouse>" >config.xml
launch "$home/chdb/clickhouse-local" --config-file="$dir/config.xml" --path="$dir/data" --listen_host=127.0.0.1 \
  --http_port="$port" --query "SYSTEM START LISTEN HTTP;
    SELECT sleep(3600) SETTINGS function_sleep_max_microseconds_per_block=0 FORMAT Null"
await curl --noproxy '*' -sf "http://127.0.0.1:$port/ping"
echo "clickhouse://default@127.0.0.1:$port/default"
