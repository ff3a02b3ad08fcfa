mysqld=$(conda mysql-server=9.6)/bin/mysqld
[[ -d data ]] || prepare "$mysqld" --no-defaults --initialize-insecure --datadir="$dir/data"
launch "$mysqld" --no-defaults --datadir="$dir/data" --port="$port" --bind-address=127.0.0.1 --socket="$dir/s" \
  --mysqlx=OFF --skip-log-bin --secure-file-priv="$dir" "$@"
await grep -q 'ready for connections' log
echo "mysql://root@127.0.0.1:$port"
