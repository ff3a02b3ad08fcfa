package mcpdb.schema.join;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import mcpdb.domain.catalog.JoinUse;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.Texts;

/**
 * The answer in words: any warning first, then the joins, why they were chosen, and their rivals.
 */
public final class JoinReply {
  /** A path that costs this much more than a direct key may mean anything. */
  private static final double FAR = 2.0;

  private static final int MOST_NEIGHBOURS = 40;
  private final Weights weights;
  private final JoinSyntax syntax;
  private final List<Link> disproved;
  private final List<String> warnings = new ArrayList<>();
  private final List<JoinSyntax.Step> steps = new ArrayList<>();
  private final List<String> remarks = new ArrayList<>();
  private final List<String> lines = new ArrayList<>();

  JoinReply(Weights weights, JoinSyntax syntax, List<Link> disproved) {
    this.weights = weights;
    this.syntax = syntax;
    this.disproved = disproved;
  }

  public List<String> lines() {
    return lines;
  }

  public int joins() {
    return steps.size();
  }

  JoinReply ofNeighbours(Table table, List<Link> links) {
    links.stream().limit(MOST_NEIGHBOURS).forEach(link -> join(table, link));
    remarks.add(
        links.isEmpty()
            ? "No key, declared or inferred, leads to or from it."
            : "These are its neighbours, likeliest first: keep the joins that you need, because together they multiply each other.");
    if (links.size() > MOST_NEIGHBOURS) {
      remarks.add(
          "Further neighbours: "
              + Texts.some(links.stream().skip(MOST_NEIGHBOURS).map(Link::toString).toList(), 60)
              + ".");
    }
    return finish(table);
  }

  JoinReply ofTrees(
      List<JoinSearch.Rated> trees,
      List<Table> wanted,
      Map<TableName, List<Link>> selfLinks,
      String leads) {
    JoinTree lead = trees.get(0).tree();
    for (int i = 0; i < lead.links().size(); i++) {
      join(lead.links().get(i).other(lead.added(i)), lead.links().get(i));
    }
    lead.tables().forEach(table -> unrelated(lead, table));
    lead.links().forEach(this::caution);
    if (warnings.isEmpty()
        && isFar(trees.get(0), wanted.stream().map(Table::name).distinct().count())) {
      warnings.add(
          "A long way round: no close link was found, so check that this path means what the question does.");
    }
    if (!warnings.isEmpty()
        && !leads.isEmpty()
        && lead.tables().stream().anyMatch(table -> !weights.isWanted(table))) {
      remarks.add(leads);
    }
    Rivals.word(trees, warnings, remarks);
    wanted.stream()
        .collect(groupingBy(Table::name, LinkedHashMap::new, toList()))
        .values()
        .forEach(
            same ->
                toItself(
                    same.get(0),
                    same.size() > 1,
                    selfLinks.getOrDefault(same.get(0).name(), List.of())));
    steps.stream()
        .map(JoinSyntax.Step::link)
        .filter(weights::isGuess)
        .forEach(
            link ->
                warnings.add(
                    link.isPolymorphic()
                        ? "A guess: no sampled row shows what "
                            + link.child().name()
                            + "."
                            + link.typeColumn()
                            + " holds for "
                            + link.parent().name()
                            + ", or whether it refers to it. Look at its values, and filter on the right one."
                        : "A guess: only a loose likeness says that "
                            + link
                            + " refers to "
                            + link.parent().name()
                            + ". Check it before you rely on it."));
    return finish(wanted.get(0));
  }

  private void join(Table present, Link link) {
    steps.add(
        new JoinSyntax.Step(link, present, link.startsAt(present), weights.kindsOrGuess(link)));
  }

  private void unrelated(JoinTree tree, Table table) {
    List<Link> branches = weights.branches(table, tree.linksAt(table));
    if (branches.size() > 1) {
      warnings.add(
          "Sums and counts will be wrong: "
              + branches.stream()
                  .map(link -> link.child().name().toString())
                  .collect(joining(" and "))
              + " share only their row of "
              + table.name()
              + ", so each row of one pairs with every row of the other. Aggregate each of them first.");
    }
  }

  private void toItself(Table table, boolean wanted, List<Link> links) {
    if (wanted && links.isEmpty()) {
      throw ToolException.notFound(
          "no key, declared or inferred, leads from " + table.name() + " to itself.");
    }
    if (wanted) {
      join(table, links.get(0));
    }
    List<String> others =
        links.stream()
            .skip(wanted ? 1 : 0)
            .filter(link -> wanted || link.isVouchedFor())
            .map(link -> String.join("+", link.columns()))
            .toList();
    if (!others.isEmpty()) {
      remarks.add(
          (wanted ? "Alternative keys: " : "")
              + table.name()
              + " refers to itself by "
              + Texts.some(others, 4)
              + (wanted ? "." : "; name it twice for that join."));
    }
  }

  String ruledOut() {
    return disproved.isEmpty()
        ? ""
        : "Ruled out by their values: "
            + Texts.some(
                disproved.stream()
                    .map(
                        link ->
                            link
                                + " to "
                                + link.parent().name()
                                + " ("
                                + new Reasons(weights).matches(link)
                                + ")")
                    .toList(),
                3)
            + ".";
  }

  private JoinReply finish(Table first) {
    warnings.forEach(warning -> lines.add(syntax.comment(Texts.brief(warning, 600))));
    lines.addAll(syntax.clause(first, steps));
    lines.add("");
    Map<String, List<String>> reasons =
        steps.stream()
            .map(JoinSyntax.Step::link)
            .collect(
                groupingBy(
                    new Reasons(weights)::of,
                    LinkedHashMap::new,
                    mapping(Link::toString, toList())));
    if (!reasons.isEmpty()) {
      lines.add(
          "Why: "
              + (reasons.size() == 1
                      ? reasons.keySet().stream()
                      : reasons.entrySet().stream()
                          .map(each -> each.getKey() + " for " + Texts.some(each.getValue(), 8)))
                  .collect(joining("; "))
              + ".");
    }
    lines.addAll(new RowEffects(weights, syntax, steps).lines());
    lines.addAll(remarks);
    if (!disproved.isEmpty()) {
      lines.add(ruledOut());
    }
    return this;
  }

  /** What would make this link's rows differ from what a reader expects. */
  private void caution(Link link) {
    if (weights.repeats(link)) {
      warnings.add(
          "Sums and counts will be wrong: "
              + link.parent().name()
              + " has several rows for one "
              + String.join("+", link.parentColumns())
              + ", so each row of "
              + link.child().name()
              + " is repeated.");
    }
    link.uses().stream()
        .map(JoinUse::further)
        .filter(text -> !text.isEmpty())
        .distinct()
        .forEach(text -> warnings.add("Add this condition from the team's note: " + text));
  }

  /**
   * A chain of plainly named keys may be dearer than one with a doubtful link before it is suspect.
   */
  private static boolean isFar(JoinSearch.Rated lead, long wanted) {
    List<Link> links = lead.tree().links();
    boolean doubtful = links.stream().anyMatch(link -> !link.isVouchedFor() && link.doubt() >= 0.2);
    return lead.cost() > (FAR + (doubtful ? 1 : 2.2)) * (double) (wanted - 1)
        && (doubtful || links.size() > wanted);
  }
}
