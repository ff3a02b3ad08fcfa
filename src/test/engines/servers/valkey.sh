unset TEST_REDIS_VERSION
source "$here/redis.sh"
