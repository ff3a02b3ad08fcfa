package mcpdb.domain.plan;

import java.util.List;
import java.util.Optional;

/** What an engine can say about indexes that do not exist yet. */
public interface IndexPlanner {
  String NO_TRIALS = "this engine plans only with real indexes";

  /** The statement behind a plan, to be planned as if these indexes existed. */
  record Trial(Plan plan, List<NewIndex> indexes) {}

  /** The planner's cost in a trial, and the indexes of it that the plan uses. */
  record Outcome(double cost, List<NewIndex> used) {}

  /** The statements with which a person adds the index; empty if the engine has no such index. */
  default Optional<String> create(NewIndex index) {
    return Optional.empty();
  }

  /** Whether the index, as {@link #create} words it, holds the rows in the order of its keys. */
  default boolean givesOrder(NewIndex index) {
    return !index.placesNulls();
  }

  /**
   * Why the index cannot be tried on the planner, as in "HypoPG is not installed"; empty if it can.
   */
  default Optional<String> whyUntried(NewIndex index) {
    return Optional.of(NO_TRIALS);
  }

  /** An outcome for each trial, in one round trip. Nothing of the indexes outlives it. */
  default List<Outcome> tryOut(List<Trial> trials) {
    throw new UnsupportedOperationException();
  }
}
