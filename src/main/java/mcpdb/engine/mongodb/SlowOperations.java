package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.Documents.doc;
import static mcpdb.engine.mongodb.Documents.text;
import static mcpdb.engine.mongodb.Documents.texts;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;
import mcpdb.json.JsonTrees;
import org.bson.BsonDocument;

/**
 * The slowest statements, from the profiler or, since that is off by default, from the server's
 * recent log.
 */
final class SlowOperations {
  private static final String PROFILE =
      "{find: 'system.profile', projection: {execStats: 0, locks: 0}, sort: {$natural: -1}, limit: 2000}";
  private static final int MOST_STATEMENTS = 20;
  private static final int MOST_SCANS = 3;
  private static final int MANY_DOCUMENTS = 5000;

  private SlowOperations() {}

  /** Of the whole server, where no database is selected. */
  static Observed<StatementLoad> read(Commands commands) {
    String database = commands.target().database();
    boolean profiled = !database.isEmpty() && isProfiled(commands);
    List<Operation> operations =
        (profiled ? profile(commands) : log(commands, database))
            .map(fields -> new Operation(fields, commands.lease().masks()))
            .filter(operation -> !operation.isHidden())
            .filter(operation -> !operation.isBackground() && !operation.statement().isEmpty())
            .toList();
    List<List<Operation>> groups =
        operations.stream()
            .collect(
                Collectors.groupingBy(Operation::shape, LinkedHashMap::new, Collectors.toList()))
            .values()
            .stream()
            .sorted(Comparator.comparingDouble(group -> -millis(group)))
            .toList();
    List<Finding> findings = new ArrayList<>();
    groups.stream()
        .filter(SlowOperations::isWastefulScan)
        .limit(MOST_SCANS)
        .forEach(group -> findings.add(wastefulScan(group)));
    findings.add(
        Finding.info(
            Texts.count(operations.size(), "operation")
                + (profiled
                    ? " in the profiler"
                    : " in the server's recent log of slow ones; the profiler is off")));
    return new Observed<>(
        groups.stream().limit(MOST_STATEMENTS).map(SlowOperations::load).toList(),
        List.of(),
        findings);
  }

  private static StatementLoad load(List<Operation> group) {
    Operation first = group.get(0);
    return new StatementLoad(
        first.statement(), group.size(), millis(group), Texts.brief(first.plan(), 60));
  }

  private static Finding wastefulScan(List<Operation> group) {
    return Finding.warning(
        "collection scan (COLLSCAN) of %s: %s documents examined in %s, %s: %s"
            .formatted(
                group.get(0).namespace(),
                Texts.number(sum(group, "docsExamined")),
                Texts.count(group.size(), "call"),
                Texts.duration(millis(group) / 1000),
                Texts.brief(group.get(0).statement(), 200)),
        "explain_query gives the index for it.");
  }

  private static boolean isProfiled(Commands commands) {
    try {
      return commands.ask(doc("profile", -1)).path("was").asInt() > 0;
    } catch (MongoFailures.Denied e) {
      return false;
    }
  }

  private static Stream<JsonNode> profile(Commands commands) {
    return commands.list(BsonDocument.parse(PROFILE)).stream();
  }

  private static Stream<JsonNode> log(Commands commands, String database) {
    return texts(commands.admin().ask(doc("getLog", "global")).path("log")).stream()
        .filter(line -> line.contains("\"Slow query\""))
        .map(SlowOperations::attributes)
        .filter(entry -> database.isEmpty() || text(entry.path("ns")).startsWith(database + "."));
  }

  private static JsonNode attributes(String line) {
    try {
      return JsonTrees.parse(line).path("attr");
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
        && sum(group, "nreturned") + sum(group, "nMatched") + sum(group, "ndeleted")
            <= examined / 10;
  }

  private static double millis(List<Operation> group) {
    return group.stream().mapToDouble(Operation::millis).sum();
  }

  private static double sum(List<Operation> group, String field) {
    return group.stream().mapToDouble(operation -> operation.fields().path(field).asDouble()).sum();
  }
}
