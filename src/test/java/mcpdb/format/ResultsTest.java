package mcpdb.format;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.json.Json;
import mcpdb.testing.Answer;
import org.junit.jupiter.api.Test;

class ResultsTest {
  private static final String[] PIECES = {",", "\"", "\n", "\r", " ", "NULL", "a", "中", "😀", "\\"};

  private static String text(Random random, int pieces) {
    return random.ints(pieces, 0, PIECES.length).mapToObj(i -> PIECES[i]).collect(joining());
  }

  private static Answer render(int maxRows, int budget, List<List<String>> rows) {
    Results results = new Results(maxRows, budget, "ask again");
    results.table(
        IntStream.range(0, rows.get(0).size()).mapToObj(i -> "c" + i).toList(), rows.stream());
    return new Answer(false, results.render("shop/main"));
  }

  @Test
  void anyCellsSurviveAnIndependentCsvReader() {
    Random random = new Random(1);
    for (int i = 0; i < 2000; i++) {
      int width = 1 + random.nextInt(4);
      List<List<String>> rows =
          Stream.generate(
                  () ->
                      Stream.generate(() -> text(random, random.nextInt(5))).limit(width).toList())
              .limit(1 + random.nextInt(4))
              .toList();
      assertThat(render(100, 40_000, rows).rows()).isEqualTo(rows);
    }
  }

  @Test
  void aReplyNeverPassesItsCapAndNothingIsCutSilently() {
    Random random = new Random(2);
    for (int i = 0; i < 400; i++) {
      int budget = 1000 + random.nextInt(6000);
      int longest = 1 << random.nextInt(13);
      List<List<String>> rows =
          Stream.generate(
                  () ->
                      Stream.generate(() -> text(random, random.nextInt(longest)))
                          .limit(3)
                          .toList())
              .limit(1 + random.nextInt(60))
              .toList();
      Answer answer = render(50, budget, rows);
      assertThat(answer.bytes()).isLessThanOrEqualTo(budget);
      List<List<String>> shown = answer.rows();
      assertThat(answer.status().contains("more rows exist")).isEqualTo(shown.size() < rows.size());
      boolean shortened = false;
      for (int cell = 0; cell < shown.size() * 3; cell++) {
        String whole = rows.get(cell / 3).get(cell % 3);
        Matcher cut =
            Pattern.compile("(?s)(.*?)(?:…\\[\\+(\\d+) chars])?")
                .matcher(shown.get(cell / 3).get(cell % 3));
        assertThat(cut.matches() && whole.startsWith(cut.group(1))).isTrue();
        assertThat(
                cut.group(1).codePoints().count()
                    + Long.parseLong(requireNonNullElse(cut.group(2), "0")))
            .isEqualTo(whole.codePoints().count());
        shortened |= cut.group(2) != null;
      }
      assertThat(answer.status().contains("shortened")).isEqualTo(shortened);
    }
  }

  @Test
  void theLongestCellIsShortenedBeforeAnyRowIsDropped() {
    Answer answer =
        render(
            100, 2000, List.of(List.of("1", "x".repeat(1_000_000)), List.of("2", "y".repeat(300))));
    assertThat(answer.rows().get(0).get(1)).endsWith(" chars]");
    assertThat(answer.rows().get(1).get(1)).hasSize(300);
  }

  @Test
  void aRowTooWideForTheReplyLosesColumnsAndSaysSo() {
    assertThat(render(100, 2000, List.of(Collections.nCopies(1000, "value"))).status())
        .containsPattern("only the first \\d+ of 1000 columns");
  }

  @Test
  void aShortenedDocumentIsStillJsonUnlessItsStructureAloneIsTooLarge() {
    Results results = new Results(10, 4000, "");
    results
        .next()
        .item(Json.write(Json.object("id", 9007199254740993L, "text", "\"😀".repeat(50_000))));
    results.next().item(Json.write(Collections.nCopies(100_000, 1)));
    List<String> blocks = results.render("x");
    assertThat(
            Json.text(Json.at(Json.parse(blocks.get(0).lines().findFirst().orElseThrow()), "text")))
        .endsWith(" chars]");
    assertThat(blocks.get(1)).contains(" chars]\n", "cut off");
    assertThat(new Answer(false, blocks).bytes()).isLessThanOrEqualTo(4000);
  }
}
