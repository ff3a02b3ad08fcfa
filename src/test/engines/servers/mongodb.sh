bin=$(conda mongodb=8)/bin
# The plain server has access control, and the tests create its first account, as MongoDB lets them from loopback.
(($#)) || set -- --auth
launch "$bin/mongod" --dbpath . --port "$port" --bind_ip 127.0.0.1 --nounixsocket --wiredTigerCacheSizeGB 0.25 "$@"
await grep -q 'Waiting for connections' log
echo "mongodb://127.0.0.1:$port"
