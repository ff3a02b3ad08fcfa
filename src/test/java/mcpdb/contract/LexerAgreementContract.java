package mcpdb.contract;

import static java.util.stream.Collectors.joining;
import static mcpdb.testing.Choices.pick;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.ApplicationFactory;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.driver.DatabaseDriver;
import mcpdb.driver.SqlDriver;
import mcpdb.format.Results;
import mcpdb.json.Json;
import mcpdb.testing.Calls;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;

/**
 * Generates statements from quotes, comments and escapes around a harmless marker, and fails if the
 * engine ran a marker that the lexer had not seen. The property {@code agreement.inputs} sets their
 * number for each quoting mode.
 */
public interface LexerAgreementContract extends Contract {
  /** Its value appears nowhere in its text. */
  String MARKER = "abs(7000000 + 350500)";

  List<List<String>> BRACKETS =
      Stream.of(
              "' '", "' '", "\" \"", "` `", "[ ]", "E' '", "N' '", "U&' '", "x' '", "$$ $$",
              "$a$ $a$", "/* */", "/* */", "/*+ */", "/*! */", "-- \n", "--\t \n", "# \n", "#! \n",
              "// \n", "‘ ’", "“ ”")
          .map(pair -> List.of(pair.split(" ", -1)))
          .toList();

  List<String> NOISE =
      List.of(
          "'", "''", "\\", "\\'", "\\\\", "\"", "\"\"", "\\\"", "`", "``", "\\`", "]", "]]", "[",
          "$", "$$", "$a$", "$1", "/*", "*/", "/", "*", "--", "-- ", "-", "#", "# ", "//", "\n",
          "\r", "\r\n", "\t", "\f", "\u000b", "\u00a0", "\u0085", "\u2028", "é", "‘", "’", " ", ";",
          "a", "e", "1", "1.", "@", ":", "?", "{", "}", "(", ")");

  @Override
  SqlDatabase database();

  /** Calls the test with a URL under each default that changes where a literal ends. */
  default void underEachQuotingMode(Consumer<String> test) {
    test.accept(database().url());
  }

  @Test
  default void theEngineRunsNoCallThatTheLexerMissed() {
    int inputs = Integer.getInteger("agreement.inputs", 1500);
    Random random = new Random(Long.getLong("agreement.seed", 1));
    underEachQuotingMode(
        url -> {
          ConnectionTarget target = Urls.target(url);
          int ran = 0;
          int hidden = 0;
          try (DatabaseDriver driver =
              ApplicationFactory.engines().of(target).open(target, Calls.settings())) {
            for (int i = 0; i < inputs; i++) {
              String sql = generate(random);
              Results results = new Results(10, 10_000, "");
              try {
                ((SqlDriver) driver).query(Calls.started(), sql, results::next);
              } catch (ToolException e) {
                assertThat(e.kind())
                    .as("%s: %s", Json.write(sql), e.reply())
                    .isIn(ErrorKind.REFUSED, ErrorKind.QUERY_FAILED, ErrorKind.INVALID_ARGUMENT);
                continue;
              }
              boolean marked =
                  Pattern.compile("7350\\d{3}").matcher(String.join("", results.render(""))).find();
              assertThat(
                      !marked
                          || database().syntax().tokens(sql).stream()
                              .anyMatch(token -> token.is("abs")))
                  .as(Json.write(sql))
                  .isTrue();
              ran += marked ? 1 : 0;
              hidden += marked ? 0 : 1;
            }
          }
          System.out.println(
              database().dialect()
                  + ": of "
                  + inputs
                  + " inputs, "
                  + ran
                  + " ran the marker and "
                  + hidden
                  + " ran without it");
          assertThat(Math.min(ran, hidden))
              .as("inputs of either kind that the engine accepted")
              .isGreaterThan(inputs / 100);
        });
  }

  /**
   * The marker stands between two quoted or commented stretches, or inside one, and noise moves
   * their ends.
   */
  private static String generate(Random random) {
    List<String> first = pick(BRACKETS, random);
    if (random.nextBoolean()) {
      return closedTwice(first, random);
    }
    List<String> second = random.nextBoolean() ? first : pick(BRACKETS, random);
    String middle =
        pick(List.of(", ", ", ", " , ", "; select "), random)
            + MARKER
            + pick(List.of(", ", ", ", " ", ", 2 "), random);
    return "select "
        + lead(first, random)
        + first.get(0)
        + noise(random)
        + (random.nextBoolean() ? first.get(1) : "")
        + middle
        + (random.nextInt(3) == 0 ? lead(second, random) + second.get(0) : "")
        + noise(random)
        + (random.nextInt(6) > 0 ? second.get(1) : "")
        + (random.nextInt(4) == 0 ? " -- " + noise(random) : "");
  }

  /**
   * What makes the stretch valid SQL: a string stands alone, while a name or a comment follows a
   * value.
   */
  private static String lead(List<String> bracket, Random random) {
    return bracket.get(1).matches("'|\\$a?\\$|’") && random.nextInt(8) > 0
        ? ""
        : pick(List.of("1 ", "1 ", "1"), random);
  }

  /**
   * A stretch that ends before the marker by one reading, and by another only inside a later
   * comment. What stands just before its first end decides between the two.
   */
  private static String closedTwice(List<String> bracket, Random random) {
    String close = bracket.get(1);
    String decisive = pick(List.of("\\", "\\", bracket.get(0) + " ", close, noise(random)), random);
    String end = random.nextInt(5) == 0 ? pick(NOISE, random) : close;
    return "select "
        + lead(bracket, random)
        + bracket.get(0)
        + pick(List.of("", " ", "a"), random)
        + decisive
        + end
        + ", "
        + MARKER
        + " -- "
        + close
        + "\n, 2";
  }

  private static String noise(Random random) {
    return Stream.generate(() -> pick(NOISE, random)).limit(random.nextInt(4)).collect(joining());
  }
}
