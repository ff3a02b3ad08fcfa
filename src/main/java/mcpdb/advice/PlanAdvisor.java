package mcpdb.advice;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.plan.IndexPlanner;
import mcpdb.domain.plan.NewIndex;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.QueryShape;
import mcpdb.domain.text.Texts;

/** Finds what makes a plan slow. */
public final class PlanAdvisor {
  private static final double MISESTIMATE_FACTOR = 20;
  private static final double MISESTIMATE_ROWS = 1000;

  /** The findings, and for the status line what they leave open. */
  public record Advice(List<Finding> findings, List<String> notes, boolean whollyJudged) {
    public String verdict() {
      long problems = findings.stream().filter(Findings::isProblem).count();
      return problems > 0
          ? Texts.count(problems, "finding")
          : whollyJudged ? "no problem found" : "not fully judged";
    }
  }

  private final Plan plan;
  private final IndexPlanner planner;
  private final List<TableUse> uses;
  private final List<Finding> findings = new ArrayList<>();
  private boolean misestimated;

  private PlanAdvisor(Plan plan, IndexPlanner planner, List<TableUse> uses) {
    this.plan = plan;
    this.planner = planner;
    this.uses = uses;
  }

  /**
   * {@code tables} holds the catalog's entry for each key of the plan's {@link QueryShape#tables},
   * where there is one. {@code load} is the engine's record of the statement, if it came from
   * there.
   */
  public static Advice advise(
      Plan plan, Map<String, Table> tables, IndexPlanner planner, Optional<StatementLoad> load) {
    PlanAdvisor advisor = new PlanAdvisor(plan, planner, TableUses.of(plan, tables));
    List<Finding> findings = advisor.findings;
    ScanAdvisor scans = new ScanAdvisor(plan, advisor.uses, planner, ScanAdvisor.LARGE_ROWS);
    Waste waste = new Waste(plan, advisor.uses);
    Optional<RecordedWork> recorded = load.map(each -> new RecordedWork(each, plan, tables));
    boolean needed = recorded.filter(RecordedWork::needsWhatItReads).isPresent();
    if (needed) {
      findings.add(Finding.info(recorded.orElseThrow().figures() + ", so no index is advised"));
    } else {
      advisor.weigh(scans.suggestions());
    }
    recorded.flatMap(RecordedWork::mismatch).ifPresent(findings::add);
    waste.offset().ifPresent(findings::add);
    if (findings.stream().noneMatch(Findings::isProblem)) {
      waste.measured().ifPresent(findings::add);
    }
    plan.roots().forEach(root -> advisor.visit(root, false));
    findings.addAll(plan.findings());
    List<String> open = unjudged(plan, tables, scans.unjudged());
    if (open.isEmpty() && !needed && findings.stream().noneMatch(Findings::isProblem)) {
      waste.doubt().or(() -> recorded.flatMap(RecordedWork::doubt)).ifPresent(open::add);
    }
    List<String> notes = new ArrayList<>(plan.notes());
    if (plan.values() != Plan.Values.GIVEN && !missesEveryRow(plan)) {
      notes.add(
          (plan.values() == Plan.Values.UNKNOWN
                  ? "planned for unknown values"
                  : "planned with made-up values")
              + "; real ones may get another plan");
    }
    notes.addAll(open);
    return new Advice(findings.stream().distinct().toList(), notes, open.isEmpty());
  }

  private static boolean missesEveryRow(Plan plan) {
    return plan.values() == Plan.Values.STAND_INS && plan.has(PlanNode.Trait.NO_ROWS);
  }

  private static List<String> unjudged(
      Plan plan, Map<String, Table> tables, List<String> unjudged) {
    List<String> notes = new ArrayList<>();
    boolean scans = plan.has(PlanNode.Trait.FULL_SCAN);
    if (missesEveryRow(plan)) {
      notes.add(
          "no row has the made-up values, so the rest was not planned or judged: pass real ones");
    }
    if (scans && plan.shape().tables().isEmpty()) {
      notes.add("the statement's filters could not be parsed, so its scans were not judged");
    } else if (scans && tables.values().stream().anyMatch(table -> table.kind().equals("view"))) {
      notes.add("scans inside a view were not judged: explain its definition, with these filters");
    }
    if (!unjudged.isEmpty()) {
      notes.add(
          "the plan does not show how many rows of "
              + Texts.some(unjudged, 5)
              + " are fetched and then discarded, so that was not judged");
    }
    return notes;
  }

  /** Where the planner can try an index, it has the last word. */
  private void weigh(List<Suggestion> suggestions) {
    IndexPlanner.Trial candidates = IndexTrials.candidates(plan, suggestions, planner);
    Optional<IndexPlanner.Outcome> outcome = Optional.empty();
    String failure = "";
    try {
      outcome = Optional.of(IndexTrials.choose(List.of(candidates), planner).get(0));
    } catch (ToolException e) {
      failure = IndexTrials.failure(e);
    }
    for (Suggestion suggestion : suggestions) {
      Optional<NewIndex> index = suggestion.index();
      if (outcome.isPresent()
          && suggestion.kind() != Suggestion.Kind.REWRITE
          && index.filter(candidates.indexes()::contains).isPresent()) {
        tried(suggestion, outcome.get()).ifPresent(findings::add);
      } else if (suggestion.kind() != Suggestion.Kind.POSSIBLE) {
        String untried =
            suggestion.kind() == Suggestion.Kind.REWRITE
                ? "the statement must change first"
                : index.flatMap(planner::whyUntried).orElse(failure);
        findings.add(
            suggestion.finding(
                Finding.Severity.WARNING,
                planner,
                index.flatMap(planner::create).isEmpty() ? "" : "untried (" + untried + ")"));
      }
    }
  }

  private Optional<Finding> tried(Suggestion suggestion, IndexPlanner.Outcome outcome) {
    NewIndex index = suggestion.index().orElseThrow();
    int others = outcome.used().size() - 1;
    if (outcome.used().contains(index)) {
      return Optional.of(
          suggestion.finding(
              Finding.Severity.WARNING,
              planner,
              "tried on the planner"
                  + (others == 0
                      ? ""
                      : " with the other " + (others == 1 ? "index" : others + " indexes"))
                  + ": "
                  + IndexTrials.costs(plan.estimates().cost(), outcome.cost())));
    }
    if (suggestion.kind() == Suggestion.Kind.POSSIBLE || !outcome.used().isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        plan.values() == Plan.Values.UNKNOWN && !suggestion.proviso().isEmpty()
            ? suggestion.finding(
                Finding.Severity.WARNING,
                planner,
                "the planner would not use it for unknown values, so try real ones")
            : Finding.info(
                suggestion.evidence()
                    + "; an index "
                    + index
                    + " was tried on the planner, and saves too little"));
  }

  private void visit(PlanNode node, boolean cutShort) {
    boolean limits = node.has(PlanNode.Trait.LIMIT);
    node.children().forEach(child -> visit(child, TableUses.stopsChildren(node, cutShort)));
    if (node.has(PlanNode.Trait.CROSS_JOIN) && lacksJoinCondition()) {
      findings.add(
          Finding.critical(
              "a join with no condition ("
                  + PlanText.name(node)
                  + ") pairs every row of one side with every row of the other",
              "Add the ON condition; find_joins gives it."));
    }
    if (node.has(PlanNode.Trait.SPILL)) {
      findings.add(
          Finding.warning(
              PlanText.name(node) + " spills to disk",
              "Sort or hash fewer and narrower rows, read them in order from an index, or give the query more working memory."));
    }
    if (node.has(PlanNode.Trait.MISSES_SORTING_KEY)) {
      findings.add(
          Finding.warning(
              "the filter on "
                  + node.relation()
                  + " misses the table's sorting key, so every granule is read",
              "Also filter on the first columns of the sorting key, or add a projection or a skipping index."
                  + skippingIndex(node)));
    }
    checkEstimate(node, cutShort || limits);
  }

  /** For the first equality on a table that has no index on its column. */
  private String skippingIndex(PlanNode node) {
    return uses.stream()
        .filter(use -> use.table().name().name().equals(node.relation()))
        .flatMap(
            use ->
                new IndexDesigner(use, planner)
                    .keys(QueryShape.Use.EQUALITY).stream()
                        .filter(
                            key ->
                                use.table().indexes().stream()
                                    .noneMatch(index -> index.columns().contains(key.column())))
                        .flatMap(
                            key ->
                                planner
                                    .create(new NewIndex(use.table(), List.of(key), 1))
                                    .stream()))
        .findFirst()
        .map(
            statement -> " This one is untried, and helps only if the value is rare:\n" + statement)
        .orElse("");
  }

  /** Each condition between two columns is recorded once for each side. */
  private boolean lacksJoinCondition() {
    long sides =
        plan.shape().conditions().stream()
            .filter(condition -> condition.valueUse() == QueryShape.Use.JOIN)
            .count();
    return plan.shape().tables().isEmpty() || sides / 2 < plan.shape().tables().size() - 1;
  }

  /** Only the deepest is reported, since those above inherit its error. */
  private void checkEstimate(PlanNode node, boolean cutShort) {
    double estimate = node.estimatedRows();
    double actual = node.actualRows();
    double larger = Math.max(estimate, actual);
    if (!misestimated
        && estimate >= 0
        && actual >= 0
        && (actual > estimate || !cutShort)
        && larger >= MISESTIMATE_ROWS
        && larger >= MISESTIMATE_FACTOR * Math.max(1, Math.min(estimate, actual))) {
      misestimated = true;
      findings.add(
          Finding.warning(
              "the estimate for "
                  + PlanText.name(node)
                  + " is far off: "
                  + Texts.number(estimate)
                  + " rows expected, "
                  + Texts.number(actual)
                  + " actual",
              "Refresh the table's statistics (ANALYZE). If they are fresh, the filter's columns are correlated or wrapped in a function."));
    }
  }
}
