package mcpdb.advice;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.plan.IndexPlanner;
import mcpdb.domain.plan.IndexPlanner.Outcome;
import mcpdb.domain.plan.IndexPlanner.Trial;
import mcpdb.domain.plan.NewIndex;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.text.Texts;

/** Merges the advice for the busiest statements into the few indexes that help them most. */
public final class WorkloadAdvisor {
  private static final int MOST_INDEXES = 12;
  private static final int MOST_REWRITES = 3;

  /**
   * An index is advised if its statements take this share of the time, and is a warning from the
   * second share on.
   */
  private static final double LEAST_SHARE = 0.002;

  private static final double WARNING_SHARE = 0.05;

  /** A statement with its plan, and the catalog's entry for each key of the plan's tables. */
  public record Planned(StatementLoad load, Plan plan, Map<String, Table> tables) {
    RecordedWork recorded() {
      return new RecordedWork(load, plan, tables);
    }
  }

  /** An index that a statement wants, and how much of the statement's time it may save. */
  private record Wish(Planned statement, NewIndex index, String proviso, double millis) {}

  /** An index, and the wishes that it fulfils. */
  private record Choice(NewIndex index, List<Wish> wishes) {
    double millis() {
      return wishes.stream().mapToDouble(Wish::millis).sum();
    }
  }

  private final List<Planned> statements;
  private final IndexPlanner planner;
  private final double totalMillis;

  private WorkloadAdvisor(List<Planned> statements, IndexPlanner planner) {
    this.statements = statements;
    this.planner = planner;
    this.totalMillis = statements.stream().mapToDouble(each -> each.load().totalMillis()).sum();
  }

  public static List<Finding> advise(List<Planned> statements, IndexPlanner planner) {
    WorkloadAdvisor advisor = new WorkloadAdvisor(statements, planner);
    List<List<Suggestion>> suggestions =
        statements.stream()
            .map(
                each ->
                    each.recorded().needsWhatItReads()
                        ? List.<Suggestion>of()
                        : new ScanAdvisor(
                                each.plan(),
                                TableUses.of(each.plan(), each.tables()),
                                planner,
                                ScanAdvisor.BUSY_ROWS)
                            .suggestions())
            .toList();
    List<Finding> findings = new ArrayList<>();
    try {
      findings.addAll(advisor.indexes(suggestions, ""));
    } catch (ToolException e) {
      findings.addAll(advisor.indexes(suggestions, IndexTrials.failure(e)));
    }
    IntStream.range(0, statements.size())
        .boxed()
        .flatMap(
            i ->
                suggestions.get(i).stream()
                    .filter(each -> each.kind() == Suggestion.Kind.REWRITE)
                    .limit(1)
                    .map(each -> advisor.rewrite(statements.get(i), each)))
        .limit(MOST_REWRITES)
        .forEach(findings::add);
    statements.stream()
        .flatMap(each -> each.recorded().mismatch().map(finding -> about(each, finding)).stream())
        .limit(MOST_REWRITES)
        .forEach(findings::add);
    return findings;
  }

  private Finding rewrite(Planned statement, Suggestion suggestion) {
    return about(
        statement,
        suggestion.finding(
            Finding.Severity.INFO, planner, suggestion.index().isPresent() ? "untried" : ""));
  }

  private static Finding about(Planned statement, Finding finding) {
    return new Finding(
        finding.severity(),
        "statement " + name(statement.load()) + ": " + finding.text(),
        finding.nextStep());
  }

  /** With a {@code failure}, nothing is tried. */
  private List<Finding> indexes(List<List<Suggestion>> suggestions, String failure) {
    Predicate<NewIndex> triable = index -> failure.isEmpty() && planner.whyUntried(index).isEmpty();
    List<Outcome> outcomes =
        IndexTrials.choose(
            IntStream.range(0, statements.size())
                .mapToObj(
                    i ->
                        IndexTrials.candidates(
                            statements.get(i).plan(),
                            failure.isEmpty() ? suggestions.get(i) : List.of(),
                            planner))
                .toList(),
            planner);
    List<Wish> wishes = new ArrayList<>();
    for (int i = 0; i < statements.size(); i++) {
      Planned statement = statements.get(i);
      double millis = statement.load().totalMillis();
      Outcome outcome = outcomes.get(i);

      for (Suggestion each : suggestions.get(i)) {
        double saved = each.proviso().isEmpty() ? millis : millis / 2;
        each.index()
            .filter(
                index ->
                    each.kind() != Suggestion.Kind.REWRITE
                        && !each.proviso().equals(Suggestion.IF_NARROW))
            .ifPresent(
                index -> {
                  if (outcome.used().contains(index)) {
                    wishes.add(
                        new Wish(
                            statement,
                            index,
                            each.proviso(),
                            saved * (1 - outcome.cost() / statement.plan().estimates().cost())));
                  } else if (each.kind() == Suggestion.Kind.LIKELY && !triable.test(index)) {
                    wishes.add(new Wish(statement, index, each.proviso(), saved));
                  }
                });
      }
    }
    List<Choice> choices =
        merge(wishes).stream()
            .filter(choice -> choice.millis() >= LEAST_SHARE * totalMillis)
            .sorted(Comparator.comparingDouble(choice -> -choice.millis()))
            .limit(MOST_INDEXES)
            .toList();
    // The merged indexes are others than those that were tried, and one may make another needless.
    List<NewIndex> together = choices.stream().map(Choice::index).filter(triable).toList();
    Iterator<Outcome> checked =
        IndexTrials.run(
            statements.stream()
                .map(
                    each ->
                        new Trial(
                            each.plan(),
                            together.stream()
                                .filter(index -> each.tables().containsValue(index.table()))
                                .toList()))
                .toList(),
            planner);
    Map<NewIndex, List<Planned>> users = new HashMap<>();
    IdentityHashMap<Planned, Double> after = new IdentityHashMap<>();
    for (Planned statement : statements) {
      Outcome outcome = checked.next();
      after.put(statement, outcome.cost());
      if (outcome.cost() <= IndexTrials.WORTHWHILE * statement.plan().estimates().cost()) {
        outcome
            .used()
            .forEach(
                index -> users.computeIfAbsent(index, key -> new ArrayList<>()).add(statement));
      }
    }
    List<Finding> findings = new ArrayList<>();
    for (Choice choice : choices) {
      NewIndex index = choice.index();
      String proviso =
          choice.wishes().stream()
              .map(Wish::proviso)
              .min(Comparator.comparing(String::length))
              .orElse("");
      if (!triable.test(index)) {
        findings.add(
            finding(
                index,
                choice.wishes().stream().map(Wish::statement).distinct().toList(),
                each -> "",
                Texts.part("; ", proviso)
                    + "; untried ("
                    + planner.whyUntried(index).orElse(failure)
                    + ")"));
      } else if (users.containsKey(index)) {
        findings.add(
            finding(
                index,
                users.get(index),
                each ->
                    " ("
                        + IndexTrials.costs(
                            each.plan().estimates().cost(), after.getOrDefault(each, -1.0))
                        + ")",
                Texts.part("; ", proviso)
                    + "; tried on the planner"
                    + (together.size() > 1 ? " with the others" : "")));
      }
    }
    return findings;
  }

  private Finding finding(
      NewIndex index, List<Planned> served, Function<Planned, String> costs, String verdict) {
    double share =
        served.stream().mapToDouble(each -> each.load().totalMillis()).sum() / totalMillis;
    return new Finding(
        share >= WARNING_SHARE ? Finding.Severity.WARNING : Finding.Severity.INFO,
        "missing index "
            + index
            + ", for "
            + Texts.percent(share)
            + " of the planned statements' time: "
            + Texts.some(
                served.stream().map(each -> name(each.load()) + costs.apply(each)).toList(), 3)
            + verdict
            + Coverage.invalid(index),
        planner.create(index).orElseThrow());
  }

  /** The engine's id, or else the start of the text. */
  public static String name(StatementLoad load) {
    return load.id().isEmpty() ? Texts.brief(load.statement(), 60) : "query_id=" + load.id();
  }

  /**
   * The widest come first, so that each narrower one can join an index that starts with its keys.
   */
  private static List<Choice> merge(List<Wish> wishes) {
    List<Choice> choices = new ArrayList<>();
    for (Wish wish :
        wishes.stream()
            .sorted(Comparator.comparingInt(each -> -each.index().keys().size()))
            .toList()) {
      choices.stream()
          .filter(choice -> serves(choice.index(), wish.index()))
          .findFirst()
          .ifPresentOrElse(
              choice -> choice.wishes().add(wish),
              () ->
                  choices.add(
                      new Choice(
                          sharedFirst(wish.index(), wishes), new ArrayList<>(List.of(wish)))));
    }
    return choices;
  }

  /** With those equalities first that the most other wishes could use. */
  private static NewIndex sharedFirst(NewIndex index, List<Wish> wishes) {
    List<NewIndex.Key> keys = new ArrayList<>(index.keys());
    keys.subList(0, index.equalities())
        .sort(
            Comparator.comparingLong(
                key ->
                    -wishes.stream()
                        .map(Wish::index)
                        .filter(
                            other ->
                                other.table().name().equals(index.table().name())
                                    && other.keys().contains(key)
                                    && index.keys().containsAll(other.keys()))
                        .count()));
    return new NewIndex(index.table(), keys, index.equalities());
  }

  private static boolean serves(NewIndex wide, NewIndex narrow) {
    int equal = narrow.equalities();
    int size = narrow.keys().size();
    return wide.table().name().equals(narrow.table().name())
        && wide.keys().subList(0, equal).containsAll(narrow.keys().subList(0, equal))
        && wide.keys().subList(equal, size).equals(narrow.keys().subList(equal, size));
  }
}
