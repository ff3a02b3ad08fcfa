package mcpdb.engine.redis;

import java.util.Locale;
import java.util.Set;
import mcpdb.validation.keyvalue.Command;

/**
 * The core commands that Redis and Valkey flag {@code readonly}, for a server that will not say so
 * itself. It is the servers' verdict, kept apart from the allowlist on purpose: a mistake in one is
 * caught by the other.
 */
final class KnownFlags {
  /** As {@code COMMAND INFO} names them. */
  static final Set<String> READONLY =
      Set.of(
          """
      arcount arget argetrange argrep arinfo arlastitems arlen armget arnext arop arscan bitcount
      bitfield_ro bitpos dbsize digest dump exists expiretime geodist geohash geopos georadius_ro
      georadiusbymember_ro geosearch get getbit getrange hexists hexpiretime hget hgetall hkeys hlen
      hmget hpexpiretime hpttl hrandfield hscan hstrlen httl hvals lindex llen lpos lrange
      memory|usage mget object|encoding object|freq object|idletime object|refcount pexpiretime
      pfcount pttl randomkey scan scard sdiff sinter sintercard sismember smembers smismember
      sort_ro srandmember sscan strlen substr sunion ttl type vcard vdim vemb vgetattr vinfo
      vismember vlinks vrandmember vrange vsim xinfo|consumers xinfo|groups xinfo|stream xlen
      xpending xrange xread xrevrange zcard zcount zdiff zinter zintercard zlexcount zmscore
      zrandmember zrange zrangebylex zrangebyscore zrank zrevrange zrevrangebylex zrevrangebyscore
      zrevrank zscan zscore zunion
      """
              .strip()
              .split("\\s+", -1));

  private KnownFlags() {}

  static boolean isReadOnly(Command command) {
    return READONLY.contains(command.name().toLowerCase(Locale.ROOT).replace(' ', '|'));
  }
}
