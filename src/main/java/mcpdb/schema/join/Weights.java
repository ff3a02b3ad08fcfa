package mcpdb.schema.join;

import static java.util.stream.Collectors.toSet;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import mcpdb.domain.catalog.JoinUse;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;

/**
 * How unlikely a join is to be the one meant. One plain declared key costs 1, and the cheapest tree
 * leads.
 */
final class Weights {
  /** The cost of a link that the data disproves. */
  static final double RULED_OUT = 100;

  private static final double UNRELATED_ROWS = 2.2;
  private final LinkGraph graph;
  private final Shapes shapes;
  private final Kinds kinds;
  private final Map<Link.Id, List<Sample>> samples;
  private final Set<TableName> wanted;

  /**
   * The estimate for the smallest table asked for; not positive if one has no rows or no estimate.
   */
  private final long fewestRows;

  private final boolean populated;
  private final Map<TableName, Long> counted = new HashMap<>();
  private final IdentityHashMap<Link, Double> costs = new IdentityHashMap<>();
  private final IdentityHashMap<Link, Boolean> oneToOne = new IdentityHashMap<>();

  Weights(LinkGraph graph, Shapes shapes, List<Table> wanted, Map<Link.Id, List<Sample>> samples) {
    this.graph = graph;
    this.shapes = shapes;
    this.kinds = new Kinds(graph);
    this.samples = samples;
    this.wanted = wanted.stream().map(Table::name).collect(toSet());
    fewestRows = wanted.stream().mapToLong(Table::estimatedRows).min().orElse(0);
    samples.forEach(
        (link, parts) -> counted.put(link.child(), parts.stream().mapToLong(Sample::rows).sum()));
    populated =
        fewestRows > 0
            || (wanted.stream()
                    .noneMatch(
                        table -> counted.getOrDefault(table.name(), table.estimatedRows()) == 0)
                && samples.values().stream()
                    .flatMap(List::stream)
                    .anyMatch(sample -> sample.matched() > 0));
  }

  boolean isWanted(Table table) {
    return wanted.contains(table.name());
  }

  /** Of a polymorphic link, only the rows that name its parent, if any do. */
  Optional<Sample> sample(Link link) {
    return Sample.total(kinds(link)).or(() -> Sample.total(parts(link)));
  }

  private List<Sample> parts(Link link) {
    return samples.getOrDefault(link.id(), List.of());
  }

  double of(JoinTree tree) {
    return tree.links().stream().mapToDouble(this::of).sum()
        + tree.tables().stream().mapToDouble(table -> at(table, tree.linksAt(table))).sum();
  }

  double of(Link link) {
    return costs.computeIfAbsent(link, this::weigh);
  }

  private double weigh(Link link) {
    if (link.has(JoinUse.Kind.NOTE)) {
      return 0.3;
    }
    if (link.isPolymorphic() && kinds.exclude(Kinds.labels(link), link)) {
      return RULED_OUT;
    }
    Sample sample = sample(link).orElse(null);
    double doubt =
        link.isVouchedFor() || !kinds.declared(link).isEmpty()
            ? 0
            : 0.03 + link.doubt() * (1.2 + 0.2 * link.doubt());
    if (sample != null && !link.isVouchedFor()) {
      if (isDisproved(link, sample)) {
        return RULED_OUT;
      }
      if (link.isPolymorphic() && sample.rows() > 0) {
        doubt =
            kinds(link).isEmpty()
                ? doubt + (Kinds.areNames(seenKinds(link)) ? 1 : 0)
                : 0.05 + (sample.wasCompared() ? 1.5 * (1 - sample.matchedShare()) : 0);
      } else if (sample.wasCompared()) {
        doubt =
            doubt * (link.origin() == Link.Origin.TYPE ? 0.2 : 0.7)
                + 1.5 * (1 - sample.matchedShare());
      }
    }
    long runs = link.uses().stream().mapToLong(JoinUse::times).sum();
    double use =
        link.has(JoinUse.Kind.VIEW) ? 0.35 : Math.min(0.45, 0.15 * Math.log1p((double) runs));
    double optional =
        sample != null && sample.rows() > 0
            ? (link.isNullable() ? 0.04 : 0)
                + 0.9 * Math.pow(1 - (double) sample.filled() / (double) sample.rows(), 2)
            : shapes.optionality(link);
    double owning =
        link.actions().contains("delete cascade")
            ? -0.06
            : link.actions().contains("delete set null") ? 0.18 : 0;
    return 1
        + doubt
        - use
        + optional
        + owning
        + shapes.role(link) * (1 - use)
        + shapes.oddness(link)
        - (isPlainKeyBetweenWanted(link) ? 0.2 : 0);
  }

  /** Such a key beats even the best of bridges. */
  private boolean isPlainKeyBetweenWanted(Link link) {
    return isWanted(link.child()) && isWanted(link.parent()) && shapes.isPlain(link);
  }

  private boolean isDisproved(Link link, Sample sample) {
    return (link.isPolymorphic() && kinds(link).isEmpty())
        ? sample.isWholeTable() && kinds.exclude(seenKinds(link), link)
        : sample.wasCompared() && sample.matchedShare() < 0.5;
  }

  private List<String> seenKinds(Link link) {
    return parts(link).stream().map(Sample::kind).toList();
  }

  /**
   * The parts of a polymorphic link's sample whose type value names its parent, as {@code
   * Shop::OrderItem} may.
   */
  List<Sample> kinds(Link link) {
    if (!link.isPolymorphic()) {
      return List.of();
    }
    List<Sample> named =
        parts(link).stream().filter(part -> kinds.namesParent(part.kind(), link)).toList();
    // Another namespace may have a class of the same name.
    List<Sample> matching =
        named.stream().filter(part -> !part.wasCompared() || part.matchedShare() >= 0.5).toList();
    return matching.isEmpty() ? named : matching;
  }

  /** What it costs that these links meet at a table. */
  double at(Table table, List<Link> links) {
    List<Link> up = links.stream().filter(link -> link.startsAt(table)).toList();
    int children = links.size() - up.size();
    if (up.stream().map(Link::column).distinct().count() < up.size()) {
      return RULED_OUT;
    }
    List<Link> branches = branches(table, links);
    double unrelated = Math.max(0, branches.size() - 1);
    double hub = Math.log(1 + graph.referrers(table));
    if (isWanted(table) || links.size() < 2) {
      return (0.7 + 0.12 * hub) * unrelated
          - (up.size() > 1 && up.stream().allMatch(link -> isWanted(link.parent())) ? 0.35 : 0);
    }
    // Nobody asked for this table, so what speaks against its keys counts twice.
    double cost =
        links.stream()
                    .mapToDouble(link -> Math.max(0, of(link) - (link.isVouchedFor() ? 1.08 : 1.2)))
                    .sum()
                * 0.8
            + emptiness(table)
            + (graph.core(table).stream().anyMatch(Vocabulary::isTrace) ? 0.8 : 0);
    if (up.size() >= 2) {
      cost += shapes.bridge(table, up) + 0.14 * hub;
    } else if (up.size() == 1 && children == 1) {
      cost += 0.04 * hub - (links.stream().anyMatch(Link::isNullable) ? 0.15 : 0.25);
    } else if (up.isEmpty() && branches.isEmpty()) {
      // Two tables that each add columns to a third mostly do so for different rows.
      cost += 0.4;
    }
    return 0.15
        + cost
        + (children > 1 ? 0.12 * hub : 0)
        + unrelated
            * (branches.stream().anyMatch(shapes::extendsParent)
                ? 0.5
                : UNRELATED_ROWS + 0.2 * hub);
  }

  /**
   * The links to children with many rows each. Two of them pair rows that share nothing but this
   * parent.
   */
  List<Link> branches(Table table, List<Link> links) {
    return links.stream()
        .filter(link -> !link.startsAt(table) && !oneToOne.computeIfAbsent(link, Link::isOneToOne))
        .toList();
  }

  private double emptiness(Table table) {
    long rows =
        counted.getOrDefault(table.name(), (long) Sample.ROWS) < Sample.ROWS
            ? counted.getOrDefault(table.name(), 0L)
            : counted.containsKey(table.name())
                ? Math.max(Sample.ROWS, table.estimatedRows())
                : table.estimatedRows();
    if (!populated) {
      return 0;
    }
    return rows > 0
        ? 0.35
            * Math.min(2, Math.max(0, Math.log10((double) Math.max(1, fewestRows) / (double) rows)))
        : counted.containsKey(table.name()) ? 3.0 : fewestRows > 0 ? 2.0 : 0;
  }

  /** Whether only a loose likeness of names speaks for a link. */
  boolean isGuess(Link link) {
    return !link.isVouchedFor()
        && (link.isPolymorphic()
            ? kinds(link).isEmpty() && kinds.declared(link).isEmpty()
            : link.doubt() > 0.5
                && sample(link)
                    .filter(
                        sample ->
                            sample.wasCompared()
                                && sample.matchedShare() > 0.9
                                && !(link.isArray() && link.hasNumericKey())
                                && (link.origin() == Link.Origin.TYPE || sample.values() >= 20))
                    .isEmpty());
  }

  /**
   * The values by which a polymorphic link calls its parent: as sampled or declared, or else as
   * most frameworks would.
   */
  List<String> kindsOrGuess(Link link) {
    if (!link.isPolymorphic()
        || link.child()
            .column(link.typeColumn())
            .filter(kind -> KeyType.of(kind) == KeyType.INTEGER)
            .isPresent()) {
      return List.of();
    }
    if (!kinds(link).isEmpty()) {
      return kinds(link).stream().map(Sample::kind).sorted().toList();
    }
    return kinds.declared(link).isEmpty() ? List.of(kinds.guess(link)) : kinds.declared(link);
  }

  /** Whether the tables asked for have rows, so that an empty table says something. */
  boolean isPopulated() {
    return populated;
  }

  /** Whether the parent was seen to hold a key twice. */
  boolean repeats(Link link) {
    return sample(link).filter(Sample::repeats).isPresent();
  }
}
