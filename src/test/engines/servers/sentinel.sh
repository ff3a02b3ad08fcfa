# Redis Sentinel. Each argument is a line of its configuration.
bin=$(conda redis-server)/bin
printf '%s\n' "port $port" 'bind 127.0.0.1' "$@" >sentinel.conf && own
launch "$bin/redis-server" sentinel.conf --sentinel
await grep -q 'Sentinel ID' log
echo "redis://127.0.0.1:$port"
