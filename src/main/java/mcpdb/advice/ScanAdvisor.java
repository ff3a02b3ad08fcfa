package mcpdb.advice;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mcpdb.domain.Column;
import mcpdb.domain.Finding;
import mcpdb.domain.Index;
import mcpdb.domain.Plan;
import mcpdb.domain.PlanNode;
import mcpdb.domain.QueryShape;
import mcpdb.domain.QueryShape.Condition;
import mcpdb.domain.QueryShape.Use;
import mcpdb.domain.Table;
import mcpdb.domain.Texts;
import org.jspecify.annotations.Nullable;

/** Says why a large table is scanned, and which index would prevent it. */
final class ScanAdvisor {
  private static final long LARGE_ROWS = 5000;

  /** A filter that keeps more than this share of the rows is served as well by a scan. */
  private static final double SELECTIVE = 0.1;

  private static final Pattern TEXT_TYPE = Pattern.compile("(?i)char|text");
  private static final Pattern UNINDEXABLE_TYPE =
      Pattern.compile("(?i)^(json|xml|(tiny|medium|long)?blob)");

  private final Plan plan;
  private final QueryShape shape;
  private final Map<String, Table> tables;
  private final IndexStatements statements;

  ScanAdvisor(Plan plan, Map<String, Table> tables, IndexStatements statements) {
    this.plan = plan;
    this.shape = plan.shape();
    this.tables = tables;
    this.statements = statements;
  }

  /** {@code consumer} is the nearest step above that joins or limits the scan's rows. */
  List<Finding> advise(PlanNode scan, @Nullable PlanNode consumer, boolean cutShort) {
    String relation = relationOf(scan);
    Table table = tables.get(relation);
    if (table == null || table.isView()) {
      return List.of();
    }
    double rows =
        Math.max((double) table.estimatedRows(), Math.max(scan.estimatedRows(), scan.actualRows()));
    if (table.estimatedRows() >= 0 && rows < LARGE_ROWS) {
      return List.of();
    }
    String scanned =
        "full scan of "
            + table.name()
            + (table.estimatedRows() < 0 ? "" : " (~" + Texts.number(rows) + " rows)");
    List<Finding> findings = new ArrayList<>();
    List<Condition> usable = new ArrayList<>();
    for (Condition condition : shape.conditions()) {
      if (belongs(condition.relation(), condition.column(), relation)) {
        defeat(condition, table)
            .ifPresentOrElse(
                reason -> findings.add(defeated(scanned, condition, table, reason)),
                () -> usable.add(condition));
      }
    }
    double kept = scan.actualRows() >= 0 && !cutShort ? scan.actualRows() : scan.estimatedRows();
    boolean selective = kept <= SELECTIVE * rows || table.estimatedRows() < 0;
    List<Index.Key> order = order(relation, table);
    List<Index.Key> equalities = keys(usable, Use.EQUALITY, table);
    List<Index.Key> ranges = keys(usable, Use.RANGE, table);
    List<Index.Key> joins = keys(usable, Use.JOIN, table);
    if (selective && !(equalities.isEmpty() && ranges.isEmpty())) {
      List<Index.Key> tail =
          ranges.isEmpty()
                  || (!order.isEmpty() && order.get(0).column().equals(ranges.get(0).column()))
              ? order
              : ranges.subList(0, 1);
      String filter =
          usable.stream()
              .filter(condition -> condition.use() != Use.JOIN)
              .map(Condition::text)
              .distinct()
              .collect(joining(" AND "));
      index(
              scanned
                  + (kept < 0 ? "" : " keeps ~" + Texts.count(Math.round(kept), "row"))
                  + ", for "
                  + Texts.brief(filter, 200),
              table,
              equalities,
              tail)
          .ifPresent(findings::add);
    } else if (shape.limited() && !order.isEmpty() && findings.isEmpty() && sorts()) {
      index(scanned + " and a sort, for only the first rows", table, equalities, order)
          .ifPresent(findings::add);
    } else if (!joins.isEmpty() && joinIsSelective(relation, scan, consumer, rows)) {
      joins.stream()
          .filter(key -> !isCovered(table, List.of(key), List.of()))
          .findFirst()
          .flatMap(
              key -> index(scanned + " to join on " + key.column(), table, List.of(key), List.of()))
          .ifPresent(findings::add);
    }
    return findings;
  }

  /** PostgreSQL numbers the alias for each partition. */
  private String relationOf(PlanNode scan) {
    return Stream.of(scan.relation(), scan.relation().replaceFirst("_\\d+$", ""))
        .flatMap(name -> tables.keySet().stream().filter(name::equalsIgnoreCase))
        .findFirst()
        .orElse("");
  }

  private boolean belongs(String stated, String column, String relation) {
    return stated.isEmpty()
        ? requireNonNull(tables.get(relation)).column(column).isPresent()
        : stated.equalsIgnoreCase(relation);
  }

  /** What keeps an index on the condition's column from serving it. */
  private static Optional<String> defeat(Condition condition, Table table) {
    boolean text =
        table
            .column(condition.column())
            .filter(column -> TEXT_TYPE.matcher(column.type()).find())
            .isPresent();
    return switch (condition.use()) {
      case FUNCTION -> Optional.of("a function");
      case CAST -> Optional.of("a cast");
      case LEADING_WILDCARD -> Optional.of("a leading wildcard");
      case EQUALITY, RANGE, JOIN ->
          text && condition.numeric()
              ? Optional.of("an implicit cast from text to number")
              : Optional.empty();
    };
  }

  private static Finding defeated(String scanned, Condition condition, Table table, String reason) {
    String index =
        table.indexes().stream()
            .filter(each -> each.columns().get(0).equalsIgnoreCase(condition.column()))
            .map(each -> "the index " + each.name())
            .findFirst()
            .orElse("any index on " + condition.column());
    String cure =
        switch (condition.use()) {
          case LEADING_WILDCARD ->
              "Anchor the pattern at its start, or use a trigram or full-text index.";
          case FUNCTION, CAST ->
              "Compare the bare column (for a date, with a range), or index that same expression.";
          case EQUALITY, RANGE, JOIN -> "Put the value in quotes.";
        };
    return Finding.warning(
        scanned
            + ": "
            + reason
            + " defeats "
            + index
            + ", in "
            + Texts.brief(condition.text(), 200),
        cure);
  }

  private static List<Index.Key> keys(List<Condition> conditions, Use use, Table table) {
    return conditions.stream()
        .filter(
            condition ->
                condition.use() == use
                    && table
                        .column(condition.column())
                        .filter(column -> UNINDEXABLE_TYPE.matcher(column.type()).find())
                        .isEmpty())
        .map(condition -> key(table, condition.column(), false))
        .distinct()
        .toList();
  }

  /**
   * The sort keys, if all of them are this table's. One direction throughout needs no DESC, since
   * an index reads both ways.
   */
  private List<Index.Key> order(String relation, Table table) {
    boolean mixed = shape.order().stream().map(QueryShape.Order::descending).distinct().count() > 1;
    boolean ours =
        shape.order().stream().allMatch(key -> belongs(key.relation(), key.column(), relation));
    return ours
        ? shape.order().stream()
            .map(key -> key(table, key.column(), mixed && key.descending()))
            .toList()
        : List.of();
  }

  private static Index.Key key(Table table, String column, boolean descending) {
    return new Index.Key(table.column(column).map(Column::name).orElse(column), descending);
  }

  private boolean sorts() {
    return plan.roots().stream()
        .flatMap(PlanNode::flatten)
        .anyMatch(node -> node.traits().contains(PlanNode.Trait.SORT));
  }

  /**
   * Whether few of the table's rows find a partner. Without figures, a filter on another table is
   * taken to mean so.
   */
  private boolean joinIsSelective(
      String relation, PlanNode scan, @Nullable PlanNode consumer, double rows) {
    boolean otherIsFiltered =
        shape.conditions().stream()
            .anyMatch(
                condition ->
                    (condition.use() == Use.EQUALITY || condition.use() == Use.RANGE)
                        && !belongs(condition.relation(), condition.column(), relation));
    double joined =
        consumer == null
            ? -1
            : consumer.actualRows() >= 0 ? consumer.actualRows() : consumer.estimatedRows();
    return scan.loops() > 1 || (otherIsFiltered && joined <= SELECTIVE * rows);
  }

  private Optional<Finding> index(
      String evidence, Table table, List<Index.Key> equalities, List<Index.Key> tail) {
    List<Index.Key> rest =
        tail.stream()
            .filter(
                key -> equalities.stream().noneMatch(equal -> equal.column().equals(key.column())))
            .toList();
    if (isCovered(table, equalities, rest)) {
      return Optional.empty();
    }
    return statements
        .create(table, Stream.concat(equalities.stream(), rest.stream()).toList())
        .map(statement -> Finding.warning(evidence + "; no index covers it", statement));
  }

  /**
   * Whether an index starts with the equality columns, in any order, followed by the first of the
   * rest.
   */
  private static boolean isCovered(Table table, List<Index.Key> equalities, List<Index.Key> rest) {
    Set<String> equal = equalities.stream().map(Index.Key::column).collect(Collectors.toSet());
    return (!equal.isEmpty() && table.isUnique(equal))
        || table.indexes().stream()
            .anyMatch(
                index ->
                    index.startsWith(equal)
                        && (rest.isEmpty()
                            || (index.keys().size() > equal.size()
                                && index
                                    .columns()
                                    .get(equal.size())
                                    .equals(rest.get(0).column()))));
  }
}
