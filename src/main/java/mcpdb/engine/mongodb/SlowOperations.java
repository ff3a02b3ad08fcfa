package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.Documents.doc;
import static mcpdb.engine.mongodb.Documents.text;
import static mcpdb.engine.mongodb.Documents.texts;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.Period;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.text.Texts;
import mcpdb.driver.DriverSettings;
import mcpdb.json.Json;
import mcpdb.json.JsonTrees;
import org.bson.BsonDocument;

/**
 * The slowest statements, from the profiler or, since that is off by default, from the server's
 * recent log.
 */
record SlowOperations(List<Operation> operations, int profilerLevel) {
  private static final String PROFILE =
      "{find: 'system.profile', projection: {execStats: 0, locks: 0}, sort: {$natural: -1}, limit: 2000}";
  private static final int MOST_SCANS = 3;
  private static final int MANY_CONFLICTS = 10;
  private static final int MANY_DOCUMENTS = 5000;
  private static final double RECENT_SECONDS = 3600;

  /** Of the whole server, where no database is selected. */
  static SlowOperations read(Commands commands) {
    String database = commands.target().database();
    int level = database.isEmpty() ? 0 : level(commands);
    return new SlowOperations(
        (level > 0 ? commands.list(BsonDocument.parse(PROFILE)).stream() : log(commands, database))
            .map(fields -> new Operation(fields, commands.lease().masks()))
            .filter(
                operation ->
                    !operation.isHidden()
                        && !operation.isBackground()
                        && !operation.statement().isEmpty()
                        && !isOwn(operation))
            .toList(),
        level);
  }

  /** Commands that take no comment are known by their client. */
  private static boolean isOwn(Operation operation) {
    return text(operation.fields().path("appName")).equals(DriverSettings.CLIENT_NAME)
        && !Set.of("find", "aggregate", "count").contains(operation.name());
  }

  /** With {@code seconds}, only the operations of so many seconds before {@code now} count. */
  Observed<Object> observe(Instant now, int seconds) {
    ToDoubleFunction<Operation> age =
        operation ->
            (double) Duration.between(time(operation.fields().at("/ts/$date"), now), now).toMillis()
                / 1000;
    List<Operation> counted =
        operations.stream()
            .filter(operation -> seconds == 0 || age.applyAsDouble(operation) <= seconds)
            .filter(
                operation ->
                    !operation.isBareBatch()
                        || operations.stream().noneMatch(part -> part.accountsFor(operation)))
            .toList();
    double span =
        counted.stream()
            .mapToDouble(operation -> age.applyAsDouble(operation) + operation.millis() / 1000)
            .max()
            .orElse(0);
    List<Object> items =
        new ArrayList<>(
            List.of(
                new Period(
                    (seconds > 0 || span > 0
                            ? "the last " + Texts.duration(seconds > 0 ? seconds : span) + " of "
                            : "")
                        + (profilerLevel > 0
                            ? "the profiler"
                            : "the server's log of slow operations (the profiler is off)"),
                    span,
                    false)));
    List<Finding> findings = new ArrayList<>();
    for (List<Operation> group :
        counted.stream()
            .collect(
                Collectors.groupingBy(
                    Operation::statementId, LinkedHashMap::new, Collectors.toList()))
            .values()
            .stream()
            .sorted(Comparator.comparingDouble(group -> -millis(group)))
            .toList()) {
      Operation latest = Collections.min(group, Comparator.comparingDouble(age));
      double waited = group.stream().mapToDouble(SlowOperations::waitedMillis).sum();
      // Each retry of a write counts its documents again.
      boolean victim = waited > millis(group) / 2;
      boolean scan =
          !victim
              && isWastefulScan(group)
              && age.applyAsDouble(latest) <= RECENT_SECONDS
              && findings.size() < MOST_SCANS;
      if (scan) {
        findings.add(wastefulScan(group));
      }
      items.add(
          StatementLoad.of(latest.statement(), group.size(), millis(group))
              .id(latest.statementId())
              .rowsRead(
                  scan || victim || !latest.fields().has("docsExamined")
                      ? -1
                      : Math.round(
                          Math.max(sum(group, "docsExamined"), sum(group, "keysExamined"))))
              .rowsReturned(Math.round(returned(group)))
              .secondsAgo(Math.max(0, age.applyAsDouble(latest)))
              .detail(
                  Texts.brief(latest.plan(), 60)
                      + (latest.fields().path("hasSortStage").asBoolean()
                          ? ", sorted without an index"
                          : "")
                      + (latest.fields().path("usedDisk").asBoolean() ? ", spilled to disk" : ""))
              .lockMillis(waited)
              .build());
    }
    return new Observed<>(items, List.of(), findings);
  }

  static Instant time(JsonNode date, Instant otherwise) {
    try {
      return OffsetDateTime.parse(date.asText()).toInstant();
    } catch (DateTimeParseException e) {
      return otherwise;
    }
  }

  private static Finding wastefulScan(List<Operation> group) {
    return new Finding(
        group.size() > 1 ? Finding.Severity.WARNING : Finding.Severity.NOTICE,
        "collection scan (COLLSCAN) of %s: %s documents examined in %s, %s, the last within the hour: %s"
            .formatted(
                group.get(0).namespace(),
                Texts.number(sum(group, "docsExamined")),
                Texts.count(group.size(), "call"),
                Texts.duration(millis(group) / 1000),
                Texts.brief(group.get(0).statement(), 200)),
        "explain_query query_id=" + group.get(0).statementId());
  }

  private static int level(Commands commands) {
    try {
      return commands.ask(doc("profile", -1)).path("was").asInt();
    } catch (MongoFailures.Denied e) {
      return 0;
    }
  }

  private static Stream<JsonNode> log(Commands commands, String database) {
    return texts(commands.admin().ask(doc("getLog", "global")).path("log")).stream()
        .filter(line -> line.contains("\"Slow query\""))
        .map(SlowOperations::attributes)
        .filter(entry -> database.isEmpty() || text(entry.path("ns")).startsWith(database + "."));
  }

  /** With the line's time under the profiler's name for it. */
  private static JsonNode attributes(String line) {
    try {
      JsonNode entry = JsonTrees.parse(line);
      return entry.path("attr") instanceof ObjectNode fields
          ? fields.set("ts", entry.path("t"))
          : entry;
    } catch (Json.MalformedException e) {
      // The log in memory cuts long lines.
      return JsonTrees.MAPPER.missingNode();
    }
  }

  private static boolean isWastefulScan(List<Operation> group) {
    double examined = sum(group, "docsExamined");
    return group.get(0).scans()
        && !group.get(0).summarizesAll()
        && examined >= (double) MANY_DOCUMENTS * group.size()
        && returned(group) <= examined / 10;
  }

  /** A write waits for a transaction's document by trying again and again. */
  private static double waitedMillis(Operation operation) {
    return operation.fields().path("writeConflicts").asInt() >= MANY_CONFLICTS
        ? operation.millis()
        : operation.fields().path("locks").findValues("timeAcquiringMicros").stream()
                .flatMap(JsonNode::valueStream)
                .mapToDouble(JsonNode::asDouble)
                .sum()
            / 1000;
  }

  private static double returned(List<Operation> group) {
    return sum(group, "nreturned") + sum(group, "nMatched") + sum(group, "ndeleted");
  }

  private static double millis(List<Operation> group) {
    return group.stream().mapToDouble(Operation::millis).sum();
  }

  private static double sum(List<Operation> group, String field) {
    return group.stream().mapToDouble(operation -> operation.fields().path(field).asDouble()).sum();
  }
}
