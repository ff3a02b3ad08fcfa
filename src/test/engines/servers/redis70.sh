name=redis package=redis-server=7.0
source "$here/redis.sh"
