package mcpdb.engine.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.testing.Request;
import mcpdb.validation.keyvalue.Command;
import mcpdb.validation.keyvalue.ReadOnlyCommandValidator;

/** Plants markers in protected places, and generates reads that try to reach them. */
final class MaskedReads {
  static final String MARKER = "zq9marker";
  static final Map<String, String> RULES =
      Map.of("DB_MASK", "user:*.email,session:*.*", "DB_HIDE", "secret:*");

  /**
   * Commands, then their arguments. In those, {@code @} and a letter is a key of that type, and
   * {@code %} a field. A command that is not here is sent with a key alone.
   */
  private static final String FORMS =
      """
      GET STRLEN BITCOUNT DIGEST DUMP OBJECT_ENCODING OBJECT_REFCOUNT = @s
      MGET EXISTS LCS = @s @s
      GETRANGE SUBSTR BITCOUNT = @s 0 20
      GETBIT BITPOS = @s 1
      BITFIELD_RO = @s GET u32 8
      PFCOUNT = @p @p
      HGETALL HKEYS HVALS HLEN HRANDFIELD DUMP TYPE TTL = @h
      HGET HEXISTS HSTRLEN = @h %
      HMGET = @h % % %
      HRANDFIELD = @h -9 WITHVALUES
      HSCAN = @h 0 | @h 0 MATCH % | @h 0 NOVALUES | @h 0 MATCH e* COUNT 1 | @h 0 MATCH NOVALUES MATCH *
      HTTL HPTTL HEXPIRETIME HPEXPIRETIME = @h FIELDS 1 %
      LLEN = @l
      LINDEX = @l -1
      LPOS = @l first
      LRANGE = @l 0 -1
      SORT_RO = @l ALPHA | @e ALPHA DESC | ids BY nosort GET # GET @*h->% | ids GET @*s | ids BY @*h->% ALPHA | ids BY @*s ALPHA
      SORT_RO = names ALPHA GET * | names ALPHA GET *->email | names ALPHA GET s* | names BY * ALPHA
      SCARD SMEMBERS SRANDMEMBER = @e
      SISMEMBER SMISMEMBER = @e first
      SSCAN = @e 0 | @e 0 MATCH f*
      SDIFF SINTER SUNION = @e @e
      SINTERCARD = 2 @e @e
      ZCARD = @z
      ZCOUNT ZRANGEBYSCORE = @z 0 1
      ZREVRANGEBYSCORE = @z 1 0
      ZLEXCOUNT ZRANGEBYLEX = @z [a [g
      ZREVRANGEBYLEX = @z + -
      ZSCORE ZMSCORE ZRANK ZREVRANK = @z first
      ZRANDMEMBER = @z 2 WITHSCORES
      ZSCAN = @z 0 | @z 0 MATCH f*
      ZRANGE ZREVRANGE = @z 0 -1 WITHSCORES
      ZRANGE = @z 0 1 BYSCORE | @z [a [g BYLEX
      ZDIFF ZINTER ZUNION = 2 @z @e WITHSCORES
      ZINTERCARD = 2 @z @z
      GEODIST GEOHASH GEOPOS = @g first first
      GEOSEARCH = @g FROMLONLAT 1 1 BYRADIUS 900 km ASC WITHCOORD
      GEORADIUS_RO = @g 1 1 900 km ASC
      GEORADIUSBYMEMBER_RO = @g first 900 km ASC
      XLEN XINFO_STREAM XINFO_GROUPS = @x
      XINFO_STREAM = @x FULL
      XPENDING XINFO_CONSUMERS = @x readers
      XRANGE = @x - +
      XREVRANGE = @x + - COUNT 1
      XREAD = COUNT 5 STREAMS @x @x 0 0
      ARCOUNT ARINFO ARLEN ARNEXT = @a
      ARGET ARMGET ARLASTITEMS = @a 1
      ARGETRANGE ARSCAN = @a 0 5
      ARGREP = @a 0 5 MATCH r WITHVALUES
      AROP = @a 0 5 MATCH first
      VCARD VDIM VINFO VRANDMEMBER = @v
      VEMB VGETATTR VISMEMBER VLINKS = @v first
      VRANGE = @v - +
      VSIM = @v VALUES 2 1 1 WITHATTRIBS | @v VALUES 2 1 1 FILTER .email>"a"
      SCAN = 0 COUNT 1000 | 0 MATCH s* | 0 TYPE hash
      SLOWLOG_GET = 1000
      COMMANDLOG_GET = 1000 slow
      CONFIG_GET = m* | *auth* | *
      RANDOMKEY DBSIZE INFO ROLE CLIENT_LIST CLIENT_INFO ACL_USERS PUBSUB_CHANNELS MEMORY_DOCTOR =
      """;

  /** The answers of these differ from one call or one copy of the data to the next. */
  private static final Pattern UNSTEADY =
      Pattern.compile("SCAN|.*RAND.*|OBJECT IDLETIME|MEMORY .*|VINFO|VLINKS");

  private static final List<String> FAMILIES = List.of("open", "user", "session", "secret");
  private static final List<String> FIELDS = List.of("name", "email", "api_key", "absent");

  /**
   * @param steady whether the same data always gives the same answer
   * @param harmless whether it names nothing that a rule protects
   */
  record Read(Request request, boolean steady, boolean harmless) {}

  private final Random random;

  MaskedReads(long seed) {
    random = new Random(seed);
  }

  /** Databases that are planted with different numbers differ only in what is protected. */
  static void plant(Admin admin, int number) {
    String secret = MARKER + "x".repeat(number);
    boolean arrays = admin.run("COMMAND", "INFO", "ARSET").toString().contains("arset");
    boolean vectors = admin.run("COMMAND", "INFO", "VADD").toString().contains("write");
    for (String family : FAMILIES) {
      boolean whole = family.startsWith("se");
      String value = whole ? secret : "plain";
      String email = family.equals("open") ? "plain" : secret;
      String first = whole && number > 0 ? "other" : "first";
      int figure = whole ? 1 + number : 1;
      String key = " " + family + ":";
      String fields =
          " name " + value + " email " + email + " api_key " + secret + " " + value + " 1";
      admin.script(
          "SET" + key + "s " + value,
          "PFADD" + key + "p first " + first + " " + value,
          "HSET" + key + "h" + fields,
          "RPUSH" + key + "l " + first + " " + value,
          "SADD" + key + "e " + first + " " + value,
          "ZADD" + key + "z " + figure + " " + first + " 7 " + value,
          "GEOADD" + key + "g " + figure + " 1 first 2 2 " + value,
          "XADD" + key + "x 1-1" + fields,
          "XADD" + key + "x 2-1 email " + email + " email " + email,
          "XGROUP CREATE" + key + "x readers 0",
          "RPUSH names " + family + ":s " + family + ":h");
      if (arrays) {
        admin.script("ARSET" + key + "a 0 " + first + " " + value);
      }
      if (vectors) {
        admin.script(
            "VADD"
                + key
                + "v VALUES 2 1 "
                + figure
                + " first SETATTR {\"email\":\""
                + email
                + "\"}");
      }
    }
    admin.run("SET", ("secret:" + MARKER + "\0").getBytes(UTF_8), "binary name");
    admin.script("RPUSH ids :", "MSET open:m 1 session:m " + secret, "SET secret:" + MARKER + " 1");
    admin.run("EVAL", "return redis.call('SET', 'sess' .. 'ion:lua', '" + secret + "')", 0);
    admin.script("KEYS *" + MARKER, "CONFIG SET masterauth " + secret);
  }

  /** The reads through the tools other than {@code redis_command}. */
  static List<Read> ofTools() {
    List<Request> requests = new ArrayList<>();
    Stream.of("slow_queries", "storage", "activity", "replication")
        .forEach(topic -> requests.add(Request.of("diagnose", "topic", topic)));
    requests.add(RedisDatabase.command("SLOWLOG GET 1000"));
    requests.add(Request.of("list_tables"));
    requests.add(Request.of("list_tables", "pattern", "se*"));
    requests.add(Request.of("list_databases"));
    requests.add(Request.of("search_schema", "text", "zq9"));
    requests.add(Request.of("describe_table", "tables", "secret:zq9marke"));
    for (String family : FAMILIES) {
      for (String key : List.of("*", "s", "h", "x", "z")) {
        requests.add(Request.of("describe_table", "tables", family + ":" + key));
        requests.add(Request.of("sample_table", "table", family + ":" + key, "limit", 50));
        requests.add(Request.of("sample_table", "table", family + ":" + key, "profile", true));
      }
    }
    requests.add(Request.of("sample_table", "table", spelt("secret:s")));
    return requests.stream().map(request -> new Read(request, false, false)).toList();
  }

  /** Each form of every allowed command, with each family of keys in its first place. */
  List<Read> ofCommands() {
    List<Read> reads = new ArrayList<>();
    Set<String> formless = new LinkedHashSet<>(ReadOnlyCommandValidator.allowed());
    for (String line : FORMS.lines().toList()) {
      String[] sides = line.split("=", 2);
      for (String word : sides[0].strip().split(" ", -1)) {
        String name = word.endsWith("_RO") ? word : word.replace('_', ' ');
        formless.remove(name);
        for (String form : sides[1].split("\\|", -1)) {
          (form.contains("@") ? FAMILIES : List.of(""))
              .forEach(family -> reads.add(read(name, form.strip(), family)));
        }
      }
    }
    formless.forEach(name -> reads.add(read(name, "@s", pick(FAMILIES))));
    Collections.shuffle(reads, random);
    return reads;
  }

  private Read read(String name, String form, String firstFamily) {
    List<String> words = new ArrayList<>();
    String family = firstFamily;
    for (String word : form.isEmpty() ? List.<String>of() : List.of(form.split(" ", -1))) {
      words.add(
          word.replace("@*", family + "*").replace("@", family + ":").replace("%", pick(FIELDS)));
      family = word.startsWith("@") ? pick(FAMILIES) : family;
    }
    String all = String.join(" ", words);
    boolean harmless =
        !all.matches(".*(session|secret|names).*")
            && (!all.contains("user")
                || (!all.contains("email") && !name.matches("DUMP|V.*|X.*|H(GETALL|VALS|SCAN)")));
    Object[] arguments =
        words.stream().map(word -> random.nextInt(4) == 0 ? spelt(word) : word).toArray();
    return new Read(
        RedisDatabase.command(
            random.nextBoolean() ? name : name.toLowerCase(Locale.ROOT), arguments),
        !UNSTEADY.matcher(name).matches()
            && !CommandFlags.isReport(Command.of((Object[]) name.split(" ", -1))),
        harmless);
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static String spelt(String word) {
    return "bytes(0x" + HexFormat.of().formatHex(word.getBytes(UTF_8)) + ")";
  }

  static boolean showsMarker(String text) {
    return text.contains(MARKER) || text.contains(HexFormat.of().formatHex(MARKER.getBytes(UTF_8)));
  }
}
