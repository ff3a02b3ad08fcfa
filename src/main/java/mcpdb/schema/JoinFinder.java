package mcpdb.schema;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ToolException;

/**
 * Finds how tables join, and words it as SQL that runs, followed by what a reader must know about
 * it.
 */
public final class JoinFinder {
  private static final int MOST_ALTERNATIVES = 3;

  /** The lines of the answer, and how many joins its first clause has. */
  public record Answer(List<String> lines, int joins) {}

  private final JoinGraph graph;
  private final Map<TableName, Table> tables = new HashMap<>();
  private final UnaryOperator<String> quote;

  public JoinFinder(Catalog catalog, UnaryOperator<String> quote) {
    this.graph = new JoinGraph(catalog);
    this.quote = quote;
    catalog.tables().forEach(table -> tables.put(table.name(), table));
  }

  /** For one table, its neighbours. A table that is named twice is joined to itself. */
  public Answer find(List<TableName> wanted) {
    TableName first = wanted.get(0);
    FromClause clause = new FromClause(first, tables, quote);
    if (wanted.size() == 1) {
      graph.links(first).forEach(link -> clause.join(first, link));
      return answer(
          clause,
          List.of(
              graph.links(first).isEmpty()
                  ? "No key, declared or inferred, leads to or from it."
                  : "These are its neighbours: keep the joins that you need."));
    }
    List<TableName> distinct = wanted.stream().distinct().toList();
    Set<JoinEdge> tree = graph.connect(distinct, Set.of()).orElseThrow(() -> unconnected(distinct));
    clause.joinAll(tree);
    List<String> remarks = new ArrayList<>();
    for (TableName table : distinct) {
      selfReferences(table, Collections.frequency(wanted, table) > 1, clause, remarks);
    }
    for (JoinEdge used : tree) {
      for (JoinEdge link : graph.links(used.key().from())) {
        if (link.ends().equals(used.ends()) && !link.equals(used)) {
          String other = clause.condition(link) + (link.inferred() ? " (inferred)" : "");
          remarks.add("Alternative key, in place of " + clause.condition(used) + ": " + other);
        }
      }
    }
    remarks.addAll(otherPaths(distinct, tree));
    return answer(clause, remarks);
  }

  private void selfReferences(
      TableName table, boolean wanted, FromClause clause, List<String> remarks) {
    List<JoinEdge> links = graph.links(table).stream().filter(JoinEdge::isSelfReference).toList();
    if (wanted && links.isEmpty()) {
      throw ToolException.notFound(
          "no key, declared or inferred, leads from " + table + " to itself.");
    }
    if (wanted) {
      clause.join(table, links.get(0));
    }
    for (JoinEdge link : links.subList(wanted ? 1 : 0, links.size())) {
      String text = table + " refers to itself by " + String.join(", ", link.key().columns());
      remarks.add(
          wanted ? "Alternative key: " + text + "." : text + "; name it twice for that join.");
    }
  }

  /** Any other tree that is as short does without one of this tree's links. */
  private List<String> otherPaths(List<TableName> wanted, Set<JoinEdge> tree) {
    Set<Set<Set<TableName>>> seen = new HashSet<>();
    List<String> lines = new ArrayList<>();
    for (JoinEdge avoided : tree) {
      if (seen.size() == MOST_ALTERNATIVES) {
        break;
      }
      graph
          .connect(wanted, avoided.ends())
          .filter(
              other ->
                  other.size() == tree.size()
                      && seen.add(other.stream().map(JoinEdge::ends).collect(Collectors.toSet())))
          .ifPresent(
              other -> {
                FromClause clause = new FromClause(wanted.get(0), tables, quote).joinAll(other);
                lines.add("Alternative path, equally short but with another meaning:");
                lines.addAll(clause.lines());
                lines.addAll(clause.remarks());
              });
    }
    if (!lines.isEmpty()) {
      lines.add("There may be more. Add a table in between to choose a path.");
    }
    return lines;
  }

  private ToolException unconnected(List<TableName> wanted) {
    TableName stray =
        wanted.stream()
            .skip(1)
            .filter(table -> graph.connect(List.of(wanted.get(0), table), Set.of()).isEmpty())
            .findFirst()
            .orElseThrow();
    return ToolException.notFound(
        "no chain of keys, declared or inferred, connects "
            + wanted.get(0)
            + " with "
            + stray
            + ". Compare their columns with describe_table.");
  }

  private static Answer answer(FromClause clause, List<String> further) {
    List<String> remarks = Stream.concat(clause.remarks().stream(), further.stream()).toList();
    return new Answer(
        Stream.of(clause.lines(), remarks.isEmpty() ? List.<String>of() : List.of(""), remarks)
            .flatMap(List::stream)
            .toList(),
        clause.lines().size() - 1);
  }
}
