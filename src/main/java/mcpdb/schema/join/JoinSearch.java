package mcpdb.schema.join;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import org.jspecify.annotations.Nullable;

/**
 * Grows the cheapest trees over the wanted tables, one path at a time, keeping several at each
 * step.
 */
final class JoinSearch {
  /** A path this much dearer than the cheapest is no rival. */
  private static final double HORIZON = 2.5;

  private static final int TREES = 24;

  /** About the least that a further link adds, by which the search heads for the missing tables. */
  private static final double LEAST_STEP = 0.6;

  /** How many paths may lead through one table. */
  private static final int VISITS = 3;

  private record Step(
      Table table,
      @Nullable Link link,
      @Nullable Step before,
      double cost,
      double outlook,
      int order) {
    boolean visits(Table other) {
      return table.name().equals(other.name()) || (before != null && before.visits(other));
    }

    JoinTree addedTo(JoinTree tree) {
      return link == null || before == null ? tree : before.addedTo(tree).with(link, table);
    }
  }

  /** A tree and its cost. */
  record Rated(JoinTree tree, double cost) {}

  private final LinkGraph graph;
  private final Weights weights;
  private final Runnable checkActive;
  private final Map<List<TableName>, Map<TableName, Integer>> distances = new HashMap<>();

  JoinSearch(LinkGraph graph, Weights weights, Runnable checkActive) {
    this.graph = graph;
    this.weights = weights;
    this.checkActive = checkActive;
  }

  /** The cheapest first. If not all tables can be reached, the trees hold those that can. */
  List<Rated> trees(List<Table> wanted) {
    int width = Math.max(2, Math.min(TREES, 4 * TREES / wanted.size()));
    List<Rated> trees = List.of(new Rated(JoinTree.of(wanted.get(0)), 0));
    for (int step = 1; step < wanted.size(); step++) {
      Map<Set<Link.Id>, Rated> grown = new LinkedHashMap<>();
      for (Rated rated : trees) {
        for (JoinTree tree :
            grow(
                rated.tree(),
                wanted.stream().filter(table -> !rated.tree().has(table)).toList(),
                width)) {
          grown.computeIfAbsent(tree.id(), id -> new Rated(tree, weights.of(tree)));
        }
      }
      if (grown.isEmpty()) {
        break;
      }
      trees = grown.values().stream().sorted(comparingDouble(Rated::cost)).limit(width).toList();
    }
    return trees;
  }

  /** The tree with one more wanted table, in the cheapest ways. */
  private List<JoinTree> grow(JoinTree tree, List<Table> missing, int most) {
    Map<TableName, Integer> hops =
        distances.computeIfAbsent(
            missing.stream().map(Table::name).toList(), names -> hopsTo(missing));
    Queue<Step> open =
        new PriorityQueue<>(comparingDouble(Step::outlook).thenComparingInt(Step::order));
    Map<TableName, Integer> visits = new HashMap<>();
    Set<TableName> inTree = tree.tables().stream().map(Table::name).collect(toSet());
    List<JoinTree> grown = new ArrayList<>();
    int order = 0;
    double limit = Double.MAX_VALUE;
    for (Table table : tree.tables()) {
      open.add(new Step(table, null, null, 0, 0, order++));
    }
    for (Step step = open.poll();
        step != null && step.outlook() <= limit && grown.size() < most;
        step = open.poll()) {
      checkActive.run();
      Table here = step.table();
      if (step.link() != null && weights.isWanted(here)) {
        grown.add(step.addedTo(tree));
        limit = Math.min(limit, step.cost() + HORIZON);
      } else if (visits.merge(here.name(), 1, Integer::sum) <= VISITS) {
        List<Link> present = step.link() == null ? tree.linksAt(here) : List.of(step.link());
        double before = weights.at(here, present);
        for (Link link : graph.links(here)) {
          Table next = link.other(here);
          double ahead = LEAST_STEP * hops.getOrDefault(next.name(), Integer.MAX_VALUE);
          if (hops.containsKey(next.name())
              && step.cost() + ahead <= limit
              && !inTree.contains(next.name())
              && !step.visits(next)
              && visits.getOrDefault(next.name(), 0) < VISITS
              && (weights.isWanted(next) || graph.links(next).size() > 1)) {
            double cost =
                Math.max(
                    0.05,
                    weights.of(link)
                        + weights.at(
                            here, Stream.concat(present.stream(), Stream.of(link)).toList())
                        - before);
            if (cost < Weights.RULED_OUT / 2 && step.cost() + cost + ahead <= limit) {
              open.add(
                  new Step(
                      next, link, step, step.cost() + cost, step.cost() + cost + ahead, order++));
            }
          }
        }
      }
    }
    return grown;
  }

  /** The fewest links from each table to any of these. */
  private Map<TableName, Integer> hopsTo(List<Table> targets) {
    Map<TableName, Integer> hops = new HashMap<>();
    targets.forEach(table -> hops.put(table.name(), 0));
    Queue<Table> open = new ArrayDeque<>(targets);
    for (Table here = open.poll(); here != null; here = open.poll()) {
      checkActive.run();
      int further = hops.getOrDefault(here.name(), 0) + 1;
      for (Link link : graph.links(here)) {
        if (hops.putIfAbsent(link.other(here).name(), further) == null) {
          open.add(link.other(here));
        }
      }
    }
    return hops;
  }
}
