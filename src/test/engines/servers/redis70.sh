name=redis TEST_REDIS_VERSION=7.0
source "$here/redis.sh"
