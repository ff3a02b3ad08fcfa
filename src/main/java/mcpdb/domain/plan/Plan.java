package mcpdb.domain.plan;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.health.Finding;

/**
 * An engine's plan for one query, with the findings that only that engine can make.
 *
 * @param notes for the status line
 */
public record Plan(
    List<PlanNode> roots,
    QueryShape shape,
    List<Finding> findings,
    List<String> notes,
    Values values,
    Estimates estimates) {
  /** What the planner knew of the values in the conditions. */
  public enum Values {
    GIVEN,
    /** They were placeholders: it expects the average of an equality, and guesses at a range. */
    UNKNOWN,
    /** They were made up, so that no estimate which rests on them counts. */
    STAND_INS
  }

  /**
   * What the planner knows besides the steps.
   *
   * @param cost of the whole plan, in the planner's own unit; negative if unknown
   * @param distinct by the names in the shape and then by column, the number of different values; a
   *     negative one is a share of the rows
   */
  public record Estimates(double cost, Map<TableName, Map<String, Double>> distinct) {
    public static final Estimates NONE = new Estimates(-1, Map.of());
  }

  public Plan(List<PlanNode> roots, QueryShape shape, List<Finding> findings) {
    this(roots, shape, findings, List.of(), Values.GIVEN, Estimates.NONE);
  }

  /** The note for a statement that changes rows. */
  public static String notSent(String kind) {
    return "the " + kind + " was not sent: this is the plan of the read that finds its rows";
  }

  public Plan with(Estimates known) {
    return new Plan(roots, shape, findings, notes, values, known);
  }

  public Plan with(Values known, List<String> moreNotes) {
    return new Plan(
        roots,
        shape,
        findings,
        Stream.concat(notes.stream(), moreNotes.stream()).toList(),
        known,
        estimates);
  }

  /** Whether any step has it. */
  public boolean has(PlanNode.Trait trait) {
    return steps().anyMatch(step -> step.has(trait));
  }

  public Stream<PlanNode> steps() {
    return roots.stream().flatMap(PlanNode::flatten);
  }
}
