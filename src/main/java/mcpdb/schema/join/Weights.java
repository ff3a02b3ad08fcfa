package mcpdb.schema.join;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.domain.catalog.JoinUse;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.text.Words;

/**
 * How unlikely a join is to be the one meant. One plain declared key costs 1, and the cheapest tree
 * leads.
 */
final class Weights {
  /** The cost of a link that the data disproves. */
  static final double RULED_OUT = 100;

  private static final double UNRELATED_ROWS = 2.2;
  private final LinkGraph graph;
  private final Map<Link.Id, Sample> samples;
  private final Set<TableName> wanted;

  /**
   * The estimate for the smallest table asked for; not positive if one has no rows or no estimate.
   */
  private final long fewestRows;

  private final boolean populated;
  private final Map<TableName, Long> counted = new HashMap<>();
  private final IdentityHashMap<Link, Double> costs = new IdentityHashMap<>();

  Weights(LinkGraph graph, List<Table> wanted, Map<Link.Id, Sample> samples) {
    this.graph = graph;
    this.samples = samples;
    this.wanted = wanted.stream().map(Table::name).collect(toSet());
    fewestRows = wanted.stream().mapToLong(Table::estimatedRows).min().orElse(0);
    samples.forEach((link, sample) -> counted.put(link.child(), sample.rows()));
    populated =
        fewestRows > 0
            || (wanted.stream()
                    .noneMatch(
                        table -> counted.getOrDefault(table.name(), table.estimatedRows()) == 0)
                && samples.values().stream().anyMatch(sample -> sample.matched() > 0));
  }

  boolean isWanted(Table table) {
    return wanted.contains(table.name());
  }

  Optional<Sample> sample(Link link) {
    return Optional.ofNullable(samples.get(link.id()));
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
    Sample sample = sample(link).orElse(null);
    double doubt = link.isVouchedFor() ? 0 : 0.08 + link.doubt();
    if (sample != null && !link.isVouchedFor()) {
      if (isDisproved(link, sample)) {
        return RULED_OUT;
      }
      if (link.isPolymorphic() && !sample.kinds().isEmpty()) {
        doubt = kind(link).isPresent() ? 0.05 : doubt + 1;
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
            : link.isNullable() ? 0.1 : 0;
    double owning =
        link.actions().contains("delete cascade")
            ? -0.06
            : link.actions().contains("delete set null") ? 0.12 : 0;
    return 1
        + doubt
        - use
        + optional
        + owning
        + new Shapes(graph).role(link) * (1 - use)
        + (Keys.isIndexed(link.child(), link.column()) ? 0 : 0.04);
  }

  boolean isDisproved(Link link, Sample sample) {
    return !link.isVouchedFor()
        && (link.isPolymorphic()
            ? sample.isWholeTable()
                && kind(link).isEmpty()
                && sample.kinds().stream()
                    .anyMatch(kind -> kind.chars().anyMatch(Character::isLetter))
                && namesOtherTables(link, sample)
            : sample.wasCompared() && sample.matchedShare() < 0.5);
  }

  private boolean namesOtherTables(Link link, Sample sample) {
    return sample.kinds().size() > 1
        || !Names.resembles(
            Names.last(Words.stems(sample.kinds().get(0))), Names.last(graph.core(link.parent())));
  }

  /**
   * The sampled value of a polymorphic link's type column that names its parent, such as {@code
   * Shop::OrderItem}.
   */
  Optional<String> kind(Link link) {
    List<String> parent = graph.core(link.parent());
    List<String> whole = Names.stems(graph.names.of(link.parent()));
    return sample(link).stream()
        .flatMap(sample -> sample.kinds().stream())
        .filter(
            kind -> {
              List<String> own = Words.stems(kind.replaceAll(".*[\\\\.:/]", ""));
              return own.equals(parent)
                  || own.equals(whole)
                  || Words.stems(kind).equals(whole)
                  || Words.stems(kind).equals(parent);
            })
        .findFirst();
  }

  /** What it costs that these links meet at a table. */
  double at(Table table, List<Link> links) {
    List<Link> up = links.stream().filter(link -> link.startsAt(table)).toList();
    int children = links.size() - up.size();
    if (up.stream().map(Link::columns).distinct().count() < up.size()) {
      return RULED_OUT;
    }
    double unrelated = Math.max(0, branches(table, links).size() - 1);
    if (isWanted(table) || links.size() < 2) {
      return 0.7 * unrelated
          - (up.size() > 1 && up.stream().allMatch(link -> isWanted(link.parent())) ? 0.2 : 0);
    }
    double hub = Math.log(1 + graph.referrers(table));
    // Nobody asked for this table, so what speaks against its keys counts twice.
    double cost =
        links.stream()
                    .mapToDouble(link -> Math.max(0, of(link) - (link.isVouchedFor() ? 1.0 : 1.12)))
                    .sum()
                * 0.8
            + emptiness(table)
            + (Vocabulary.any(graph.core(table), Vocabulary.TRACES) ? 0.8 : 0);
    if (up.size() >= 2) {
      cost += new Shapes(graph).bridge(table, up) + 0.12 * hub;
    }
    return cost
        + (children > 1 ? 0.1 * hub : 0)
        + unrelated
            * (branches(table, links).stream().anyMatch(this::extendsParent)
                ? 0.5
                : UNRELATED_ROWS + 0.2 * hub)
        + (children == 1 && up.size() == 1
            ? (links.stream().anyMatch(Link::isNullable) ? -0.1 : -0.3)
            : 0);
  }

  /**
   * The links to children with many rows each. Two of them pair rows that share nothing but this
   * parent.
   */
  static List<Link> branches(Table table, List<Link> links) {
    return links.stream().filter(link -> !link.startsAt(table) && !link.isOneToOne()).toList();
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
        ? 0.25
            * Math.min(2, Math.max(0, Math.log10((double) Math.max(1, fewestRows) / (double) rows)))
        : counted.containsKey(table.name()) ? 1.8 : fewestRows > 0 ? 1.2 : 0;
  }

  /** Whether only a loose likeness of names speaks for a link. */
  boolean isGuess(Link link) {
    return !link.isVouchedFor()
        && (link.isPolymorphic()
            ? kind(link).isEmpty()
            : link.doubt() > 0.5
                && sample(link)
                    .filter(
                        sample ->
                            sample.wasCompared()
                                && sample.matchedShare() > 0.9
                                && (link.origin() == Link.Origin.TYPE || sample.values() >= 20))
                    .isEmpty());
  }

  /**
   * The value by which a polymorphic link calls its parent: as sampled, or else as most frameworks
   * would.
   */
  String kindOrGuess(Link link) {
    List<String> words = graph.names.of(link.parent());
    String last = Names.last(words);
    return kind(link)
        .orElseGet(
            () ->
                Stream.concat(
                        words.subList(0, words.size() - 1).stream(),
                        Stream.of(
                            last.replaceAll("ies$", "y")
                                .replaceAll("(?<=ss|x|ch|sh)es$|(?<![su])s$", "")))
                    .map(word -> word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1))
                    .collect(joining()));
  }

  /** Whether the tables asked for have rows, so that an empty table says something. */
  boolean isPopulated() {
    return populated;
  }

  /**
   * Whether the child is a part of its parent, such as its translations: named after it, and keyed
   * by it.
   */
  private boolean extendsParent(Link link) {
    return Collections.indexOfSubList(graph.core(link.child()), graph.core(link.parent())) == 0
        && Keys.primary(link.child(), graph.names).contains(link.column());
  }
}
