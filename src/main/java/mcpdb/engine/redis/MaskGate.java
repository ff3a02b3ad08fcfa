package mcpdb.engine.redis;

import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.text.Texts;
import mcpdb.validation.keyvalue.BinaryText;
import mcpdb.validation.keyvalue.Command;
import org.jspecify.annotations.Nullable;

/**
 * Refuses the reads of protected keys whose replies {@link ReplyMask} cannot make safe. On a wholly
 * masked key, a command is refused unless it is named here.
 *
 * @param server answers a question about a search index
 */
record MaskGate(KeyRules rules, Function<Command, Response> server) {
  /** These tell nothing of what a value holds. */
  static final Pattern ABOUT_THE_KEY =
      Pattern.compile(
          "TYPE|H?EXISTS|H?P?(TTL|EXPIRETIME)|OBJECT (FREQ|IDLETIME)|MEMORY USAGE|[HLX]LEN|[SZV]CARD"
              + "|AR(COUNT|LEN)|XPENDING|XINFO (GROUPS|CONSUMERS)");

  /** These choose elements by position, and return them as they are. */
  private static final Pattern SHOWING =
      Pattern.compile(
          "H?M?GET|H(GETALL|KEYS|VALS|RANDFIELD)|[HSZ]SCAN|LINDEX|LRANGE|SMEMBERS|[SZV]RANDMEMBER"
              + "|[XZ](REV)?RANGE|XREAD|XINFO STREAM|AR(M?GET|GETRANGE|LASTITEMS)|JSON\\.M?GET");

  private static final Pattern PLAIN_PATH =
      Pattern.compile("\\.|(?:\\$|[A-Za-z_]\\w*+)?+(?:\\.[A-Za-z_]\\w*+|\\[-?\\d++])*+");

  void check(Command command) {
    if (!rules.masks().hasRules()) {
      return;
    }
    String name = command.name();
    switch (name) {
      case "SCAN", "FT._LIST", "FT.EXPLAIN", "FT.EXPLAINCLI", "FT.SYNDUMP", "FT.DICTDUMP" -> {}
      case "FT.SEARCH", "FT.AGGREGATE", "FT.HYBRID", "FT.INFO", "FT.TAGVALS", "FT.SPELLCHECK" ->
          refuseIf(
              indexedPrefixes(command.word(1)).anyMatch(prefix -> rules.mayProtect(prefix, null)),
              "this index may cover protected keys",
              "Find the keys with SCAN, and read them with HGETALL or JSON.GET.");
      case "TS.MGET", "TS.MRANGE", "TS.MREVRANGE", "TS.QUERYINDEX" ->
          refuseIf(
              rules.mayProtect("", ""),
              name + " reads keys that it does not name",
              "Find them with SCAN, and read each with TS.GET or TS.RANGE.");
      case "HOTKEYS GET" ->
          refuseIf(
              !rules.masks().hidden().isEmpty(),
              name + " lists keys of every database",
              "OBJECT FREQ tells how much one key is used.");
      case "FUNCTION STATS" ->
          refuseIf(true, name + " gives a running call's arguments", "Use FUNCTION LIST.");
      default -> {
        if (!CommandFlags.isReport(command)) {
          command.keys().forEach(key -> check(command, key));
        }
      }
    }
    if (name.equals("SORT_RO")) {
      for (SortPattern pattern : SortPattern.of(command)) {
        refuseIf(
            pattern.readsKeys() && rules.mayProtect(pattern.prefix(), pattern.field()),
            "the pattern " + Texts.brief(pattern.text(), 80) + " may reach protected keys",
            "Sort without it, then read the keys with MGET or HMGET.");
      }
    }
  }

  private void check(Command command, String key) {
    String name = command.name();
    String shown = Texts.brief(BinaryText.name(key), 200);
    if (rules.hides(key)) {
      throw Masks.absent(shown);
    }
    if (!rules.covers(key) || ABOUT_THE_KEY.matcher(name).matches()) {
      return;
    }
    if (rules.masksWhole(key)
        && (!SHOWING.matcher(name).matches()
            || (name.endsWith("SCAN") && command.find("MATCH", 3) > 0)
            || (name.equals("ZRANGE")
                && (command.find("BYSCORE", 4) > 0 || command.find("BYLEX", 4) > 0)))) {
      throw refusal(name, shown, "TYPE, TTL and counts such as LLEN describe the key.");
    }
    if (name.equals("HSTRLEN") && rules.masks(key, command.word(2))) {
      throw refusal(name, Texts.brief(command.word(2), 80), "HEXISTS tells whether it is set.");
    }
    if (name.startsWith("JSON.")) {
      String path = documentPath(command);
      refuseIf(
          path == null
              || name.equals("JSON.ARRINDEX")
              || (!name.endsWith("GET") && rules.masks(key, path)),
          "this read may depend on masked members of " + shown,
          "Use JSON.GET with no option and at most one plain path, such as $.a.b[0].");
    }
    refuseIf(
        name.equals("DUMP")
            || (name.equals("VSIM")
                && (command.find("FILTER", 2) > 0 || command.find("WITHATTRIBS", 2) > 0)),
        name + " reads the fields of " + shown + " in a form that cannot be masked",
        "Use sample_table, HGETALL or VGETATTR.");
  }

  /** The dotted path that a JSON command reads, empty for the root; null unless one plain path. */
  static @Nullable String documentPath(Command command) {
    int at = command.name().equals("JSON.DEBUG MEMORY") ? 3 : 2;
    at = command.name().equals("JSON.MGET") ? command.size() - 1 : at;
    return command.size() <= at + 1 && PLAIN_PATH.matcher(command.word(at)).matches()
        ? command.word(at).replaceAll("\\$|\\[.*?]", "").replaceFirst("^\\.", "")
        : null;
  }

  /** An index that names no prefix covers every key. */
  private Stream<String> indexedPrefixes(String index) {
    Response info = server.apply(Command.of("FT.INFO", index)).orThrow();
    Response definition = new Response(info.pairs().get("index_definition"));
    List<String> prefixes = new Response(definition.pairs().get("prefixes")).texts();
    return prefixes.isEmpty() ? Stream.of("") : prefixes.stream().map(KeyRules::text);
  }

  private static ToolException refusal(String command, String name, String advice) {
    return ToolException.refused(
        name
            + " is masked by the operator, and this "
            + command
            + " would test it or compute on it. "
            + advice);
  }

  private static void refuseIf(boolean unsafe, String why, String advice) {
    if (unsafe) {
      throw ToolException.refused(why + ", so masked or hidden data could show. " + advice);
    }
  }
}
