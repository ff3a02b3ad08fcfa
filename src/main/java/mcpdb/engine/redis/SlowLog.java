package mcpdb.engine.redis;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import mcpdb.domain.call.Lease;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;
import mcpdb.validation.keyvalue.Command;

/** Reads a node's log of slow commands. */
final class SlowLog {
  private static final int ENTRIES = 128;
  private static final int WORDS_SHOWN = 5;

  /**
   * Every other client waits while a command runs, so far less is slow here than on other engines.
   */
  private static final long HARMFUL_MICROS = 100_000;

  /** The log keeps an entry until others push it out, which can take months. */
  private static final Duration RECENT = Duration.ofDays(1);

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

  static Observed<StatementLoad> read(Lease lease, Node node, KeyRules rules, String where) {
    Command get = Command.of("SLOWLOG", "GET", ENTRIES);
    List<Response> responses =
        node.send(lease, List.of(get, Command.of("CONFIG", "GET", "slowlog-*")));
    Map<String, Object> settings = responses.get(1).pairs();
    return responses
        .get(0)
        .observe(
            "slow commands",
            "+slowlog|get",
            log -> judge(new ReplyMask(rules).apply(get, log), settings, where));
  }

  private static Observed<StatementLoad> judge(
      Response log, Map<String, Object> settings, String where) {
    List<Entry> entries =
        log.elements()
            .map(Entry::of)
            .sorted(Comparator.comparingLong(Entry::micros).reversed())
            .toList();
    List<Finding> findings = new ArrayList<>();
    if (Json.text(settings.get("slowlog-log-slower-than")).startsWith("-")
        || "0".equals(settings.get("slowlog-max-len"))) {
      findings.add(
          Finding.unchecked(
              "the slow log is switched off" + where,
              "CONFIG SET slowlog-log-slower-than 10000 slowlog-max-len 128"));
    } else if (entries.isEmpty()) {
      findings.add(Finding.info("the slow log is empty" + where));
    }
    List<StatementLoad> loads = new ArrayList<>();
    boolean warned = false;
    for (List<Entry> same :
        entries.stream()
            .collect(Collectors.groupingBy(Entry::kind, LinkedHashMap::new, Collectors.toList()))
            .values()) {
      Entry worst = same.get(0);
      Entry last = Collections.max(same, Comparator.comparing(Entry::time));
      String evidence = "last at " + last.time() + " from " + last.client();
      if (!warned
          && worst.micros() >= HARMFUL_MICROS
          && last.time().isAfter(Instant.now().minus(RECENT))) {
        warned = true;
        findings.add(
            Finding.warning(
                worst.brief()
                    + " held up every client"
                    + where
                    + " for "
                    + Texts.duration(worst.micros() / 1e6)
                    + (same.size() > 1 ? " at worst, in " + same.size() + " calls, " : ", ")
                    + evidence,
                remedy(worst.command())));
      } else {
        loads.add(
            new StatementLoad(
                worst.brief(),
                same.size(),
                same.stream().mapToLong(Entry::micros).sum() / 1000.0,
                evidence + where));
      }
    }
    return new Observed<>(loads, List.of(), findings);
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
