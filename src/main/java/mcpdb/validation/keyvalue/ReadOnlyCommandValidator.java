package mcpdb.validation.keyvalue;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.CloseNames;
import mcpdb.domain.text.Texts;

/**
 * Admits the commands and subcommands that are known to read, to return promptly, to show no secret
 * and to leave the connection as it was.
 */
public final class ReadOnlyCommandValidator {
  public static final int MAX_WORDS = 100_000;

  private static final Set<String> ALLOWED =
      names(
          """
      SCAN TYPE EXISTS TTL PTTL EXPIRETIME PEXPIRETIME RANDOMKEY DBSIZE DUMP SORT_RO DIGEST
      OBJECT:ENCODING,FREQ,IDLETIME,REFCOUNT
      GET MGET GETRANGE SUBSTR STRLEN GETBIT BITCOUNT BITPOS BITFIELD_RO PFCOUNT
      HGET HMGET HGETALL HKEYS HVALS HLEN HEXISTS HSTRLEN HRANDFIELD HSCAN HTTL HPTTL HEXPIRETIME HPEXPIRETIME
      LINDEX LLEN LPOS LRANGE
      SCARD SISMEMBER SMISMEMBER SMEMBERS SRANDMEMBER SSCAN SDIFF SINTER SINTERCARD SUNION
      ZCARD ZCOUNT ZLEXCOUNT ZSCORE ZMSCORE ZRANK ZREVRANK ZRANDMEMBER ZSCAN ZRANGE ZREVRANGE
      ZRANGEBYSCORE ZREVRANGEBYSCORE ZRANGEBYLEX ZREVRANGEBYLEX ZDIFF ZINTER ZINTERCARD ZUNION
      GEODIST GEOHASH GEOPOS GEOSEARCH GEORADIUS_RO GEORADIUSBYMEMBER_RO
      XLEN XRANGE XREVRANGE XREAD XPENDING XINFO:STREAM,GROUPS,CONSUMERS
      ARCOUNT ARGET ARGETRANGE ARGREP ARINFO ARLASTITEMS ARLEN ARMGET ARNEXT AROP ARSCAN
      VCARD VDIM VEMB VGETATTR VINFO VISMEMBER VLINKS VRANDMEMBER VRANGE VSIM
      JSON.GET JSON.MGET JSON.TYPE JSON.STRLEN JSON.ARRLEN JSON.ARRINDEX JSON.OBJKEYS JSON.OBJLEN JSON.DEBUG:MEMORY
      FT.SEARCH FT.AGGREGATE FT.HYBRID FT.INFO FT._LIST FT.EXPLAIN FT.EXPLAINCLI FT.TAGVALS FT.SPELLCHECK
      FT.SUGGET FT.SUGLEN FT.SYNDUMP FT.DICTDUMP
      TS.GET TS.MGET TS.INFO TS.RANGE TS.REVRANGE TS.MRANGE TS.MREVRANGE TS.QUERYINDEX
      BF.EXISTS BF.MEXISTS BF.CARD BF.INFO CF.EXISTS CF.MEXISTS CF.COUNT CF.INFO CMS.QUERY CMS.INFO
      TOPK.QUERY TOPK.COUNT TOPK.LIST TOPK.INFO TDIGEST.INFO TDIGEST.MIN TDIGEST.MAX TDIGEST.QUANTILE TDIGEST.CDF
      TDIGEST.RANK TDIGEST.REVRANK TDIGEST.BYRANK TDIGEST.BYREVRANK TDIGEST.TRIMMED_MEAN
      PING ECHO TIME INFO ROLE LASTSAVE CONFIG:GET MEMORY:USAGE,STATS,DOCTOR SLOWLOG:GET,LEN COMMANDLOG:GET,LEN
      LATENCY:LATEST,HISTORY,HISTOGRAM,DOCTOR,GRAPH HOTKEYS:GET CLIENT:LIST,INFO,ID,GETNAME ACL:WHOAMI,CAT,USERS
      COMMAND:COUNT,INFO,DOCS,LIST,GETKEYS FUNCTION:LIST,STATS SCRIPT:EXISTS MODULE:LIST
      PUBSUB:CHANNELS,NUMSUB,NUMPAT,SHARDCHANNELS,SHARDNUMSUB
      CLUSTER:INFO,NODES,SLOTS,SHARDS,LINKS,MYID,MYSHARDID,REPLICAS,KEYSLOT,COUNTKEYSINSLOT,GETKEYSINSLOT,SLOT-STATS
      """);

  /** Why a command that people reach for is refused, and the way to do the read. */
  private static final Map<String, String> ADVICE =
      advice(
          "SELECT",
          "would switch a shared connection. Pass database, or call use_database.",
          "AUTH HELLO RESET QUIT READONLY READWRITE ASKING",
          "changes the connection. The login comes from the connection's URL; INFO server gives the version.",
          "MULTI EXEC DISCARD WATCH UNWATCH",
          "belongs to a transaction. Send each read by itself.",
          "EVAL EVALSHA EVAL_RO EVALSHA_RO FCALL FCALL_RO",
          "runs a script, which can hold up the server without limit. Send its reads one by one.",
          "MONITOR",
          "never ends, and shows others' arguments. Use INFO commandstats, or diagnose with topic slow_queries.",
          "SUBSCRIBE PSUBSCRIBE SSUBSCRIBE",
          "waits for messages. PUBSUB CHANNELS and PUBSUB NUMSUB show the channels.",
          "LCS",
          "can hold up the server for minutes. Read both values with MGET.",
          "ACL:LIST,GETUSER,LOG",
          "can show passwords or their hashes. Use ACL WHOAMI or ACL USERS.",
          "DEBUG",
          "can stop the server. OBJECT ENCODING and MEMORY USAGE describe a key.",
          "GETDEL GETEX GETSET",
          "changes the key. Use GET.",
          "HGETDEL HGETEX",
          "changes the key. Use HMGET.",
          "TOUCH",
          "changes the key's idle time. Use EXISTS.",
          "LPOP RPOP BLPOP BRPOP LMPOP BLMPOP LMOVE BLMOVE RPOPLPUSH BRPOPLPUSH",
          "removes elements. Use LRANGE or LINDEX.",
          "SPOP",
          "removes members. Use SRANDMEMBER.",
          "ZPOPMIN ZPOPMAX BZPOPMIN BZPOPMAX ZMPOP BZMPOP",
          "removes members. Use ZRANGE.",
          "XREADGROUP XCLAIM XAUTOCLAIM",
          "changes the consumer group. Use XRANGE or XPENDING.",
          "SORT",
          "can store its result. Use SORT_RO.",
          "BITFIELD",
          "can write. Use BITFIELD_RO.",
          "PFMERGE",
          "stores its result. PFCOUNT counts the union of several keys.",
          "FT.CURSOR",
          "moves a cursor on the server. Page FT.AGGREGATE with LIMIT.",
          "FT.PROFILE",
          "is not a known read command. FT.EXPLAIN gives the plan.",
          "GEORADIUS GEORADIUSBYMEMBER",
          "can store its result. Use GEOSEARCH.");

  private ReadOnlyCommandValidator() {}

  /** The names of the commands that are admitted, as {@link Command#name} gives them. */
  public static List<String> allowed() {
    return List.copyOf(ALLOWED);
  }

  /** Returns the command as it is to be sent. */
  public static Command validate(List<String> words) {
    if (words.size() > MAX_WORDS) {
      throw ToolException.invalid("a command takes up to " + MAX_WORDS + " arguments.");
    }
    Command command = new Command(words);
    String name = command.name();
    if (!ALLOWED.contains(name)) {
      throw ToolException.refused(Texts.brief(name, 60) + " " + reason(command));
    }
    switch (name) {
      case "XREAD" -> {
        int block = command.find("BLOCK", 1);
        if (block > 0 && block < command.find("STREAMS", 1)) {
          throw ToolException.refused(
              "XREAD BLOCK waits for new entries. Leave BLOCK out, or use XREVRANGE for the latest.");
        }
      }
      case "FT.AGGREGATE", "FT.HYBRID" -> {
        if (command.find("WITHCURSOR", 3) > 0) {
          throw ToolException.refused("WITHCURSOR leaves a cursor on the server. Page with LIMIT.");
        }
      }
      case "CONFIG GET" -> {
        if (IntStream.range(2, command.size())
            .anyMatch(i -> ServerSecrets.isSecretSetting(command.keyword(i)))) {
          throw ToolException.refused(
              "that setting holds a secret. CONFIG GET reads the others, and ACL WHOAMI names this login.");
        }
      }
      default -> {}
    }
    // What was judged is what is sent, whichever way the name was spelt.
    int space = name.indexOf(' ');
    return space < 0
        ? command.with(0, name)
        : command.with(0, name.substring(0, space)).with(1, name.substring(space + 1));
  }

  private static String reason(Command command) {
    String name = Texts.brief(command.name(), 60);
    if (name.equals("KEYS")) {
      return "holds up the server while it reads every key. Use list_tables, or "
          + Command.of(
              "SCAN", 0, "MATCH", command.size() > 1 ? command.word(1) : "*", "COUNT", 1000)
          + ".";
    }
    if (name.equals("SELECT") && command.size() > 2) {
      return "is SQL, which this engine does not speak. Use list_tables and sample_table, or a command such as HGETALL.";
    }
    String unstored = name.replaceFirst("STORE$", "");
    if (ALLOWED.contains(unstored)) {
      return "stores its result. Use " + unstored + ".";
    }
    // The other subcommands of the same command, or the other commands of the same module.
    String first = command.keyword(0);
    String prefix =
        name.contains(" ") || !first.contains(".")
            ? first + " "
            : first.substring(0, first.indexOf('.') + 1);
    String siblings =
        ALLOWED.stream()
            .filter(each -> each.startsWith(prefix))
            .map(each -> each.substring(prefix.length()))
            .collect(joining(", "));
    return ADVICE.getOrDefault(
        name,
        "is not a known read command, and this server only reads. "
            + (siblings.isEmpty()
                ? "Read a key with GET, HGETALL, LRANGE, SMEMBERS, ZRANGE or XRANGE, or use sample_table."
                    + misspelt(name)
                : prefix.strip() + " takes " + siblings + "."));
  }

  /** Short names are a letter apart from many others, as SET is from GET. */
  private static String misspelt(String name) {
    return name.length() < 6 ? "" : (" " + CloseNames.hint(name, ALLOWED)).stripTrailing();
  }

  /** Reads names between spaces, where {@code A:B,C} stands for {@code A B} and {@code A C}. */
  private static Set<String> names(String text) {
    Set<String> names = new LinkedHashSet<>();
    for (String entry : text.strip().split("\\s+", -1)) {
      int colon = entry.indexOf(':');
      for (String last : entry.substring(colon + 1).split(",", -1)) {
        names.add(colon < 0 ? last : entry.substring(0, colon) + " " + last);
      }
    }
    return names;
  }

  private static Map<String, String> advice(String... namesAndTexts) {
    Map<String, String> advice = new HashMap<>();
    for (int i = 0; i < namesAndTexts.length; i += 2) {
      for (String name : names(namesAndTexts[i])) {
        advice.put(name, namesAndTexts[i + 1]);
      }
    }
    return advice;
  }
}
