package mcpdb.advice;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import mcpdb.domain.health.Finding;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.PlanNode.Trait;
import mcpdb.domain.plan.QueryShape;
import mcpdb.domain.text.Texts;

/** What a plan reads and does not return, whether or not there is a cure for it. */
record Waste(Plan plan, List<TableUse> uses) {
  private static final String NO_CURE =
      "No index can be advised for it. If one exists, compare its types, collation and order with the statement's.";

  Optional<Finding> offset() {
    long skipped = plan.shape().skipped();
    return skipped >= ScanAdvisor.LARGE_ROWS
            && uses.stream().anyMatch(use -> use.rows() >= ScanAdvisor.LARGE_ROWS)
        ? Optional.of(
            Finding.warning(
                "the offset reads and discards up to " + Texts.count(skipped, "row"),
                "Page by key (keyset paging): in place of the offset, filter for the rows after the last one of the page before, in an indexed order that ends with a unique column."))
        : Optional.empty();
  }

  /** The first step that was counted to discard nearly all of many rows. */
  Optional<Finding> measured() {
    return plan.steps()
        .filter(
            step ->
                !step.relation().isEmpty()
                    && step.actualRows() >= 0
                    && isFarMore(total(step, step.examined()), total(step, step.actualRows())))
        .map(
            step ->
                Finding.warning(
                    PlanText.name(step)
                        + " reads "
                        + rows(total(step, step.examined()))
                        + " and keeps "
                        + rows(total(step, step.actualRows())),
                    NO_CURE))
        .findFirst()
        .or(this::sort);
  }

  private Optional<Finding> sort() {
    return plan.steps()
        .filter(
            step ->
                plan.shape().limited()
                    && step.has(Trait.SORT)
                    && step.actualRows() >= 0
                    && step.children().size() == 1
                    && isFarMore(step.children().get(0).actualRows(), step.actualRows()))
        .map(
            step ->
                Finding.warning(
                    "a sort of "
                        + rows(step.children().get(0).actualRows())
                        + ", for only the first rows",
                    "No index can be advised for this order. Sort by a short stored column that has an index, or filter first."))
        .findFirst();
  }

  /** For the status line: reading that may be needed, as for a total, or that no count confirms. */
  Optional<String> doubt() {
    double returned = plan.roots().stream().mapToDouble(Waste::output).max().orElse(-1);
    return Stream.concat(
            uses.stream().flatMap(use -> doubt(use).stream()),
            plan.steps()
                .filter(
                    step ->
                        !step.relation().isEmpty()
                            && returned >= 0
                            && isFarMore(read(step), returned))
                .map(
                    step ->
                        "read of ~"
                            + rows(read(step))
                            + " of "
                            + step.relation()
                            + " to return ~"
                            + rows(returned)))
        .findFirst()
        .map(what -> "whether the " + what + " is needed was not judged");
  }

  private Optional<String> doubt(TableUse use) {
    if (mayDiscardMost(use)) {
      return Optional.of(Evidence.reading(use));
    }
    boolean sorts =
        use.rows() >= ScanAdvisor.LARGE_ROWS
            && PartialSort.of(use).filter(sort -> sort.rows() < 0).isPresent();
    // The step's detail names the columns by which the blocks were chosen.
    boolean discards =
        use.steps().stream()
            .filter(step -> step.has(Trait.MANY_BLOCKS))
            .anyMatch(
                step ->
                    use.order().limited()
                        || use.filters().stream()
                            .anyMatch(filter -> !TableUse.mentions(step, filter)));
    return sorts || discards
        ? Optional.of(
            (sorts ? "sort of rows of " : "read of so many granules of ") + use.table().name())
        : Optional.empty();
  }

  private boolean mayDiscardMost(TableUse use) {
    if (use.cutShort()
        && use.filters().isEmpty()
        && use.steps().stream().noneMatch(step -> step.detail().contains("filter"))) {
      return false;
    }
    boolean filtered =
        !use.filters().isEmpty() || use.steps().stream().anyMatch(step -> !step.detail().isEmpty());
    boolean sortedForFirstRows = plan.shape().limited() && plan.has(Trait.SORT);
    // A $lookup names its index only when it is run.
    boolean mayUseIndex =
        use.has(Trait.REPEATED)
            && use.columns(QueryShape.Use.JOIN).stream()
                .anyMatch(
                    column ->
                        use.table().indexes().stream()
                            .anyMatch(index -> index.startsWith(List.of(column))));
    return use.scanned()
        && !mayUseIndex
        && use.table().estimatedRows() >= 0
        && use.read() >= ScanAdvisor.LARGE_ROWS
        && (sortedForFirstRows || (use.kept() < 0 ? filtered : isFarMore(use.read(), use.kept())));
  }

  /** Under a limit, only a count tells how far a step gets. */
  private double read(PlanNode step) {
    return step.actualRows() >= 0
        ? total(step, Math.max(step.examined(), step.actualRows()))
        : plan.has(Trait.LIMIT) ? -1 : Math.max(step.examined(), step.estimatedRows());
  }

  private static double output(PlanNode step) {
    return step.actualRows() >= 0
        ? total(step, step.actualRows())
        : step.estimatedRows() < 0 && step.children().size() == 1
            ? output(step.children().get(0))
            : step.estimatedRows();
  }

  private static boolean isFarMore(double read, double kept) {
    return read >= ScanAdvisor.LARGE_ROWS && kept <= ScanAdvisor.SELECTIVE * read;
  }

  private static double total(PlanNode step, double each) {
    return each * Math.max(1, step.loops());
  }

  private static String rows(double count) {
    return Texts.count(Math.round(count), "row");
  }
}
