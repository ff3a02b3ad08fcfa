package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.Documents.doc;
import static mcpdb.engine.mongodb.Documents.figure;
import static mcpdb.engine.mongodb.Documents.text;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mcpdb.domain.call.Lease;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;

/**
 * The slowest statements, from the profiler or, since that is off by default, from the server's
 * recent log.
 */
final class SlowOperations {
  private static final int MOST_ENTRIES = 2000;
  private static final int MOST_STATEMENTS = 20;
  private static final int MOST_SCANS = 3;
  private static final int MANY_DOCUMENTS = 5000;

  private SlowOperations() {}

  /** {@code database} is empty for the whole server. */
  static Observed<StatementLoad> read(Commands commands, Lease lease, String database) {
    boolean profiled = !database.isEmpty() && isProfiled(commands, lease);
    List<Operation> operations =
        (profiled ? profile(commands, lease) : log(commands, lease, database))
            .map(Operation::new)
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
        .forEach(
            group ->
                findings.add(
                    Finding.warning(
                        "collection scan (COLLSCAN) of "
                            + group.get(0).namespace()
                            + ": "
                            + Texts.number(sum(group, "docsExamined"))
                            + " documents examined in "
                            + Texts.count(group.size(), "call")
                            + ", "
                            + Texts.duration(millis(group) / 1000)
                            + ": "
                            + Texts.brief(group.get(0).statement(), 200),
                        "explain_query gives the index for it.")));
    findings.add(
        Finding.info(
            Texts.count(operations.size(), "operation")
                + (profiled
                    ? " in the profiler"
                    : " in the server's recent log of slow ones; the profiler is off")));
    return new Observed<>(
        groups.stream()
            .limit(MOST_STATEMENTS)
            .map(
                group ->
                    new StatementLoad(
                        group.get(0).statement(),
                        group.size(),
                        millis(group),
                        Texts.brief(group.get(0).plan(), 60)))
            .toList(),
        List.of(),
        findings);
  }

  private static boolean isProfiled(Commands commands, Lease lease) {
    try {
      return figure(commands.ask(lease, commands.database(), doc("profile", -1)), "was") > 0;
    } catch (MongoFailures.Denied e) {
      return false;
    }
  }

  private static Stream<Map<String, Object>> profile(Commands commands, Lease lease) {
    return commands
        .list(
            lease,
            commands.database(),
            doc(
                "find",
                "system.profile",
                "projection",
                doc("execStats", 0, "locks", 0),
                "sort",
                doc("$natural", -1),
                "limit",
                MOST_ENTRIES))
        .stream();
  }

  private static Stream<Map<String, Object>> log(Commands commands, Lease lease, String database) {
    return Json.list(commands.ask(lease, Commands.ADMIN, doc("getLog", "global")).get("log"))
        .stream()
        .map(Json::text)
        .filter(line -> line.contains("\"Slow query\""))
        .map(SlowOperations::attributes)
        .filter(entry -> database.isEmpty() || text(entry, "ns").startsWith(database + "."));
  }

  private static Map<String, Object> attributes(String line) {
    try {
      return Json.map(Json.at(Json.parse(line), "attr"));
    } catch (Json.MalformedException e) {
      // The log in memory cuts long lines.
      return Map.of();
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
    return group.stream()
        .mapToDouble(operation -> Math.max(0, figure(operation.fields(), field)))
        .sum();
  }
}
