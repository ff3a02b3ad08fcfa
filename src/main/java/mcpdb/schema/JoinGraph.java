package mcpdb.schema;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.stream.IntStream;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ToolException;
import org.jspecify.annotations.Nullable;

/** The tables and the links between them, and the cheapest tree that connects some of them. */
final class JoinGraph {
  /**
   * The exact search takes 3ⁿ steps a table, for n groups of wanted tables that no direct link
   * joins.
   */
  private static final int MAX_GROUPS = 7;

  private static final int FAR = Integer.MAX_VALUE / 2;

  private record Edge(int to, JoinEdge link) {}

  private final Map<TableName, Integer> numbers = new HashMap<>();
  private final List<List<Edge>> edges = new ArrayList<>();

  JoinGraph(Catalog catalog) {
    for (Table table : catalog.tables()) {
      numbers.put(table.name(), edges.size());
      edges.add(new ArrayList<>());
    }
    catalog.foreignKeys().forEach(key -> add(new JoinEdge(key, false)));
    KeyInference.infer(catalog).forEach(key -> add(new JoinEdge(key, true)));
  }

  private void add(JoinEdge link) {
    Integer from = numbers.get(link.key().from());
    Integer to = numbers.get(link.key().to());
    if (from != null && to != null) {
      edges.get(from).add(new Edge(to, link));
      if (!link.isSelfReference()) {
        edges.get(to).add(new Edge(from, link));
      }
    }
  }

  /** Declared ones first. */
  List<JoinEdge> links(TableName table) {
    return edges.get(number(table)).stream().map(Edge::link).toList();
  }

  /**
   * The links of the cheapest tree over the tables that never joins the two {@code avoided} ones
   * directly.
   */
  Optional<Set<JoinEdge>> connect(List<TableName> tables, Set<TableName> avoided) {
    Set<JoinEdge> tree = new LinkedHashSet<>();
    List<Integer> groups = joinDirectly(tables, avoided, tree);
    if (groups.size() > MAX_GROUPS) {
      throw ToolException.invalid(
          "more than "
              + MAX_GROUPS
              + " of these tables have no direct key between them. Ask for fewer, or add the tables in between.");
    }
    return groups.size() == 1
        ? Optional.of(tree)
        : new Search(groups, avoided, Set.copyOf(tree)).run(tree);
  }

  /**
   * Adds the links between wanted tables, which some shortest tree always holds. Returns one table
   * of each group that results.
   */
  private List<Integer> joinDirectly(
      List<TableName> tables, Set<TableName> avoided, Set<JoinEdge> tree) {
    Map<TableName, TableName> groupOf = new LinkedHashMap<>();
    tables.forEach(table -> groupOf.put(table, table));
    List<JoinEdge> direct =
        tables.stream()
            .flatMap(table -> links(table).stream())
            .filter(
                link -> groupOf.keySet().containsAll(link.ends()) && !link.ends().equals(avoided))
            .sorted(Comparator.comparingInt(JoinEdge::cost))
            .toList();
    for (JoinEdge link : direct) {
      TableName kept = requireNonNull(groupOf.get(link.key().from()));
      TableName merged = groupOf.get(link.key().to());
      if (!kept.equals(merged)) {
        tree.add(link);
        groupOf.replaceAll((table, group) -> group.equals(merged) ? kept : group);
      }
    }
    return groupOf.values().stream().distinct().map(this::number).toList();
  }

  private int number(TableName table) {
    return requireNonNull(numbers.get(table));
  }

  /**
   * Dreyfus and Wagner's method: for each set of groups and each table, the cheapest tree over
   * both.
   */
  private final class Search {
    private final List<Integer> groups;
    private final Set<TableName> avoided;
    private final Set<JoinEdge> free;
    private final int[][] cost;

    /**
     * How each tree came about: by one more edge, whose {@code to} is the table before, or else as
     * two trees.
     */
    private final @Nullable Edge[][] cameBy;

    private final int[][] splitAt;

    Search(List<Integer> groups, Set<TableName> avoided, Set<JoinEdge> free) {
      this.groups = groups;
      this.avoided = avoided;
      this.free = free;
      int sets = 1 << (groups.size() - 1);
      cost = new int[sets][edges.size()];
      cameBy = new Edge[sets][edges.size()];
      splitAt = new int[sets][edges.size()];
    }

    /** The last group is the root, and so needs no bit. */
    Optional<Set<JoinEdge>> run(Set<JoinEdge> tree) {
      for (int set = 1; set < cost.length; set++) {
        Arrays.fill(cost[set], FAR);
        if (Integer.bitCount(set) == 1) {
          cost[set][groups.get(Integer.numberOfTrailingZeros(set))] = 0;
        }
        merge(set);
        spread(set);
      }
      int root = groups.get(groups.size() - 1);
      if (cost[cost.length - 1][root] >= FAR) {
        return Optional.empty();
      }
      collect(cost.length - 1, root, tree);
      return Optional.of(tree);
    }

    private void merge(int set) {
      for (int part = (set - 1) & set; part > 0; part = (part - 1) & set) {
        for (int table = 0; table < edges.size(); table++) {
          int both = cost[part][table] + cost[set ^ part][table];
          if (both < cost[set][table]) {
            cost[set][table] = both;
            splitAt[set][table] = part;
          }
        }
      }
    }

    private void spread(int set) {
      int[] best = cost[set];
      Queue<int[]> open =
          new PriorityQueue<>(
              Comparator.<int[]>comparingInt(entry -> entry[0])
                  .thenComparingInt(entry -> entry[1]));
      IntStream.range(0, best.length)
          .filter(table -> best[table] < FAR)
          .forEach(table -> open.add(new int[] {best[table], table}));
      for (int[] next = open.poll(); next != null; next = open.poll()) {
        for (Edge edge : next[0] == best[next[1]] ? edges.get(next[1]) : List.<Edge>of()) {
          int reached =
              next[0] + (!free.isEmpty() && free.contains(edge.link()) ? 0 : edge.link().cost());
          if (reached < best[edge.to()]
              && !(avoided.contains(edge.link().key().from())
                  && avoided.contains(edge.link().key().to()))) {
            best[edge.to()] = reached;
            cameBy[set][edge.to()] = new Edge(next[1], edge.link());
            open.add(new int[] {reached, edge.to()});
          }
        }
      }
    }

    private void collect(int set, int end, Set<JoinEdge> tree) {
      int table = end;
      for (Edge edge = cameBy[set][table]; edge != null; edge = cameBy[set][table]) {
        tree.add(edge.link());
        table = edge.to();
      }
      if (splitAt[set][table] != 0) {
        collect(splitAt[set][table], table, tree);
        collect(set ^ splitAt[set][table], table, tree);
      }
    }
  }
}
