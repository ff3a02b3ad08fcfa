package mcpdb.tool.diagnosis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.advice.Findings;
import mcpdb.connection.DriverProvider;
import mcpdb.connection.LeasedDriver;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Topic;
import mcpdb.domain.text.Texts;
import mcpdb.tool.Arguments;
import mcpdb.tool.DatabaseScopedTool;
import mcpdb.tool.HiddenNames;
import mcpdb.tool.Parameter;
import mcpdb.tool.Reply;

/** {@code diagnose}. */
public final class DiagnoseTool extends DatabaseScopedTool {
  private static final String OVERVIEW = "overview";
  private static final int MOST_IN_OVERVIEW = 5;
  private static final int MOST_HEADLINES = 10;
  private static final int MOST_IN_TOPIC = 20;
  private static final int MOST_SECONDS = 60;

  public DiagnoseTool(DriverProvider drivers) {
    super(
        drivers,
        "diagnose",
        "Diagnose the server",
        "The server's health, worst first, each finding with evidence and a next step for a person to take.",
        Parameter.optional(
            "topic",
            Parameter.Type.STRING,
            "overview (default), activity, locks, slow_queries, indexes, storage, replication or settings"),
        Parameter.optional(
            "seconds", Parameter.Type.INTEGER, "Watch this long, to show what is slow now"));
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
    String name = arguments.text("topic").toLowerCase(Locale.ROOT).replaceAll("[ -]", "_");
    int seconds = arguments.number("seconds", 0, 0);
    if (seconds > MOST_SECONDS) {
      throw ToolException.invalid("seconds is at most " + MOST_SECONDS + ".");
    }
    if (name.isEmpty() || name.equals(OVERVIEW)) {
      return overview(new Diagnosis(db, EnumSet.allOf(Topic.class), seconds), db);
    }
    List<String> names = Stream.of(Topic.values()).map(Topic::label).toList();
    if (!names.contains(name)) {
      throw ToolException.invalid(
          "topic is one of " + OVERVIEW + ", " + String.join(", ", names) + ".");
    }
    Topic topic = Topic.of(name);
    Diagnosis diagnosis =
        new Diagnosis(
            db,
            topic == Topic.INDEXES ? EnumSet.of(topic, Topic.SLOW_QUERIES) : EnumSet.of(topic),
            seconds);
    Diagnosis.Verdict verdict = diagnosis.judge(topic);
    List<Finding> findings = new ArrayList<>(verdict.findings());
    if (topic == Topic.INDEXES) {
      findings.addAll(WorkloadAdvice.findings(db, diagnosis.statements()));
    }
    List<String> lines = new ArrayList<>(Findings.lines(findings, MOST_IN_TOPIC));
    if (!verdict.subjects().isEmpty()) {
      lines.add("checked: " + String.join(", ", verdict.subjects()));
    }
    if (EnumSet.of(Topic.SLOW_QUERIES, Topic.INDEXES, Topic.STORAGE).contains(topic)) {
      lines.addAll(scope(db));
    }
    return report(
        withoutHidden(lines, db),
        name + ": " + summary(findings, verdict.subjects()),
        List.of(),
        "query the engine's own views",
        db);
  }

  private Reply overview(Diagnosis diagnosis, LeasedDriver db) {
    // Topics take turns, so that one with many findings does not crowd out the others.
    Map<Integer, List<Finding>> turns = new TreeMap<>();
    List<String> summaries = new ArrayList<>();
    Set<String> ofBlockers = new HashSet<>();
    for (Topic topic : Topic.values()) {
      Diagnosis.Verdict verdict = diagnosis.judge(topic);
      Map<Finding.Severity, Integer> counts = new EnumMap<>(Finding.Severity.class);
      if (topic == Topic.LOCKS) {
        verdict.findings().stream().flatMap(DiagnoseTool::statements).forEach(ofBlockers::add);
      }
      verdict.findings().stream()
          .distinct()
          // The tree of waits has described that session already.
          .filter(
              finding ->
                  topic != Topic.ACTIVITY
                      || statements(finding).findAny().isEmpty()
                      || !statements(finding).allMatch(ofBlockers::contains))
          .filter(
              finding ->
                  finding.severity().compareTo(Finding.Severity.NOTICE) <= 0
                      || (topic == Topic.REPLICATION
                          && finding.severity() == Finding.Severity.INFO))
          .forEach(
              finding ->
                  turns
                      .computeIfAbsent(
                          counts.merge(finding.severity(), 1, Integer::sum),
                          turn -> new ArrayList<>())
                      .add(finding));
      summaries.add(
          topic.label()
              + ": "
              + summary(verdict.findings(), verdict.subjects())
              + Texts.part("; checked ", String.join(", ", verdict.subjects())));
    }
    List<Finding> worst =
        turns.values().stream()
            .flatMap(List::stream)
            .distinct()
            .sorted(Comparator.comparing(Finding::severity))
            .toList();
    // Past the first few, a finding is only its first line.
    List<Finding> shown =
        IntStream.range(0, worst.size())
            .mapToObj(
                i ->
                    i < MOST_IN_OVERVIEW || worst.get(i).severity() == Finding.Severity.UNCHECKED
                        ? worst.get(i)
                        : new Finding(
                            worst.get(i).severity(),
                            worst.get(i).text().lines().findFirst().orElse(""),
                            ""))
            .toList();
    List<String> lines = new ArrayList<>(Findings.lines(shown, MOST_IN_OVERVIEW + MOST_HEADLINES));
    lines.addAll(summaries);
    lines.addAll(scope(db));
    return report(
        withoutHidden(lines, db),
        OVERVIEW + ": " + summary(worst, summaries),
        List.of(),
        "ask for one topic",
        db);
  }

  private static List<String> scope(LeasedDriver db) {
    return db.driver().diagnostics().keepsToOneDatabase() && !db.destination().database().isEmpty()
        ? List.of(
            "This covers the tables and statements of one database; pass database for another.")
        : List.of();
  }

  /** A finding about a hidden table still matters, so only its name goes. */
  private static List<String> withoutHidden(List<String> lines, LeasedDriver db) {
    return lines.stream().map(line -> HiddenNames.blank(line, db.lease().masks(), "")).toList();
  }

  private static String summary(List<Finding> findings, List<String> subjects) {
    long problems = findings.stream().distinct().filter(Findings::isProblem).count();
    boolean partial =
        findings.stream().anyMatch(finding -> finding.severity() == Finding.Severity.UNCHECKED);
    if (problems > 0) {
      return Texts.count(problems, "problem") + (partial ? ", and not fully checked" : "");
    }
    if (partial) {
      return "not fully checked";
    }
    long minor =
        findings.stream()
            .filter(
                finding ->
                    finding.severity() == Finding.Severity.NOTICE || !finding.nextStep().isEmpty())
            .count();
    return minor > 0
        ? Texts.count(minor, "minor finding")
        : subjects.isEmpty() ? "not on this engine" : "nothing found";
  }

  /** They follow the first line of the next step. */
  private static Stream<String> statements(Finding finding) {
    return finding.nextStep().lines().skip(1);
  }
}
