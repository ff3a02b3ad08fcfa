name=redis package=redis-server=6.2
source "$here/redis.sh"
