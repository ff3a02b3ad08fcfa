bin=$(conda mongodb=8)/bin
launch "$bin/mongod" --dbpath . --port "$port" --bind_ip 127.0.0.1 --nounixsocket --wiredTigerCacheSizeGB 0.25 "$@"
await grep -q 'Waiting for connections' log
echo "mongodb://127.0.0.1:$port"
