package mcpdb.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * An engine's own client, as the judge of the product's answers.
 *
 * @param command takes a statement as one more argument, and prints its rows with tabs between the
 *     cells
 */
public record OwnClient(List<String> command, Map<String, String> environment) {
  public String answer(String sql) {
    List<String> words = new ArrayList<>(command);
    words.add(sql);
    Run run = Run.of(Jar.with(environment, words), "");
    assertThat(run.status()).as("%s: %s", sql, run.err()).isZero();
    return run.out().replaceFirst("\n\\z", "");
  }

  /** Each line is a statement. The product gets a new connection, as the client does. */
  public void assertSameAnswers(String url, String statements) {
    try (McpClient product = McpClient.start(McpClient.Mode.IN_PROCESS, Map.of("DB_URL", url))) {
      assertSoftly(
          softly ->
              statements
                  .lines()
                  .forEach(
                      sql ->
                          softly
                              .assertThat(cells(product.query(sql)))
                              .as(sql)
                              .isEqualTo(answer(sql))));
    }
  }

  private static String cells(Answer answer) {
    return answer.isError()
        ? answer.text()
        : answer.rows().stream().map(row -> String.join("\t", row)).collect(joining("\n"));
  }
}
