package mcpdb.schema.join;

import static java.util.Comparator.comparingDouble;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.JoinUse;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.Texts;

/** Weighs the ways to join some tables, and checks the likeliest against the data. */
public final class Joins {
  /** A rival within this cost of the lead could overtake it once the data is known. */
  private static final double CONTENDER = 2.0;

  private static final int MOST_SAMPLES = 24;
  private static final int ROUNDS = 3;
  private final List<Table> wanted;
  private final List<Table> distinct;
  private final JoinSyntax syntax;
  private final Runnable checkActive;
  private final Map<Link.Id, List<Sample>> samples = new HashMap<>();
  private final Map<Link.Id, Link> asked = new LinkedHashMap<>();
  private final LinkGraph graph;
  private final Shapes shapes;
  private Weights weights;

  /** A table that is {@code wanted} twice is joined to itself. */
  public Joins(
      Catalog catalog,
      List<Table> wanted,
      List<JoinUse> uses,
      JoinSyntax syntax,
      Runnable checkActive) {
    this.syntax = syntax;
    this.wanted = wanted;
    Set<TableName> seen = new HashSet<>();
    distinct = wanted.stream().filter(table -> seen.add(table.name())).toList();
    this.checkActive = checkActive;
    graph = new LinkGraph(catalog, distinct, uses, syntax, checkActive);
    shapes = new Shapes(graph);
    weights = new Weights(graph, shapes, distinct, samples);
  }

  /** For one table, its neighbours. */
  public JoinReply find(Sample.Reader reader) {
    if (wanted.size() == 1) {
      return neighbours(reader);
    }
    List<JoinSearch.Rated> trees = search();
    for (int round = 0; round < ROUNDS && sample(open(trees, round), reader); round++) {
      trees = search();
    }
    JoinTree lead = trees.get(0).tree();
    Optional<Table> stray = wanted.stream().filter(table -> !lead.has(table)).findFirst();
    JoinReply reply = new JoinReply(weights, syntax, ruledOut());
    List<String> loose =
        distinct.stream().flatMap(table -> graph.unexplained(table).stream()).toList();
    String leads =
        loose.isEmpty()
            ? ""
            : "These look like keys, but no name says to what: " + Texts.some(loose, 8) + ".";
    if (stray.isPresent()) {
      throw ToolException.notFound(
          "no chain of keys, declared or inferred, connects "
              + wanted.get(0).name()
              + " with "
              + stray.get().name()
              + ". Compare their columns with describe_table."
              + Texts.part(" ", leads)
              + Texts.part(" ", reply.ruledOut()));
    }
    Map<TableName, List<Link>> selfLinks = new HashMap<>();
    distinct.forEach(
        table ->
            selfLinks.put(
                table.name(), ranked(graph.links(table).stream().filter(Link::isSelfReference))));
    return reply.ofTrees(trees, wanted, selfLinks, leads);
  }

  private List<JoinSearch.Rated> search() {
    return new JoinSearch(graph, weights, checkActive).trees(distinct);
  }

  /**
   * The links whose data could change the answer. A lone declared way needs none, and later rounds
   * ask only about a new lead.
   */
  private List<Link> open(List<JoinSearch.Rated> trees, int round) {
    double limit = trees.get(0).cost() + CONTENDER;
    List<JoinSearch.Rated> contenders =
        trees.stream()
            .filter(rated -> rated.cost() <= limit)
            .limit(round == 0 ? trees.size() : 1)
            .toList();
    boolean contested = trees.size() > 1 && trees.get(1).cost() <= limit;
    Stream<Link> toSelf =
        distinct.stream()
            .filter(
                table ->
                    wanted.stream().filter(each -> each.name().equals(table.name())).count() > 1)
            .flatMap(table -> graph.links(table).stream())
            .filter(Link::isSelfReference);
    return Stream.concat(
            contenders.stream().flatMap(rated -> rated.tree().links().stream()), toSelf)
        .filter(
            link ->
                contested
                    || !link.isVouchedFor()
                    || (link.origin() == Link.Origin.DECLARED && !link.isEnforced()))
        .toList();
  }

  /** Returns whether anything new was learnt. */
  private boolean sample(List<Link> links, Sample.Reader reader) {
    List<Link> fresh = new ArrayList<>();
    for (Link link : links) {
      if (fresh.size() < MOST_SAMPLES && asked.putIfAbsent(link.id(), link) == null) {
        fresh.add(link);
      }
    }
    List<List<Sample>> read = fresh.isEmpty() ? List.of() : reader.read(fresh);
    int before = samples.size();
    for (int i = 0; i < read.size(); i++) {
      if (!read.get(i).isEmpty()) {
        samples.put(fresh.get(i).id(), read.get(i));
      }
    }
    weights = new Weights(graph, shapes, distinct, samples);
    return samples.size() > before;
  }

  private List<Link> ruledOut() {
    return asked.values().stream()
        .filter(
            link ->
                link.origin() != Link.Origin.TYPE
                    && !link.isPolymorphic()
                    && weights.of(link) >= Weights.RULED_OUT)
        .toList();
  }

  private List<Link> ranked(Stream<Link> links) {
    return links
        .filter(link -> weights.of(link) < Weights.RULED_OUT)
        .sorted(comparingDouble(weights::of))
        .toList();
  }

  private JoinReply neighbours(Sample.Reader reader) {
    Table table = wanted.get(0);
    sample(ranked(graph.links(table).stream().filter(link -> !link.isVouchedFor())), reader);
    return new JoinReply(weights, syntax, ruledOut())
        .ofNeighbours(
            table,
            ranked(
                graph.links(table).stream()
                    .filter(
                        link ->
                            link.isVouchedFor()
                                || !link.uses().isEmpty()
                                || (link.isPolymorphic()
                                    ? !weights.kinds(link).isEmpty()
                                    : !weights.isGuess(link)))));
  }
}
