package mcpdb.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import mcpdb.domain.error.ErrorKind;
import mcpdb.json.Json;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** A tool's reply. */
public record Answer(boolean isError, List<String> blocks) {
  public static Answer of(Map<String, Object> response) {
    assertThat(response).containsKey("result");
    return new Answer(
        Json.text(Json.at(response, "result", "isError")).equals("true"),
        Json.list(Json.at(response, "result", "content")).stream()
            .map(block -> Json.text(Json.at(block, "text")))
            .toList());
  }

  public String text() {
    return String.join("\n\n", blocks);
  }

  public int bytes() {
    return String.join("", blocks).getBytes(UTF_8).length;
  }

  /** The text of a reply that must be a success. */
  public String ok() {
    assertThat(isError).as(text()).isFalse();
    return text();
  }

  /** The text of a reply that must be a failure of this kind. */
  public String error(ErrorKind kind) {
    assertThat(isError).as(text()).isTrue();
    assertThat(text()).startsWith(kind.label() + ": ").doesNotContain("\tat ", "unexpected java.");
    return text();
  }

  public String status() {
    return ok().substring(text().lastIndexOf('\n') + 1);
  }

  /** The first block without its status line. */
  public String body() {
    ok();
    return blocks.get(0).substring(0, Math.max(0, blocks.get(0).lastIndexOf("\n\n")));
  }

  /** The first block's records after the header, decoded by an independent CSV reader. */
  public List<List<String>> rows() {
    try (CSVParser parser = CSVParser.parse(body(), CSVFormat.RFC4180)) {
      return parser.stream().skip(1).map(CSVRecord::toList).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String cell() {
    return rows().get(0).get(0);
  }
}
