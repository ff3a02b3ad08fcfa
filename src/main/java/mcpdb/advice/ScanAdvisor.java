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
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Index;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.health.Finding;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.QueryShape;
import mcpdb.domain.plan.QueryShape.Condition;
import mcpdb.domain.plan.QueryShape.Use;
import mcpdb.domain.text.Texts;
import org.jspecify.annotations.Nullable;

/** Says why a large table is scanned, and which index would prevent it. */
final class ScanAdvisor {
  private static final long LARGE_ROWS = 5000;

  /** A filter that keeps more than this share of the rows is served as well by a scan. */
  private static final double SELECTIVE = 0.1;

  private static final Pattern UNINDEXABLE_TYPE =
      Pattern.compile("(?i)^(json|xml|(tiny|medium|long)?blob)");

  private final Scans scans;
  private final QueryShape shape;
  private final Map<String, Table> tables;
  private final IndexStatements statements;

  ScanAdvisor(Plan plan, Map<String, Table> tables, IndexStatements statements) {

    this.scans = new Scans(plan, tables);
    this.shape = plan.shape();
    this.tables = tables;
    this.statements = statements;
  }

  /** {@code consumer} is the nearest step above that joins or limits the scan's rows. */
  List<Finding> advise(PlanNode scan, @Nullable PlanNode consumer, boolean cutShort) {
    return scans.relations(scan).stream()
        .flatMap(relation -> advise(scan, relation, consumer, cutShort).stream())
        .toList();
  }

  private List<Finding> advise(
      PlanNode scan, String relation, @Nullable PlanNode consumer, boolean cutShort) {
    Table table = requireNonNull(tables.get(relation));
    if (table.isView()) {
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
    List<Condition> own =
        shape.conditions().stream()
            .filter(condition -> belongs(condition.relation(), condition.column(), relation))
            .toList();
    for (Condition condition : own) {
      DefeatedIndex.reason(condition, table)
          .ifPresentOrElse(
              reason -> findings.add(DefeatedIndex.finding(scanned, condition, table, reason)),
              () -> usable.add(condition));
    }
    double kept = scans.kept(scan, table, cutShort);
    String keeps = scanned + (kept < 0 ? "" : " keeps ~" + Texts.count(Math.round(kept), "row"));
    String proviso = kept < 0 ? " (one helps only if few rows match)" : "";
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
      String why = keeps + evidence(usable, " AND ", Use.EQUALITY, Use.RANGE);
      index(why, proviso, table, equalities, tail).ifPresent(findings::add);
    } else if (shape.limited() && !order.isEmpty() && findings.isEmpty() && scans.sorts()) {
      index(scanned + " and a sort, for only the first rows", "", table, equalities, order)
          .ifPresent(findings::add);
    } else if (!joins.isEmpty() && joinIsSelective(own, scan, consumer, rows)) {
      joins.stream()
          .filter(key -> !isCovered(table, List.of(key), List.of()))
          .findFirst()
          .flatMap(
              key ->
                  index(
                      scanned + " to join on " + key.column(), "", table, List.of(key), List.of()))
          .ifPresent(findings::add);
    }
    if (findings.isEmpty() && selective && equalities.isEmpty() && ranges.isEmpty()) {
      for (Index.Key key : keys(usable, Use.ALTERNATIVE, table)) {
        String why = keeps + evidence(usable, " OR ", Use.ALTERNATIVE) + ", where " + key.column();
        index(why + " needs its own index", proviso, table, List.of(key), List.of())
            .ifPresent(findings::add);
      }
      if (!keys(usable, Use.PATTERN, table).isEmpty()) {
        findings.add(
            Finding.warning(
                keeps + evidence(usable, " AND ", Use.PATTERN),
                "If few rows match, index the column. For LIKE, PostgreSQL needs text_pattern_ops (for ILIKE, a trigram index), and SQLite COLLATE NOCASE."));
      } else if (findings.isEmpty()
          && kept >= 0
          && kept <= SELECTIVE * rows
          && scan.detail().startsWith("filter ")) {
        findings.add(
            Finding.warning(
                keeps + ", by its " + Texts.brief(scan.detail(), 200),
                "Index what the filter tests. An expression needs an index on that expression, and an array or JSON operator an inverted one."));
      }
    }
    return findings;
  }

  private static String evidence(List<Condition> conditions, String between, Use... uses) {
    return ", for "
        + Texts.brief(
            conditions.stream()
                .filter(condition -> List.of(uses).contains(condition.use()))
                .map(Condition::text)
                .distinct()
                .collect(joining(between)),
            200);
  }

  private boolean belongs(String stated, String column, String relation) {
    return stated.isEmpty()
        ? requireNonNull(tables.get(relation)).column(column).isPresent()
        : stated.equalsIgnoreCase(relation);
  }

  private static List<Index.Key> keys(List<Condition> conditions, Use use, Table table) {
    return conditions.stream()
        .filter(condition -> condition.use() == use)
        .filter(
            condition ->
                !UNINDEXABLE_TYPE.matcher(DefeatedIndex.columnType(condition, table)).find())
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

  /**
   * Whether few of the table's rows find a partner. Without figures, a filter on another table is
   * taken to mean so.
   */
  private boolean joinIsSelective(
      List<Condition> own, PlanNode scan, @Nullable PlanNode consumer, double rows) {
    boolean otherIsFiltered =
        shape.conditions().stream()
            .filter(condition -> !own.contains(condition))
            .anyMatch(condition -> condition.use() == Use.EQUALITY || condition.use() == Use.RANGE);
    double joined =
        consumer == null
            ? -1
            : consumer.actualRows() >= 0 ? consumer.actualRows() : consumer.estimatedRows();
    // A correlated subquery has the join condition as its scan's own filter.
    boolean correlated =
        scan.estimatedRows() >= 0
            && scan.estimatedRows() <= SELECTIVE * rows
            && own.stream().anyMatch(each -> each.use() == Use.JOIN && Scans.mentions(scan, each));
    return scan.loops() > 1 || correlated || (otherIsFiltered && joined <= SELECTIVE * rows);
  }

  private Optional<Finding> index(
      String evidence,
      String proviso,
      Table table,
      List<Index.Key> equalities,
      List<Index.Key> tail) {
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
        .map(statement -> Finding.warning(evidence + "; no index covers it" + proviso, statement));
  }

  /**
   * Whether an index starts with the equality columns, in any order, followed by the first of the
   * rest.
   */
  private static boolean isCovered(Table table, List<Index.Key> equalities, List<Index.Key> rest) {
    Set<String> equal = equalities.stream().map(Index.Key::column).collect(Collectors.toSet());
    return (!equal.isEmpty() && table.isUnique(equal))
        || table.indexes().stream()
            .filter(index -> index.startsWith(equal))
            .anyMatch(
                index ->
                    rest.isEmpty()
                        || index.columns().indexOf(rest.get(0).column()) == equal.size());
  }
}
