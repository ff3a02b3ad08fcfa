package mcpdb.advice;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.ForeignKey;
import mcpdb.domain.catalog.Index;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Finding.Severity;
import mcpdb.domain.health.IndexUse;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.text.Texts;
import mcpdb.domain.text.Words;

/**
 * Finds invalid, duplicate, redundant and unused indexes, and foreign keys without one. It never
 * advises dropping an index that enforces a constraint.
 */
public final class IndexAdvisor {
  private static final long COSTLY_BYTES = 10 << 20;
  private static final long COSTLY_ROWS = 10_000;
  private static final Pattern FILTER =
      Pattern.compile("(?i)\\b(where|join)\\b|\"(filter|query|q|\\$match)\"");
  private static final Pattern DEFINITION = Pattern.compile("(?i)\\s*(create|alter|explain)\\b");

  /** Counts of less than a week miss the weekly jobs. */
  private static final double TELLING_SECONDS = 7 * 86_400;

  private final Map<TableName, List<ForeignKey>> foreignKeys;
  private final Map<TableName, List<IndexUse>> uses;
  private final List<StatementLoad> workload;
  private final IndexStatements create;
  private final BiFunction<TableName, String, String> drop;
  private final List<Finding> findings = new ArrayList<>();

  private IndexAdvisor(
      Catalog catalog,
      List<IndexUse> uses,
      List<StatementLoad> workload,
      IndexStatements create,
      BiFunction<TableName, String, String> drop) {
    this.foreignKeys = catalog.foreignKeysByTable();
    this.uses = uses.stream().collect(Collectors.groupingBy(IndexUse::table));
    this.workload = workload;
    this.create = create;
    this.drop = drop;
  }

  public static List<Finding> advise(
      Catalog catalog,
      List<IndexUse> uses,
      List<StatementLoad> workload,
      IndexStatements create,
      BiFunction<TableName, String, String> drop) {
    IndexAdvisor advisor = new IndexAdvisor(catalog, uses, workload, create, drop);
    catalog.tables().stream()
        .sorted(Comparator.comparingLong(Table::estimatedRows).reversed())
        .forEach(advisor::inspect);
    return advisor.findings;
  }

  private void inspect(Table table) {
    List<ForeignKey> keys = foreignKeys.getOrDefault(table.name(), List.of());
    // Constraints first, then the widest and most read: each index is compared with those that
    // would be kept in
    // its place.
    List<Index> kept = new ArrayList<>();
    Set<Index> standIns = new HashSet<>();
    for (Index index :
        table.indexes().stream()
            .sorted(
                Comparator.comparing((Index i) -> !i.enforcesConstraint())
                    .thenComparing(i -> -i.keys().size())
                    .thenComparing(i -> -use(table, i).map(IndexUse::scans).orElse(0L)))
            .toList()) {
      Optional<Index> better = kept.stream().filter(other -> replaces(other, index)).findFirst();
      if (!index.valid()) {
        findings.add(
            Finding.warning(
                name(table, index) + " is invalid, so no read uses it", repair(table, index)));
      } else if (better.isPresent() && !index.enforcesConstraint()) {
        standIns.add(better.get());
        findings.add(replaceable(table, index, better.get()));
      } else {
        kept.add(index);
      }
    }
    kept.stream()
        .filter(
            index ->
                !index.enforcesConstraint()
                    && !standIns.contains(index)
                    && keys.stream().noneMatch(key -> serves(index, key)))
        .forEach(index -> checkUse(table, index));
    keys.stream()
        .filter(
            key ->
                !table.isUnique(key.columns())
                    && kept.stream().noneMatch(index -> serves(index, key)))
        .forEach(key -> unindexed(table, key));
  }

  /** A look-up by a key never asks for null, so an index may leave those rows out. */
  private static boolean serves(Index index, ForeignKey key) {
    String first = key.columns().get(0);
    return index.startsWith(key.columns())
        || (key.columns().size() == 1
            && index.valid()
            && index.method().isEmpty()
            && index.columns().get(0).equals(first)
            && index
                .predicate()
                .replaceAll("[()\"\\[\\]]", "")
                .equalsIgnoreCase(first + " is not null"));
  }

  private static boolean replaces(Index kept, Index other) {
    boolean same =
        kept.keys().equals(other.keys())
            && kept.method().equals(other.method())
            && kept.predicate().equals(other.predicate())
            && kept.extra().equals(other.extra());
    return same
        || (kept.isOrdinary()
            && other.isOrdinary()
            && other.extra().isEmpty()
            && (kept.extra().isEmpty() || kept.extra().startsWith("include"))
            && kept.keys().size() >= other.keys().size()
            && kept.keys().subList(0, other.keys().size()).equals(other.keys()));
  }

  /**
   * The narrower index is smaller, and on some engines it orders equal keys by the primary key, as
   * the wider does not. So it is called droppable only if nothing reads it.
   */
  private Finding replaceable(Table table, Index index, Index better) {
    String other = better.name() + columns(better.columns());
    String statement = drop.apply(table.name(), index.name());
    if (better.keys().size() == index.keys().size()) {
      return Finding.warning(name(table, index) + " is a duplicate of " + other, statement);
    }
    String text = name(table, index) + " is redundant: a prefix of " + other;
    Optional<IndexUse> use = use(table, index);
    if (use.isPresent() && use.get().scans() == 0) {
      return Finding.warning(text + ", and unused in " + use.get().period().text(), statement);
    }
    return Finding.info(
        text
            + use.map(
                    known ->
                        ", but read "
                            + Texts.count(known.scans(), "time")
                            + " in "
                            + known.period().text())
                .orElse(", but its use is not known")
            + "; some reads may be slower without it");
  }

  private Optional<IndexUse> use(Table table, Index index) {
    return uses.getOrDefault(table.name(), List.of()).stream()
        .filter(use -> use.index().equals(index.name()))
        .findFirst();
  }

  private void checkUse(Table table, Index index) {
    use(table, index)
        .filter(use -> use.scans() == 0)
        .ifPresent(
            use -> {
              String size = use.bytes() < 0 ? "" : ", " + Texts.bytes((double) use.bytes()) + ",";
              findings.add(
                  new Finding(
                      use.bytes() < COSTLY_BYTES
                          ? Severity.INFO
                          : use.period().seconds() < TELLING_SECONDS
                              ? Severity.NOTICE
                              : Severity.WARNING,
                      name(table, index) + size + " is unused in " + use.period().text(),
                      filterOn(table, index)
                          .map(
                              load ->
                                  "Keep it for now: a recorded statement filters on "
                                      + index.columns().get(0)
                                      + ", and something such as a cast may keep it from the index."
                                      + Texts.part(" See explain_query query_id=", load.id()))
                          .orElseGet(
                              () ->
                                  "If no replica or rare job needs it:\n"
                                      + drop.apply(table.name(), index.name()))));
            });
  }

  /** Goes by the words, so as to cover the statements that cannot be planned. */
  private Optional<StatementLoad> filterOn(Table table, Index index) {
    Pattern named = Words.whole(table.name().name());
    Pattern column = Words.whole(index.columns().get(0));
    return workload.stream()
        .filter(
            load -> {
              Matcher filter = FILTER.matcher(load.statement());
              return !DEFINITION.matcher(load.statement()).lookingAt()
                  && named.matcher(load.statement()).find()
                  && filter.find()
                  && column.matcher(load.statement()).find(filter.end());
            })
        .findFirst();
  }

  private void unindexed(Table table, ForeignKey key) {
    List<Index.Key> keys = key.columns().stream().map(name -> new Index.Key(name, false)).toList();
    String effect = "joins from " + key.to() + ", and deletes there, scan " + table.name();
    findings.add(
        new Finding(
            table.estimatedRows() >= COSTLY_ROWS ? Severity.WARNING : Severity.INFO,
            "unindexed foreign key " + table.name() + columns(key.columns()) + ": " + effect,
            create.create(table, keys).orElse("")));
  }

  private static String name(Table table, Index index) {
    return "index " + index.name() + " on " + table.name() + columns(index.columns());
  }

  private static String columns(List<String> names) {
    return "(" + String.join(", ", names) + ")";
  }

  /** PostgreSQL gives these endings to what an interrupted REINDEX CONCURRENTLY leaves behind. */
  private String repair(Table table, Index index) {
    if (index.name().matches(".*_cc(new|old)\\d*")) {
      return "It is left over from a rebuild. Unless that still runs, drop it:\n"
          + drop.apply(table.name(), index.name());
    }
    return "Unless it is still being built, "
        + (index.kind() == Index.Kind.PLAIN
            ? ""
            : "first remove any rows with duplicate keys, which would fail the build again, and then ")
        + "rebuild it.";
  }
}
