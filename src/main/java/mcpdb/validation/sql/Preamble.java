package mcpdb.validation.sql;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.error.ToolException;

/**
 * What the statements in front of a call's reads ask for. It holds for that call alone.
 *
 * @param statements to send before the reads
 * @param timeLimitMillis the highest that a setting or a hint names, which becomes the lease's own.
 */
public record Preamble(List<String> statements, OptionalLong timeLimitMillis) {
  public static final Preamble NONE = new Preamble(List.of(), OptionalLong.empty());

  /** In the patterns of {@link SqlSyntax#settings}: one string, number or word. */
  public static final String VALUE = "(?:'[^ ]*'|(?:[-+] )?[\\w.]+)";

  private static final Pattern TIME_LIMIT =
      Pattern.compile(
          "set (?:local |session |@@session \\. |@@)?(\\w+) (?:=|to) '?(\\d{1,9}(?:\\.\\d{1,3})?)_?(ms|s|min)?'?");
  private static final Pattern HINT =
      Pattern.compile("(?i)max_execution_time\\s*+[(=]\\s*+(\\d{1,9})\\s*+\\)");
  private static final Map<String, Integer> UNITS = Map.of("ms", 1, "s", 1000, "min", 60_000);

  /**
   * The tokens between single spaces, with the spaces inside a string or quoted name as {@code _},
   * so that a pattern sees its ends.
   */
  static String form(List<Token> tokens) {
    return tokens.stream()
        .map(
            token ->
                switch (token.type()) {
                  case STRING -> "'" + token.text().replace(' ', '_') + "'";
                  case QUOTED, HINT -> "\"";
                  default -> token.folded();
                })
        .collect(joining(" "));
  }

  Preamble with(String statement) {
    return new Preamble(
        Stream.concat(statements.stream(), Stream.of(statement)).toList(), timeLimitMillis);
  }

  /** Empty unless the statement sets one of the dialect's time limits. */
  Optional<Preamble> withTimeLimitIn(String form, SqlSyntax syntax) {
    Matcher limit = TIME_LIMIT.matcher(form);
    Integer usualUnit = limit.matches() ? syntax.timeLimits.get(limit.group(1)) : null;
    return Optional.ofNullable(usualUnit)
        .map(
            unit ->
                limitedTo(
                    Math.round(
                        Double.parseDouble(limit.group(2))
                            * (limit.group(3) == null
                                ? unit
                                : UNITS.getOrDefault(limit.group(3), unit)))));
  }

  Preamble withHintsIn(List<Token> tokens) {
    return tokens.stream()
        .filter(token -> token.type() == Token.Type.HINT)
        .flatMap(hint -> HINT.matcher(hint.text()).results())
        .map(hint -> Long.valueOf(hint.group(1)))
        .reduce(this, Preamble::limitedTo, (first, second) -> second);
  }

  /** The highest is kept, so that it can be held against the operator's. */
  private Preamble limitedTo(long millis) {
    if (millis == 0) {
      throw ToolException.refused(
          "a time limit of 0 would lift the operator's. Lower the limit, or leave it out.");
    }
    return new Preamble(statements, OptionalLong.of(Math.max(millis, timeLimitMillis.orElse(0))));
  }
}
