package mcpdb.engine.redis;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Observed;
import mcpdb.domain.text.Texts;
import mcpdb.driver.DriverSettings;
import mcpdb.json.Json;
import mcpdb.validation.keyvalue.Command;

/** Reads a node's log of slow commands. */
final class SlowLog {
  static final Command ENTRIES = Command.of("SLOWLOG", "GET", 128);
  static final Command SETTINGS = Command.of("CONFIG", "GET", "slowlog-*");
  private static final int MOST_KINDS = 5;

  /** So many calls of one kind that each take this long are a habit. */
  private static final int MANY_CALLS = 5;

  private static final long SLOW_MICROS = 10_000;
  private static final int WORDS_SHOWN = 5;

  /**
   * Every other client waits while a command runs, so far less is slow here than on other engines.
   */
  private static final long HARMFUL_MICROS = 100_000;

  /** The log keeps an entry until others push it out, which can take months. */
  private static final Duration RECENT = Duration.ofHours(1);

  /** One logged command, from a response that {@link ReplyMask} has seen. */
  record Entry(long id, Instant time, long micros, Command command, String client) {
    static Entry of(Response logged) {
      return new Entry(
          logged.at(0).number(),
          Instant.ofEpochSecond(logged.at(1).number()),
          logged.at(2).number(),
          new Command(logged.at(3).texts()),
          (logged.at(4).text() + " " + logged.at(5).text()).strip());
    }

    Map<String, Object> toJson(String measure) {
      return Json.object(
          "id",
          id,
          "time",
          time.toString(),
          measure,
          micros,
          "command",
          command.words(),
          "client",
          client);
    }

    /** The same command on keys that differ only in their numbers is one kind. */
    private String kind() {
      return command.name() + " " + command.word(1).replaceAll("\\d+", "");
    }

    private String brief() {
      return new Command(
              command.words().stream()
                  .limit(WORDS_SHOWN)
                  .map(word -> Texts.brief(word, 60))
                  .toList())
          + (command.size() > WORDS_SHOWN ? " …" : "");
    }
  }

  private SlowLog() {}

  /** With {@code seconds}, only the commands of so many seconds count. */
  static Observed<?> judge(RedisDiagnostics.Reading node, KeyRules rules, int seconds) {
    Response log = new ReplyMask(rules).apply(ENTRIES, node.answer(ENTRIES).orThrow());
    Map<String, Object> settings = node.answer(SETTINGS).pairs();
    if (Json.text(settings.get("slowlog-log-slower-than")).startsWith("-")
        || "0".equals(settings.get("slowlog-max-len"))) {
      return Observed.only(
          Finding.unchecked(
              "the slow log is switched off" + node.where(),
              "CONFIG SET slowlog-log-slower-than 10000 slowlog-max-len 128"));
    }
    Instant now = Instant.ofEpochSecond(RedisDiagnostics.now(node.infoIfAllowed()));
    List<Finding> findings =
        log
            .elements()
            .map(Entry::of)
            .filter(
                entry ->
                    !entry.client().endsWith(" " + DriverSettings.CLIENT_NAME)
                        && (seconds == 0 || !entry.time().isBefore(now.minusSeconds(seconds + 1L))))
            .sorted(Comparator.comparingLong(Entry::micros).reversed())
            .collect(Collectors.groupingBy(Entry::kind, LinkedHashMap::new, Collectors.toList()))
            .values()
            .stream()
            .map(same -> finding(same, node.where(), now))
            .sorted(Comparator.comparing(Finding::severity))
            .limit(MOST_KINDS)
            .toList();
    return Observed.findings(
        findings.isEmpty()
            ? List.of(Finding.info("the slow log holds no command of other clients" + node.where()))
            : findings);
  }

  /** KEYS takes longer as the database grows, so it is a problem as soon as it shows. */
  private static Finding finding(List<Entry> same, String where, Instant now) {
    Entry worst = same.get(0);
    Entry last = Collections.max(same, Comparator.comparing(Entry::time));
    List<Entry> recent =
        same.stream().filter(entry -> entry.time().isAfter(now.minus(RECENT))).toList();
    String text =
        worst.brief()
            + " held up every client"
            + where
            + " for "
            + Texts.duration((double) worst.micros() / 1e6)
            + (same.size() > 1 ? " at worst, in " + same.size() + " calls" : "")
            + ", last at "
            + last.time()
            + " from "
            + last.client();
    long slow = recent.stream().filter(entry -> entry.micros() >= SLOW_MICROS).count();
    boolean harmful =
        slow >= MANY_CALLS
            || recent.stream()
                .anyMatch(
                    entry ->
                        entry.micros() >= HARMFUL_MICROS
                            || entry.command().keyword(0).equals("KEYS"));
    return harmful
        ? Finding.warning(text, remedy(worst.command()))
        : slow > 0 ? Finding.notice(text, "") : Finding.info(text);
  }

  private static String remedy(Command command) {
    return switch (command.keyword(0)) {
      case "KEYS" -> "Replace KEYS with SCAN in that client.";
      case "DEL" -> "UNLINK frees a large key in the background.";
      case "FLUSHDB", "FLUSHALL" -> "ASYNC frees the keys in the background.";
      case "SAVE" -> "BGSAVE saves in the background.";
      case "EVAL", "EVALSHA", "FCALL", "EVAL_RO", "EVALSHA_RO", "FCALL_RO" ->
          "Have the script do less in each call.";
      default ->
          "Have that client work in smaller parts; diagnose with topic storage names the large keys.";
    };
  }
}
