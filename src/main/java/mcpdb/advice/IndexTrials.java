package mcpdb.advice;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.plan.IndexPlanner;
import mcpdb.domain.plan.IndexPlanner.Outcome;
import mcpdb.domain.plan.IndexPlanner.Trial;
import mcpdb.domain.plan.NewIndex;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.text.Texts;

/** Lets the planner choose among the candidates for each of some statements. */
final class IndexTrials {
  /** Indexes are advised only if they leave at most this share of the cost. */
  static final double WORTHWHILE = 0.9;

  /**
   * A table's indexes are left out if the cost without them is higher by less than this share of
   * what is saved.
   */
  private static final double NEGLIGIBLE = 0.05;

  private IndexTrials() {}

  /**
   * For each trial, the fewest of its indexes that give nearly all of the gain, and the cost with
   * just those. It takes one round trip, or two.
   */
  static List<Outcome> choose(List<Trial> candidates, IndexPlanner planner) {
    Iterator<Outcome> tried =
        run(
            candidates.stream()
                .flatMap(
                    all ->
                        Stream.concat(
                            Stream.of(all),
                            tables(all).stream()
                                .map(
                                    table -> new Trial(all.plan(), without(all.indexes(), table)))))
                .toList(),
            planner);
    List<Outcome> together = new ArrayList<>();
    List<Trial> fewer = new ArrayList<>();
    for (Trial all : candidates) {
      Outcome best = tried.next();
      List<NewIndex> needed = best.used();
      for (TableName table : tables(all)) {
        needed = isAsGood(tried.next(), best, all.plan()) ? without(needed, table) : needed;
      }
      together.add(best);
      fewer.add(new Trial(all.plan(), needed.size() == best.used().size() ? List.of() : needed));
    }
    Iterator<Outcome> checked = run(fewer, planner);
    List<Outcome> chosen = new ArrayList<>();
    for (int i = 0; i < candidates.size(); i++) {
      Plan plan = candidates.get(i).plan();
      Outcome lean = checked.next();
      Outcome best = together.get(i);
      chosen.add(
          best.cost() > WORTHWHILE * plan.estimates().cost()
              ? new Outcome(plan.estimates().cost(), List.of())
              : isAsGood(lean, best, plan) ? lean : best);
    }
    return chosen;
  }

  /** Where nearly all of the cost is saved, what is left still tells two plans apart. */
  private static boolean isAsGood(Outcome outcome, Outcome best, Plan plan) {
    return outcome.cost() - best.cost() <= NEGLIGIBLE * (plan.estimates().cost() - best.cost())
        && outcome.cost() <= 2 * best.cost();
  }

  /** A trial without indexes is the plan as it is, and is not sent. */
  static Iterator<Outcome> run(List<Trial> trials, IndexPlanner planner) {
    List<Trial> real = trials.stream().filter(trial -> !trial.indexes().isEmpty()).toList();
    Iterator<Outcome> outcomes =
        (real.isEmpty() ? List.<Outcome>of() : planner.tryOut(real)).iterator();
    List<Outcome> all = new ArrayList<>();
    for (Trial trial : trials) {
      all.add(
          trial.indexes().isEmpty()
              ? new Outcome(trial.plan().estimates().cost(), List.of())
              : outcomes.next());
    }
    return all.iterator();
  }

  private static List<TableName> tables(Trial trial) {
    return trial.indexes().stream().map(index -> index.table().name()).distinct().toList();
  }

  private static List<NewIndex> without(List<NewIndex> indexes, TableName table) {
    return indexes.stream().filter(index -> !index.table().name().equals(table)).toList();
  }

  /** The indexes among the suggestions that the planner can try. */
  static Trial candidates(Plan plan, List<Suggestion> suggestions, IndexPlanner planner) {
    return new Trial(
        plan,
        suggestions.stream()
            .filter(each -> each.kind() != Suggestion.Kind.REWRITE)
            .flatMap(each -> each.index().stream())
            .filter(index -> planner.whyUntried(index).isEmpty())
            .toList());
  }

  /** Why a trial failed, for a failure that need not cost the rest of the reply. */
  static String failure(ToolException e) {
    if (e.kind() != ErrorKind.QUERY_FAILED) {
      throw e;
    }
    return "the trial failed: " + Texts.brief(e.getMessage(), 120);
  }

  static String costs(double before, double after) {
    return "cost " + Texts.number(before) + " → " + Texts.number(after);
  }
}
