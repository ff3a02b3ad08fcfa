package mcpdb.advice;

import java.util.Optional;
import mcpdb.domain.health.Finding;
import mcpdb.domain.plan.IndexPlanner;
import mcpdb.domain.plan.NewIndex;
import mcpdb.domain.text.Texts;

/**
 * Work that a plan wastes on one table, and its cure.
 *
 * @param evidence what is read, and for what
 * @param proviso what must be so for the index to help, where no figure shows it; or empty
 * @param words what to do besides creating the index, or in its place; or empty
 */
record Suggestion(
    Kind kind, String evidence, String proviso, String words, Optional<NewIndex> index) {
  static final String IF_FEW = "an index helps only if few rows match";

  /** For a range with one end that is not about time, which more often than not keeps many rows. */
  static final String IF_NARROW = "an index helps only if the range is narrow";

  enum Kind {
    /** The plan's figures speak for the index. */
    LIKELY,
    /** Worth advising only if a trial on the planner shows a gain. */
    POSSIBLE,
    /** The statement must change before any index can help. */
    REWRITE
  }

  static Suggestion rewrite(String evidence, String words, Optional<NewIndex> index) {
    return new Suggestion(Kind.REWRITE, evidence, "", words, index);
  }

  /** {@code verdict} says what a trial showed, or why there was none. */
  Finding finding(Finding.Severity severity, IndexPlanner planner, String verdict) {
    String text =
        evidence
            + (kind == Kind.REWRITE ? "" : "; no index covers it")
            + (proviso.isEmpty() ? "" : " (" + proviso + ")")
            + Texts.part("; ", verdict)
            + index.map(Coverage::invalid).orElse("");
    String statement = index.flatMap(planner::create).orElse("");
    return new Finding(
        severity, text, words.isEmpty() ? statement : words + Texts.part("\n", statement));
  }
}
