bin=$(conda "mongodb=${TEST_MONGODB_VERSION:-8}")/bin
# The plain server has access control, and the tests create its first account, as MongoDB lets them from loopback.
(($#)) || set -- --auth
# For a replica set with access control, through --keyFile key. Only the server's user may read it.
(umask 077 && echo testkey >key) && own
launch "$bin/mongod" --dbpath . --port "$port" --bind_ip 127.0.0.1 --nounixsocket --wiredTigerCacheSizeGB 0.25 "$@"
await grep -q 'Waiting for connections' log
echo "mongodb://127.0.0.1:$port"
