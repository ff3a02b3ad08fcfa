package mcpdb.advice;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mcpdb.domain.plan.NewIndex;
import mcpdb.domain.plan.QueryShape.Condition;
import mcpdb.domain.text.Texts;

/** Words what a plan reads of a table, and for what. */
final class Evidence {
  private Evidence() {}

  static String reading(TableUse use) {
    String table = use.table().name().toString();
    if (use.scanned()) {
      return "full scan of "
          + table
          + (use.table().estimatedRows() < 0 ? "" : " (~" + Texts.number(use.read()) + " rows)");
    }
    String index = use.index().map(each -> "the index " + each.name()).orElse("an index");
    if (use.loops() > 1) {
      return Texts.number(use.loops())
          + " lookups in "
          + index
          + " fetch "
          + (use.read() < 0 ? "" : "~" + Texts.number(use.read() * use.loops()) + " ")
          + "rows of "
          + table;
    }
    return use.read() < ScanAdvisor.BUSY_ROWS
        ? "the join also needs the rows of " + table
        : index + " leaves ~" + Texts.number(use.read()) + " rows of " + table + " to fetch";
  }

  static String keeping(TableUse use) {
    return reading(use)
        + ((use.kept() < 0
                || use.isRepeated()
                || (!use.scanned() && use.read() < ScanAdvisor.BUSY_ROWS))
            ? ""
            : (use.scanned() ? "" : ", and the filter")
                + " keeps ~"
                + Texts.count(Math.round(use.kept()), "row"));
  }

  static String filtering(TableUse use, NewIndex index, IndexDesigner design) {
    List<Condition> served =
        use.filters().stream()
            .filter(filter -> design.key(filter).filter(index.keys()::contains).isPresent())
            .toList();
    return keeping(use)
        + of(served.stream(), " AND ")
        + served.stream()
            .flatMap(
                filter ->
                    DefeatedIndex.reason(filter, use).stream()
                        .map(reason -> ", where " + DefeatedIndex.defeats(reason, filter, use)))
            .findFirst()
            .orElse("");
  }

  static String joins(TableUse use, List<String> columns) {
    return reading(use) + " to join on " + String.join(", ", columns);
  }

  static String firstRows(TableUse use) {
    return reading(use) + " and a sort, for only the first rows";
  }

  static String of(Stream<Condition> conditions, String between) {
    return ", for "
        + Texts.brief(
            conditions.map(Condition::text).distinct().collect(Collectors.joining(between)), 200);
  }
}
