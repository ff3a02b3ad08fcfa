bin=${postgres_bin:-$(conda "postgresql=${TEST_POSTGRES_VERSION:-18}" tzdata)/bin}
if [[ ! -d data ]]; then
  TZ=UTC prepare "$bin/initdb" -D data -U postgres -A trust -E UTF8 --locale=C --no-sync
  printf '%s\n' 'host all postgres 127.0.0.1/32 trust' 'host all all 127.0.0.1/32 scram-sha-256' >data/pg_hba.conf
fi
launch "$bin/postgres" -D data -p "$port" -h 127.0.0.1 -k "$dir" -c fsync=off -c shared_preload_libraries=pg_stat_statements \
  -c password_encryption=scram-sha-256 "$@"
await "$bin/pg_isready" -h 127.0.0.1 -p "$port" -U postgres
echo "postgres://postgres@127.0.0.1:$port/postgres"
