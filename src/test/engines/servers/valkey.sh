source "$here/redis.sh"
