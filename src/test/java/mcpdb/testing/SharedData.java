package mcpdb.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import mcpdb.json.Json;

/** Other people's data, read in place from the folder that the property {@code data.dir} names. */
public final class SharedData {
  private SharedData() {}

  /** Skips the test without that folder. */
  public static String read(String file) {
    String folder = System.getProperty("data.dir", "");
    assumeTrue(!folder.isEmpty(), "the property data.dir is not set");
    return text(Path.of(folder, file));
  }

  /** The statements of one dialect in a JSON Lines text. */
  public static List<String> statements(String lines, String dialect) {
    return lines
        .lines()
        .map(Json::parse)
        .filter(line -> dialect.equals(Json.at(line, "dialect")))
        .map(line -> Json.text(Json.at(line, "sql")))
        .toList();
  }

  /** This project's own {@code allowed} or {@code refused} statements. */
  public static List<String> cases(String kind, String dialect) {
    return statements(text(Path.of("src/test/resources/cases", kind + ".jsonl")), dialect);
  }

  private static String text(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
