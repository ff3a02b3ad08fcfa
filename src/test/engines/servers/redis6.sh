name=redis TEST_REDIS_VERSION=6.2
source "$here/redis.sh"
