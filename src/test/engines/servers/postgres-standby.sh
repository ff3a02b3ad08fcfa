# A streaming standby. The first argument is its primary's port.
bin=$(conda "postgresql=${TEST_POSTGRES_VERSION:-18}")/bin
if [[ ! -d data ]]; then
  echo 'host replication postgres 127.0.0.1/32 trust' >>"$home/run/postgres-$1/data/pg_hba.conf"
  prepare "$bin/psql" -h 127.0.0.1 -p "$1" -U postgres -c 'select pg_reload_conf()'
  prepare "$bin/pg_basebackup" -h 127.0.0.1 -p "$1" -U postgres -D data -R --checkpoint=fast --no-sync
fi
launch "$bin/postgres" -D data -p "$port" -h 127.0.0.1 -k "$dir" -c fsync=off -c shared_preload_libraries=pg_stat_statements "${@:2}"
await "$bin/pg_isready" -h 127.0.0.1 -p "$port" -U postgres
echo "postgres://postgres@127.0.0.1:$port/postgres"
