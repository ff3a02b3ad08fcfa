# Transaction mode, with one server connection that every client shares. The argument is its connection string.
debian pgbouncer pgbouncer
printf '%s\n' '[databases]' "* = $1" '[pgbouncer]' listen_addr=127.0.0.1 "listen_port=$port" unix_socket_dir= auth_type=any \
  pool_mode=transaction default_pool_size=1 ignore_startup_parameters=extra_float_digits >pgbouncer.ini
launch pgbouncer pgbouncer.ini
await grep -q 'process up' log
echo "postgres://postgres@127.0.0.1:$port/postgres"
