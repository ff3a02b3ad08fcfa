package mcpdb.driver;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.plan.IndexPlanner;
import mcpdb.domain.plan.Plan;

/** An engine's planner, for the length of one call. */
public interface Planner extends IndexPlanner {
  /**
   * Validates the query like any read, and runs it only with {@code analyze}. A statement that
   * changes rows is never sent: the read that finds those rows takes its place.
   *
   * @param table the target of a JSON query that does not name one; otherwise empty
   */
  Plan explain(String query, String table, boolean analyze);

  /**
   * For each statement, as the engine recorded it, its plan if it has one. None is run. Empty where
   * indexes are no cure.
   */
  default List<Optional<Plan>> explainEach(List<String> statements) {
    return List.of();
  }

  /**
   * Empty if the work fails through a fault of its own statement, which need not cost the others.
   */
  static <T> Optional<T> attempt(Supplier<T> work) {
    try {
      return Optional.of(work.get());
    } catch (ToolException e) {
      if (e.kind() == ErrorKind.CANNOT_CONNECT || e.kind() == ErrorKind.TIMED_OUT) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
