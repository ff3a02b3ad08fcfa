package mcpdb.domain.plan;

import static java.util.stream.Collectors.joining;

import java.util.EnumSet;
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
 * @param examined the rows that it reads before its filter, as counted or else as expected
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
    double examined,
    Set<Trait> traits,
    List<PlanNode> children) {

  /** What advice needs to know about a step. */
  public enum Trait {
    /** Reads every row of its relation, directly or along a whole index. */
    FULL_SCAN,
    /** Reads its relation for each row of a join, or builds a passing index to avoid that. */
    REPEATED,
    SORT,
    /** Sorts only among the rows that an index gives as equal in the order's first keys. */
    PARTIAL_SORT,
    /** A sort or hash that went to disk. */
    SPILL,
    /** A join with no condition. */
    CROSS_JOIN,
    /** Stops its children early, so that their counts fall short of their estimates. */
    LIMIT,
    /** Has a filter, yet the table's sorting key ruled out nothing. */
    MISSES_SORTING_KEY,
    /** Reads many blocks of rows, and does not tell how many rows its filter keeps. */
    MANY_BLOCKS,
    /** The planner found that no row can match, and planned nothing more. */
    NO_ROWS
  }

  public static Builder of(String operation) {
    return new Builder(operation);
  }

  /** Builds a step from what the engine says of it. Whatever is not set stays empty or unknown. */
  public static final class Builder {
    private final String operation;
    private final Set<Trait> traits = EnumSet.noneOf(Trait.class);
    private String relation = "";
    private String index = "";
    private String detail = "";
    private double estimatedRows = -1;
    private double actualRows = -1;
    private double loops = -1;
    private double millis = -1;
    private double examined = -1;

    private Builder(String operation) {
      this.operation = operation;
    }

    public Builder reads(String name, String indexName) {
      relation = name;
      index = indexName;
      return this;
    }

    /** Empty parts are left out. */
    public Builder detail(String... parts) {
      detail = Stream.of(parts).filter(part -> !part.isEmpty()).collect(joining("; "));
      return this;
    }

    public Builder estimated(double rows) {
      estimatedRows = rows;
      return this;
    }

    public Builder actual(double rows, double executions, double totalMillis) {
      actualRows = rows;
      loops = executions;
      millis = totalMillis;
      return this;
    }

    public Builder examined(double rows) {
      examined = rows;
      return this;
    }

    public Builder trait(Trait trait, boolean holds) {
      if (holds) {
        traits.add(trait);
      }
      return this;
    }

    public PlanNode build(List<PlanNode> children) {
      return new PlanNode(
          operation,
          relation,
          index,
          detail,
          estimatedRows,
          actualRows,
          loops,
          millis,
          examined,
          traits,
          children);
    }
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }

  /** This step and all below it, parents first. */
  public Stream<PlanNode> flatten() {
    return Stream.concat(Stream.of(this), children.stream().flatMap(PlanNode::flatten));
  }
}
