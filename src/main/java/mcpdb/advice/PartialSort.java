package mcpdb.advice;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Index;
import mcpdb.domain.plan.IndexPlanner;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.QueryShape;
import mcpdb.domain.text.Texts;

/**
 * A read of the first rows through an index that gives only the start of their order. All the rows
 * that are equal so far must be read and sorted first.
 */
record PartialSort(TableUse use, Index index) {
  static Optional<PartialSort> of(TableUse use) {
    return use.index()
        .filter(
            index ->
                use.plan().has(PlanNode.Trait.PARTIAL_SORT)
                    && use.order().limited()
                    && use.order().keys().size() > 1)
        .map(index -> new PartialSort(use, index));
  }

  /** How many rows that is; negative if unknown. */
  double rows() {
    double counted = use.steps().stream().mapToDouble(PlanNode::actualRows).max().orElse(-1);
    List<String> equal =
        Stream.concat(
                use.columns(QueryShape.Use.EQUALITY).stream(),
                Stream.of(use.order().keys().get(0).column()))
            .toList();
    List<Double> values =
        index.columns().stream()
            .takeWhile(column -> equal.stream().anyMatch(column::equalsIgnoreCase))
            .map(use::distinct)
            .toList();
    return counted >= 0
        ? counted
        : values.isEmpty() || values.stream().anyMatch(count -> count < 0)
            ? -1
            : values.stream().reduce(use.rows(), (rows, count) -> rows / count);
  }

  Optional<Suggestion> suggestion(IndexPlanner planner, double leastRows) {
    IndexDesigner design = new IndexDesigner(use, planner);
    String evidence =
        "the index "
            + index.name()
            + " gives only the start of the order, so ~"
            + Texts.count(Math.round(rows()), "row")
            + " of "
            + use.table().name()
            + " are sorted for only the first ones";
    return design
        .forFirstRows()
        .filter(
            wanted ->
                rows() >= leastRows
                    && !Coverage.coversOrder(wanted, design.sortedKeys(wanted))
                    && planner.create(wanted).isPresent())
        .map(
            wanted ->
                new Suggestion(Suggestion.Kind.LIKELY, evidence, "", "", Optional.of(wanted)));
  }
}
