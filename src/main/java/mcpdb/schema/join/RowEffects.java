package mcpdb.schema.join;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Where the joins multiply or drop rows, and how much of that was seen. */
record RowEffects(Weights weights, JoinSyntax syntax, List<JoinSyntax.Step> steps) {
  List<String> lines() {
    List<String> lines = new ArrayList<>();
    add(
        lines,
        "Rows multiply: ",
        steps.stream()
            .filter(this::multiplies)
            .map(step -> "many " + step.added().name() + " per " + step.present().name()));
    add(
        lines,
        "No key makes these unique, so rows may multiply: ",
        steps.stream()
            .filter(step -> !multiplies(step))
            .map(JoinSyntax.Step::link)
            .filter(link -> !isToAKey(link))
            .map(link -> link.parent().name() + "." + link.parentColumn()));
    String optional =
        steps.stream()
            .filter(step -> step.toParent() && mayLackValue(step.link()))
            .map(step -> step.added().name().toString())
            .distinct()
            .collect(joining(", "));
    add(
        lines,
        "Nullable key: ",
        Stream.of(optional)
            .filter(tables -> !tables.isEmpty())
            .map(tables -> syntax.keepUnmatched(tables) + " to keep rows without one"));
    add(
        lines,
        "No rows: ",
        seen(
            (link, sample) ->
                weights.isPopulated() && sample.isWholeTable() && sample.filled() == 0
                    ? link + " holds no value"
                    : ""));
    add(lines, "Rows are lost: ", seen(this::loss));
    if (steps.stream().anyMatch(step -> step.link().isArray())) {
      lines.add(syntax.arrayCaution());
    }
    if (seen((link, sample) -> sample.isWholeTable() ? "" : link.toString())
        .findAny()
        .isPresent()) {
      lines.add("Only the first " + Sample.ROWS + " rows of a table were sampled.");
    }
    return lines;
  }

  private boolean mayLackValue(Link link) {
    return !link.isArray()
        && (link.isNullable()
            && weights
                .sample(link)
                .filter(
                    sample ->
                        sample.isWholeTable()
                            && sample.rows() > 0
                            && sample.filled() == sample.rows())
                .isEmpty());
  }

  private static void add(List<String> lines, String lead, Stream<String> parts) {
    String text = parts.distinct().collect(joining("; "));
    if (!text.isEmpty()) {
      lines.add(lead + text + ".");
    }
  }

  /** What there is to say of each link that has a sample. */
  private Stream<String> seen(BiFunction<Link, Sample, String> remark) {
    return steps.stream()
        .map(JoinSyntax.Step::link)
        .flatMap(link -> weights.sample(link).map(sample -> remark.apply(link, sample)).stream())
        .filter(text -> !text.isEmpty());
  }

  /**
   * A sample counts 0 as no value unless the parent has it, so in a column without nulls the rest
   * are zeros.
   */
  private String loss(Link link, Sample sample) {
    long orphans = sample.wasCompared() ? sample.filled() - sample.matchedRows() : 0;
    long zeros =
        link.isNullable() || link.isEnforced() || link.isArray() || sample.filled() == 0
            ? 0
            : sample.rows() - sample.filled();
    if (weights.isGuess(link) || orphans + zeros == 0) {
      return "";
    }
    return (orphans + zeros)
        + " of "
        + (sample.filled() + zeros)
        + (link.isArray()
            ? " sampled elements of " + link
            : " sampled rows of " + link.child().name())
        + (zeros == 0 ? "" : orphans == 0 ? " hold 0, and so" : " hold 0 or")
        + " refer to no row of "
        + link.parent().name()
        + (link.isArray()
            ? ""
            : ". To keep them, " + syntax.keepUnmatched(link.parent().name().toString()));
  }

  private boolean multiplies(JoinSyntax.Step step) {
    Link link = step.link();
    return step.toParent()
        ? weights.repeats(link)
            || (!link.parent().indexes().isEmpty() && !isToAKey(link))
            || link.isArray()
            || !LookupPipeline.arraysAround(link).isEmpty()
        : !link.isOneToOne();
  }

  private static boolean isToAKey(Link link) {
    return link.parent().isUnique(link.parentColumns()) || link.parentColumn().equals("_id");
  }
}
