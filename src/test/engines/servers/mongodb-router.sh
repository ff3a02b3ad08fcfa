bin=$(conda "mongodb=${TEST_MONGODB_VERSION:-8}")/bin
launch "$bin/mongos" --port "$port" --bind_ip 127.0.0.1 --nounixsocket --setParameter mongosShutdownTimeoutMillisForSignaledShutdown=0 "$@"
await grep -q 'Waiting for connections' log
echo "mongodb://127.0.0.1:$port"
