package mcpdb.schema.join;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import mcpdb.domain.text.Texts;

/** The other ways to join, in words. */
final class Rivals {
  /** A rival within this cost of the lead is about as likely. */
  private static final double CLOSE = 0.36;

  private static final double WORTH_NAMING = 2.0;
  private static final int MOST_RIVALS = 12;

  private Rivals() {}

  /** Those that are about as likely as the first tree make a warning, and the others remarks. */
  static void word(List<JoinSearch.Rated> trees, List<String> warnings, List<String> remarks) {
    JoinTree lead = trees.get(0).tree();
    Set<Link.Id> used = lead.id();
    double best = trees.get(0).cost();
    Set<String> close = new LinkedHashSet<>();
    Set<String> bridges = new LinkedHashSet<>();
    Set<String> keys = new LinkedHashSet<>();
    for (JoinSearch.Rated rival : trees.subList(1, trees.size())) {
      List<Link> own =
          rival.tree().links().stream().filter(link -> !used.contains(link.id())).toList();
      List<String> through =
          rival.tree().tables().stream()
              .filter(table -> !lead.has(table))
              .map(table -> table.name().toString())
              .toList();
      List<String> conditions =
          own.stream()
              .map(
                  link ->
                      link
                          + (link.isArray() ? " as an array of " : " = ")
                          + link.parent().name()
                          + "."
                          + String.join("+", link.parentColumns())
                          + (link.isVouchedFor() ? "" : " (inferred)"))
              .toList();
      // A key and a bridge between the same tables seldom mean the same.
      boolean isClose =
          rival.cost() - best
              < (Math.abs(rival.tree().links().size() - lead.links().size()) == 1
                          && Math.min(rival.tree().links().size(), lead.links().size()) == 1
                      ? 1.6
                      : 1)
                  * CLOSE;
      if (isClose) {
        close.add(
            through.isEmpty()
                ? String.join(" and ", conditions)
                : "through " + String.join(" + ", through));
      } else if (through.isEmpty() && own.size() == 1) {
        keys.addAll(conditions);
      } else if (!through.isEmpty()
          && rival.cost() - best < WORTH_NAMING + (through.size() == 1 ? 1 : -1)
          && (through.size() == 1 || bridges.size() < 3)) {
        bridges.add(String.join(" + ", through));
      }
    }
    if (!close.isEmpty()) {
      warnings.add(
          "A close call. About as likely, with another meaning: "
              + Texts.some(close, 3)
              + ". Choose by the question.");
    }
    if (!keys.isEmpty()) {
      remarks.add("Alternative keys: " + Texts.some(keys, 6) + ".");
    }
    if (!bridges.isEmpty()) {
      remarks.add(
          "Other bridges (add one to tables to use it): " + Texts.some(bridges, MOST_RIVALS) + ".");
    }
  }
}
