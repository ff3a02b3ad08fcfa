package mcpdb.engine.sql;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import mcpdb.domain.call.Lease;
import mcpdb.domain.plan.IndexPlanner;
import mcpdb.domain.plan.NewIndex;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.QueryShape;
import mcpdb.driver.Planner;
import mcpdb.validation.sql.SqlStatement;

/**
 * One SQL engine's plans, and its statement that creates an index. One serves one call, and may
 * remember what that call learnt.
 */
public interface SqlPlanner {
  /** A validated and masked statement, and what it asked of its tables before the masks. */
  record Subject(SqlStatement statement, QueryShape shape) {}

  /** It reaches the engine through {@link SqlReader#guarded} alone. */
  Plan explain(Lease lease, Subject subject, boolean analyze);

  /** The plan of each that has one, without running any. */
  default List<Optional<Plan>> explainEach(Lease lease, List<Subject> subjects) {
    return subjects.stream()
        .map(subject -> Planner.attempt(() -> explain(lease, subject, false)))
        .toList();
  }

  /** Whether it plans a statement with {@code $1} in it. Otherwise it is given made-up values. */
  default boolean takesParameters() {
    return false;
  }

  /** As {@link IndexPlanner#create}. */
  Optional<String> createIndex(IndexWording index);

  /** As {@link IndexPlanner#givesOrder}. */
  default boolean givesOrder(NewIndex index) {
    return !index.placesNulls();
  }

  /** As {@link IndexPlanner#whyUntried}. */
  default Optional<String> whyUntried(NewIndex index) {
    return Optional.of(IndexPlanner.NO_TRIALS);
  }

  /** As {@link IndexPlanner#tryOut}, with the subject behind each plan. */
  default List<IndexPlanner.Outcome> tryOut(
      Lease lease, List<IndexPlanner.Trial> trials, Function<Plan, Subject> subjects) {
    throw new UnsupportedOperationException();
  }
}
