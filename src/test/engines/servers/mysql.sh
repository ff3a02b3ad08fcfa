version=${TEST_MYSQL_VERSION:-9.6}
package=mysql-server options=(--mysqlx=OFF)
if [[ $version == 5* ]]; then
  # This build does not find its error messages, and records metadata locks only if it is told to.
  package=mysql
  options=(--lc-messages-dir="$home/mysql-$version/share/mysql" --performance-schema-instrument=wait/lock/metadata/sql/mdl=ON)
fi
mysqld=$(conda "$package=$version")/bin/mysqld
[[ -d data ]] || prepare "$mysqld" --no-defaults --initialize-insecure --datadir="$dir/data"
launch "$mysqld" --no-defaults --datadir="$dir/data" --port="$port" --bind-address=127.0.0.1 --socket="$dir/s" \
  "${options[@]}" --skip-log-bin --secure-file-priv="$dir" "$@"
await grep -q 'ready for connections' log
echo "mysql://root@127.0.0.1:$port"
