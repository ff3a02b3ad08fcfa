debian mariadb-install-db mariadb-{server,client}-core
[[ -d data ]] || prepare mariadb-install-db --no-defaults --datadir="$dir/data" --tmpdir="$dir" --auth-root-authentication-method=normal --skip-test-db
launch mariadbd --no-defaults --datadir="$dir/data" --tmpdir="$dir" --port="$port" --bind-address=127.0.0.1 --socket="$dir/s" \
  --pid-file="$dir/mariadb.pid" --performance-schema=ON --secure-file-priv="$dir" --character-set-server=utf8mb4 \
  --performance-schema-instrument=wait/lock/metadata/sql/mdl=ON --performance-schema-consumer-events-statements-current=ON "$@"
await grep -q 'ready for connections' log
echo "mariadb://root@127.0.0.1:$port"
