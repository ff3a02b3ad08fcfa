package mcpdb.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Random passwords full of characters that mean something in URLs, JSON or SQL. */
public final class Passwords {
  private static final String AWKWARD = "@/#?:%&=;+ '\"\\{}$,é";

  private Passwords() {}

  /** Its runs of capitals and digits occur nowhere by chance, so a leak of any part shows. */
  public static String random(Random random) {
    return IntStream.range(0, 1 + random.nextInt(4))
            .mapToObj(
                i ->
                    "ZQ"
                        + (10_000 + random.nextInt(90_000))
                        + "X"
                        + AWKWARD.charAt(random.nextInt(AWKWARD.length())))
            .collect(joining())
        + "ZQ77777X";
  }

  public static void assertNoneIn(String text) {
    assertThat(text.lines().filter(Pattern.compile("(?i)ZQ\\d{5}X").asPredicate())).isEmpty();
  }
}
