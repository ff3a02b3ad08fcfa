package mcpdb.advice;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import mcpdb.advice.Suggestion.Kind;
import mcpdb.domain.plan.IndexPlanner;
import mcpdb.domain.plan.NewIndex;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.PlanNode.Trait;
import mcpdb.domain.plan.QueryShape.Use;
import mcpdb.domain.text.Texts;

/**
 * Finds the tables of which a plan reads many more rows than it needs, and the index that would
 * prevent it.
 */
final class ScanAdvisor {
  /** Below this many rows, reading a table once costs too little to advise on one statement. */
  static final double LARGE_ROWS = 5000;

  /**
   * The same for what is read again and again: for each row of a join, or by one of the busiest
   * statements.
   */
  static final double BUSY_ROWS = 1000;

  private static final double SMALL_ROWS = 100;

  /** A filter that keeps more than this share of the rows is served as well by reading them all. */
  static final double SELECTIVE = 0.1;

  /** The same for a join, whose rows lie scattered. */
  private static final double JOIN_SELECTIVE = 0.05;

  private final Plan plan;
  private final IndexPlanner planner;
  private final double leastRows;
  private final List<TableUse> uses;
  private final AccessPaths paths;

  ScanAdvisor(Plan plan, List<TableUse> uses, IndexPlanner planner, double leastRows) {
    this.plan = plan;
    this.planner = planner;
    this.leastRows = leastRows;
    this.uses = uses;
    this.paths = new AccessPaths(uses);
  }

  List<Suggestion> suggestions() {
    List<Suggestion> found = new ArrayList<>();
    Set<String> advised = new HashSet<>();
    for (TableUse start : uses) {
      // A join leads to few rows only if the tables before it are reached by an index too.
      for (Optional<TableUse> next = Optional.of(start).filter(this::readsMuch);
          next.isPresent() && advised.add(next.get().key());
          next = entry(next.get()).map(AccessPaths.Join::from)) {
        if (readsMuch(next.get()) || next.get().rows() >= leastOnTheWay(start)) {
          found.addAll(advise(next.get()));
        }
      }
    }
    uses.stream()
        .flatMap(use -> PartialSort.of(use).stream())
        .forEach(sort -> sort.suggestion(planner, leastRows).ifPresent(found::add));
    if (uses.stream().anyMatch(this::readsMuch)) {
      uses.stream()
          .filter(use -> use.rows() >= BUSY_ROWS)
          .forEach(use -> found.addAll(possible(use)));
    }
    Set<Object> seen = new HashSet<>();
    return found.stream()
        .filter(each -> seen.add(each.kind() == Kind.REWRITE ? each : each.index()))
        .toList();
  }

  /**
   * The tables that are read through an index and then filtered, where no figure tells how many
   * rows that discards.
   */
  List<String> unjudged() {
    return uses.stream()
        .filter(
            use ->
                use.rows() >= leastRows
                    && !use.scanned()
                    && use.read() < 0
                    && !use.searched().isEmpty()
                    && !use.isRepeated())
        .filter(
            use ->
                new IndexDesigner(use, planner)
                    .forFilters()
                    .filter(
                        index ->
                            !Coverage.covers(index)
                                && index.keys().stream()
                                    .anyMatch(
                                        key ->
                                            use.filters().stream()
                                                    .anyMatch(
                                                        filter ->
                                                            filter.column().equals(key.column()))
                                                && !use.searched().contains(key.column())))
                    .isPresent())
        .map(use -> use.table().name().toString())
        .distinct()
        .toList();
  }

  /**
   * A planner without statistics on unindexed columns learns that a small table narrows a join only
   * from its index.
   */
  private double leastOnTheWay(TableUse target) {
    return plan.estimates().cost() < 0 && !isCorrelated(target) ? SMALL_ROWS : leastRows;
  }

  private boolean readsMuch(TableUse use) {
    if (use.scanned()) {
      return (isCorrelated(use) || use.isRepeated())
          ? use.rows() >= BUSY_ROWS
          : use.read() >= leastRows;
    }
    return use.read() * Math.max(1, use.loops()) >= BUSY_ROWS
        && use.read() >= 1 / SELECTIVE
        && (use.kept() <= SELECTIVE * use.read() || sortsForFirstRows(use));
  }

  private boolean isCorrelated(TableUse use) {
    return use.nesting().perRow()
        && paths.all(use).stream()
            .anyMatch(join -> join.from().nesting().level() < use.nesting().level());
  }

  private boolean sortsForFirstRows(TableUse use) {
    return use.order().limited() && (plan.has(Trait.SORT) || (use.scanned() && !use.cutShort()));
  }

  /** The join by which the table should be reached, unless its own filters are the better way. */
  private Optional<AccessPaths.Join> entry(TableUse use) {
    Optional<AccessPaths.Join> best = paths.best(use);
    if (isCorrelated(use)
        || (use.isRepeated()
            && readsMuch(use)
            && (!use.scanned()
                || best.isPresent()
                || AccessPaths.ownShare(use) > JOIN_SELECTIVE))) {
      return best.or(() -> paths.all(use).stream().findFirst());
    }
    // A guess at a filter does not outweigh a join, whose index can hold the filter's columns too.
    boolean filtersAreKnown =
        new IndexDesigner(use, planner)
            .forFilters()
            .filter(index -> use.kept() >= 0 || Coverage.covers(index))
            .isPresent();
    return best.filter(
        join ->
            join.share() <= JOIN_SELECTIVE
                && (use.joined() <= SELECTIVE * use.rows() || plan.values() != Plan.Values.GIVEN)
                && !(filtersAreKnown
                    && AccessPaths.ownShare(use) < join.share()
                    && !use.order().limited()));
  }

  private List<Suggestion> advise(TableUse use) {
    IndexDesigner design = new IndexDesigner(use, planner);
    Optional<AccessPaths.Join> entry = entry(use);
    if (entry.isPresent()) {
      return forJoin(Kind.LIKELY, use, entry.get().columns()).stream().toList();
    }
    double kept = use.isRepeated() ? -1 : use.kept();
    double read = readsMuch(use) ? use.read() : use.rows();
    boolean selective = kept <= SELECTIVE * read || use.table().estimatedRows() < 0;
    List<Suggestion> found = new ArrayList<>();
    Optional<NewIndex> filtering =
        design
            .forFilters()
            .filter(
                index ->
                    selective
                        && (kept >= 0 || (mayBeSelective(index, use) && !design.hasWideList())));
    filtering
        .flatMap(
            index ->
                suggest(
                    Kind.LIKELY,
                    Evidence.filtering(use, index, design),
                    kept < 0 ? design.proviso(index) : "",
                    index,
                    sortedKeys(use, index)))
        .ifPresent(found::add);
    if (filtering.isEmpty() && sortsForFirstRows(use)) {
      design
          .forFirstRows()
          .flatMap(
              index ->
                  suggest(Kind.LIKELY, Evidence.firstRows(use), "", index, sortedKeys(use, index)))
          .ifPresent(found::add);
    }
    if (found.isEmpty() && use.scanned()) {
      design
          .forNearest()
          .filter(index -> !Coverage.covers(index) || !wantsTheLeast(use))
          .map(index -> nearest(use, index))
          .ifPresent(found::add);
    }
    if (found.isEmpty() && selective && filtering.isEmpty()) {
      for (NewIndex.Key key : design.keys(Use.ALTERNATIVE)) {
        String why =
            Evidence.keeping(use)
                + Evidence.of(
                    use.conditions().stream().filter(each -> each.use() == Use.ALTERNATIVE), " OR ")
                + ", where "
                + key.column()
                + " needs its own index";
        suggest(
                Kind.LIKELY,
                why,
                kept < 0 ? Suggestion.IF_FEW : "",
                new NewIndex(use.table(), List.of(key), 1))
            .ifPresent(found::add);
      }
    }
    use.filters().stream()
        .filter(filter -> design.key(filter).isEmpty() && (use.scanned() || found.isEmpty()))
        .flatMap(filter -> DefeatedIndex.suggestion(use, filter, design).stream())
        .forEach(found::add);
    if (found.isEmpty()
        && filtering.isEmpty()
        && design.keys(Use.ALTERNATIVE).isEmpty()
        && kept >= 0
        && kept <= SELECTIVE * read) {
      use.steps().stream()
          .filter(step -> step.detail().contains("filter "))
          .findFirst()
          .ifPresent(
              step ->
                  found.add(
                      Suggestion.rewrite(
                          Evidence.keeping(use)
                              + ", by its "
                              + Texts.brief(
                                  step.detail().substring(step.detail().indexOf("filter ")), 200),
                          "Index what the filter tests, or give the index that filter as its WHERE clause.",
                          Optional.empty())));
    }
    return found;
  }

  /** Without a figure, a flag alone is not taken to narrow a table. */
  private static boolean mayBeSelective(NewIndex index, TableUse use) {
    return index.keys().stream().anyMatch(key -> !AccessPaths.hasFewValues(use.type(key.column())));
  }

  /** Every index that could serve the table, for the planner to choose from. */
  private List<Suggestion> possible(TableUse use) {
    IndexDesigner design = new IndexDesigner(use, planner);
    List<Optional<Suggestion>> found = new ArrayList<>();
    found.add(
        design
            .forFilters()
            .flatMap(
                index ->
                    suggest(
                        Kind.POSSIBLE,
                        Evidence.filtering(use, index, design),
                        use.kept() < 0 ? design.proviso(index) : "",
                        index)));
    found.add(
        design
            .forFirstRows()
            .flatMap(index -> suggest(Kind.POSSIBLE, Evidence.firstRows(use), "", index)));
    paths.all(use).forEach(join -> found.add(forJoin(Kind.POSSIBLE, use, join.columns())));
    return found.stream().flatMap(Optional::stream).toList();
  }

  /**
   * An index that starts with one of the join's columns is enough, unless it is seen to leave many
   * rows to discard.
   */
  private Optional<Suggestion> forJoin(Kind kind, TableUse use, List<String> columns) {
    IndexDesigner design = new IndexDesigner(use, planner);
    boolean served =
        (use.scanned() || !readsMuch(use))
            ? columns.stream().anyMatch(column -> Coverage.covers(design.forJoin(List.of(column))))
            : use.kept() < 0;
    return served
        ? Optional.empty()
        : suggest(kind, Evidence.joins(use, columns), "", design.forJoinAndFilters(columns));
  }

  private Optional<Suggestion> suggest(Kind kind, String evidence, String proviso, NewIndex index) {
    return suggest(kind, evidence, proviso, index, 0);
  }

  /**
   * Where the plan is seen to sort, an index that gives only the start of the order is not enough.
   */
  private int sortedKeys(TableUse use, NewIndex index) {
    return use.order().limited() && plan.has(Trait.SORT)
        ? new IndexDesigner(use, planner).sortedKeys(index)
        : 0;
  }

  private Optional<Suggestion> suggest(
      Kind kind, String evidence, String proviso, NewIndex index, int sorted) {
    return Coverage.coversOrder(index, sorted) || planner.create(index).isEmpty()
        ? Optional.empty()
        : Optional.of(new Suggestion(kind, evidence, proviso, "", Optional.of(index)));
  }

  private static boolean wantsTheLeast(TableUse use) {
    return use.order().limited() && !use.order().keys().get(0).descending();
  }

  private Suggestion nearest(TableUse use, NewIndex index) {
    String evidence =
        Evidence.reading(use) + " to sort by the distance from " + index.keys().get(0).column();

    if (!wantsTheLeast(use)) {
      return Suggestion.rewrite(
          evidence,
          "An index serves only the bare distance in ascending order, with a LIMIT.",
          Coverage.missing(index));
    }
    return suggest(
            Kind.LIKELY,
            evidence,
            use.type(index.keys().get(0).column()).contains("vec")
                ? "with one, results are approximate"
                : "",
            index)
        .orElseGet(
            () ->
                Suggestion.rewrite(
                    evidence,
                    "A vector index needs a NOT NULL column on MariaDB, and on PostgreSQL a stated number of dimensions: at most 2,000, or 4,000 as halfvec.",
                    Optional.empty()));
  }
}
