package mcpdb.domain;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One step of a plan, in terms that hold on every engine. Texts that do not apply are empty, and
 * figures negative when unknown. Row counts are per execution of the step.
 *
 * @param relation the alias or else the name of the table that it reads
 * @param detail its conditions or keys, briefly
 * @param estimatedRows the rows that it is expected to put out, after its filter
 */
public record PlanNode(
    String operation,
    String relation,
    String index,
    String detail,
    double estimatedRows,
    double actualRows,
    double loops,
    double millis,
    Set<Trait> traits,
    List<PlanNode> children) {

  /** What advice needs to know about a step. */
  public enum Trait {
    /** Reads every row of its relation, directly or along a whole index. */
    FULL_SCAN,
    SORT,
    /** A sort or hash that went to disk. */
    SPILL,
    /** A join with no condition. */
    CROSS_JOIN,
    /** Stops its children early, so that their counts fall short of their estimates. */
    LIMIT,
    /** Has a filter, yet the table's sorting key ruled out nothing. */
    MISSES_SORTING_KEY
  }

  /** This step and all below it, parents first. */
  public Stream<PlanNode> flatten() {
    return Stream.concat(Stream.of(this), children.stream().flatMap(PlanNode::flatten));
  }
}
