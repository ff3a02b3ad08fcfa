bin=$(conda "$name-server${TEST_REDIS_VERSION:+=$TEST_REDIS_VERSION}")/bin
launch "$bin/$name-server" --port "$port" --bind 127.0.0.1 --save '' "$@"
await grep -q 'Ready to accept' log
echo "redis://127.0.0.1:$port"
