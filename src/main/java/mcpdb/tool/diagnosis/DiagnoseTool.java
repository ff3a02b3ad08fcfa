package mcpdb.tool.diagnosis;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import mcpdb.advice.Findings;
import mcpdb.advice.HealthAdvisor;
import mcpdb.advice.IndexAdvisor;
import mcpdb.advice.LockAdvisor;
import mcpdb.connection.DriverProvider;
import mcpdb.connection.LeasedDriver;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.IndexUse;
import mcpdb.domain.health.Observed;
import mcpdb.domain.text.Texts;
import mcpdb.driver.Diagnostics;
import mcpdb.driver.Explainer;
import mcpdb.tool.Arguments;
import mcpdb.tool.DatabaseScopedTool;
import mcpdb.tool.HiddenNames;
import mcpdb.tool.Parameter;
import mcpdb.tool.Reply;

/** {@code diagnose}. */
public final class DiagnoseTool extends DatabaseScopedTool {
  private static final List<String> TOPICS =
      List.of("locks", "activity", "slow_queries", "indexes", "storage");
  private static final String OVERVIEW = "overview";
  private static final String REPLICATION = "replication";
  private static final int MOST_IN_OVERVIEW = 5;
  private static final int MOST_IN_TOPIC = 20;

  public DiagnoseTool(DriverProvider drivers) {
    super(
        drivers,
        "diagnose",
        "Diagnose the server",
        "The server's health, worst first, each finding with evidence and a next step for a person to take.",
        Parameter.optional(
            "topic",
            Parameter.Type.STRING,
            "overview (default), activity, locks, slow_queries, indexes or storage"));
  }

  @Override
  protected boolean echoesOthers() {
    return true;
  }

  @Override
  protected Lease.Purpose purpose() {
    return Lease.Purpose.DIAGNOSIS;
  }

  @Override
  protected Reply run(Arguments arguments, LeasedDriver db) {
    String topic = arguments.text("topic").toLowerCase(Locale.ROOT).replaceAll("[ -]", "_");

    if (topic.isEmpty() || topic.equals(OVERVIEW)) {
      return overview(db);
    }
    if (!TOPICS.contains(topic)) {
      throw ToolException.invalid(
          "topic is one of " + OVERVIEW + ", " + String.join(", ", TOPICS) + ".");
    }
    List<Finding> findings = examine(topic, db);
    return report(
        withoutHidden(Findings.lines(findings, MOST_IN_TOPIC), db),
        topic + ": " + verdict(findings),
        List.of(),
        "query the engine's own views",
        db);
  }

  private Reply overview(LeasedDriver db) {
    // Topics take turns, so that one with many findings does not crowd out the others.
    Map<Integer, List<Finding>> turns = new TreeMap<>();
    Map<String, List<String>> topicsByVerdict = new LinkedHashMap<>();
    for (String topic : Stream.concat(TOPICS.stream(), Stream.of(REPLICATION)).toList()) {
      List<Finding> findings = examine(topic, db);
      Map<Finding.Severity, Integer> counts = new EnumMap<>(Finding.Severity.class);
      findings.stream()
          .filter(
              finding ->
                  finding.severity().compareTo(Finding.Severity.UNCHECKED) <= 0
                      || topic.equals(REPLICATION))
          .forEach(
              finding ->
                  turns
                      .computeIfAbsent(
                          counts.merge(finding.severity(), 1, Integer::sum),
                          turn -> new ArrayList<>())
                      .add(finding));
      if (!topic.equals(REPLICATION) || !findings.isEmpty()) {
        topicsByVerdict.computeIfAbsent(verdict(findings), key -> new ArrayList<>()).add(topic);
      }
    }
    List<Finding> worst = turns.values().stream().flatMap(List::stream).toList();
    List<String> lines = new ArrayList<>(Findings.lines(worst, MOST_IN_OVERVIEW));
    topicsByVerdict.forEach(
        (verdict, topics) -> lines.add(String.join(", ", topics) + ": " + verdict));
    return report(
        withoutHidden(lines, db),
        OVERVIEW + ": " + verdict(worst),
        List.of(),
        "ask for one topic",
        db);
  }

  /** A finding about a hidden table still matters, so only its name goes. */
  private static List<String> withoutHidden(List<String> lines, LeasedDriver db) {
    return lines.stream().map(line -> HiddenNames.blank(line, db.lease().masks(), "")).toList();
  }

  private static String verdict(List<Finding> findings) {
    long problems = findings.stream().filter(Findings::isProblem).count();
    boolean partial =
        findings.stream().anyMatch(finding -> finding.severity() == Finding.Severity.UNCHECKED);
    if (problems > 0) {
      return Texts.count(problems, "problem") + (partial ? ", and not fully checked" : "");
    }
    if (partial) {
      return "not fully checked";
    }
    long minor = findings.stream().filter(finding -> !finding.nextStep().isEmpty()).count();
    if (minor > 0) {
      return Texts.count(minor, "minor finding");
    }
    return !findings.isEmpty()
            && findings.stream().allMatch(finding -> finding.severity() == Finding.Severity.ABSENT)
        ? "not on this engine"
        : "healthy";
  }

  /** One topic that the engine refuses, or that would wait for a lock, does not cost the others. */
  private static List<Finding> examine(String topic, LeasedDriver db) {
    Diagnostics engine = db.driver().diagnostics();
    Lease lease = db.lease();
    try {
      return switch (topic) {
        case "locks" -> judge(engine.locks(lease), LockAdvisor::advise);
        case "activity" -> judge(engine.activity(lease), HealthAdvisor::activity);
        case "slow_queries" -> judge(engine.slowQueries(lease), HealthAdvisor::statements);
        case "indexes" -> judge(engine.indexUse(lease), uses -> indexes(uses, db));
        case "storage" -> judge(engine.storage(lease), HealthAdvisor::largest);
        default -> judge(engine.replication(lease), none -> List.of());
      };
    } catch (ToolException e) {
      if (e.kind() == ErrorKind.CANNOT_CONNECT || lease.isStopped()) {
        throw e;
      }
      return List.of(Finding.unchecked(topic + ": " + e.getMessage(), ""));
    }
  }

  private static <T> List<Finding> judge(
      Observed<T> observed, Function<List<T>, List<Finding>> advisor) {
    return Stream.of(
            HealthAdvisor.gauges(observed.gauges()),
            observed.findings(),
            advisor.apply(observed.items()))
        .flatMap(List::stream)
        .toList();
  }

  private static List<Finding> indexes(List<IndexUse> uses, LeasedDriver db) {
    if (!(db.driver() instanceof Explainer explainer)) {
      return List.of();
    }
    Catalog catalog =
        db.catalog(
            CatalogRequest.all(CatalogRequest.Part.INDEXES, CatalogRequest.Part.FOREIGN_KEYS));
    List<Finding> findings =
        new ArrayList<>(
            IndexAdvisor.advise(
                catalog, uses, explainer::createIndex, db.driver().diagnostics()::dropIndex));
    long count = catalog.tables().stream().mapToLong(table -> table.indexes().size()).sum();
    if (count > 0) {
      findings.add(Finding.info(Texts.count(count, "index") + " examined"));
    }
    return findings;
  }
}
