package mcpdb.advice;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.QueryShape;
import mcpdb.domain.text.Texts;

/** Holds a plan against what the engine counted when the statement really ran. */
record RecordedWork(StatementLoad load, Plan plan, Map<String, Table> tables) {
  private static final Pattern UNINDEXED_CALLS = Pattern.compile("\\d without an index");

  /**
   * Whether the calls returned so much of what they read from their one table that no index helps.
   */
  boolean needsWhatItReads() {
    return plan.shape().tables().size() == 1 && load.rowsRead() > 0 && !returnsLittle();
  }

  private boolean returnsLittle() {
    return (double) load.rowsReturned() <= ScanAdvisor.SELECTIVE * (double) load.rowsRead();
  }

  private boolean readsFarMore() {
    return load.rowsReturned() >= 0
        && returnsLittle()
        && (double) load.rowsRead() >= ScanAdvisor.BUSY_ROWS * (double) Math.max(1, load.calls());
  }

  String figures() {
    return "the recorded calls read "
        + Texts.count(load.rowsRead(), "row")
        + " and returned "
        + Texts.number((double) load.rowsReturned());
  }

  /** For the status line, where nothing in the plan is a problem. */
  Optional<String> doubt() {
    return readsFarMore()
        ? Optional.of(figures() + ", which this plan does not explain, so they were not judged")
        : Optional.empty();
  }

  /** Made-up values have their column's type, and so hide a cast that the real ones cause. */
  Optional<Finding> mismatch() {
    if (!readsFarMore()
        || !UNINDEXED_CALLS.matcher(load.detail()).find()
        || plan.has(PlanNode.Trait.FULL_SCAN)) {
      return Optional.empty();
    }
    String texts =
        TableUses.of(plan, tables).stream()
            .flatMap(
                use ->
                    use.filters().stream()
                        .map(QueryShape.Condition::column)
                        .filter(
                            column ->
                                use.type(column).matches(".*(char|text).*")
                                    && use.table().indexes().stream()
                                        .anyMatch(index -> index.columns().contains(column))))
            .distinct()
            .collect(joining(" or "));
    return Optional.of(
        Finding.warning(
            figures()
                + " ("
                + load.detail()
                + "), yet the plan for made-up values has no full scan",
            (texts.isEmpty()
                    ? ""
                    : "Suspect an implicit cast: a number compared with the text column "
                        + texts
                        + " defeats its index, so put the value in quotes. ")
                + "Unless the index is newer than those calls, explain the statement with the values that the application sends."));
  }
}
