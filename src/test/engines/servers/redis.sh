bin=$(conda "${package:-$name-server}")/bin
launch "$bin/$name-server" --port "$port" --bind 127.0.0.1 --save '' "$@"
await grep -q 'Ready to accept' log
echo "redis://127.0.0.1:$port"
