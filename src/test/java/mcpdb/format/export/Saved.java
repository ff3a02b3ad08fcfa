package mcpdb.format.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import mcpdb.domain.call.Threads;
import mcpdb.json.Json;
import mcpdb.testing.McpClient;
import mcpdb.testing.Request;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.QuoteMode;
import org.dhatim.fastexcel.reader.ReadableWorkbook;

/** Servers that export, and independent readers of what they save. */
final class Saved {
  private static final CSVFormat CSV =
      CSVFormat.RFC4180.builder().setNullString("").setQuoteMode(QuoteMode.ALL_NON_NULL).get();

  private Saved() {}

  static Map<String, String> settings(String url, Path folder, String... namesAndValues) {
    Map<String, String> settings =
        new HashMap<>(Map.of("DB_URL", url, "DB_EXPORT_DIR", folder.toString()));
    Json.object((Object[]) namesAndValues)
        .forEach((name, value) -> settings.put(name, value.toString()));
    return settings;
  }

  static McpClient server(String url, Path folder, String... namesAndValues) {
    return McpClient.start(McpClient.Mode.IN_PROCESS, settings(url, folder, namesAndValues));
  }

  static Request query(String sql, String name) {
    return Request.query(sql).with("save_as", name);
  }

  /** Hidden files too. */
  static List<String> names(Path folder) {
    return Stream.of(folder.toFile().list()).sorted().toList();
  }

  /** Waits until rows have reached the disk, and returns the file that takes them. */
  static Path awaitPart(Path folder) {
    Supplier<Optional<Path>> part =
        () ->
            names(folder).stream()
                .filter(name -> name.endsWith(".part"))
                .map(folder::resolve)
                .filter(path -> path.toFile().length() > 0)
                .findAny();
    assertThat(Threads.await(60_000, () -> part.get().isPresent())).isTrue();
    return part.get().orElseThrow();
  }

  static List<List<String>> rows(Path file) throws IOException {
    List<List<String>> rows = new ArrayList<>();
    read(file, rows::add);
    return rows;
  }

  /** Gives the names, and then each row with null for null. */
  static void read(Path file, Consumer<List<String>> each) throws IOException {
    if (file.toString().endsWith(".csv")) {
      try (CSVParser parser = CSVParser.parse(file, UTF_8, CSV)) {
        parser.forEach(record -> each.accept(Arrays.asList(record.values())));
      }
    } else if (file.toString().endsWith(".jsonl")) {
      try (BufferedReader lines = Files.newBufferedReader(file)) {
        boolean first = true;
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
          Map<String, Object> row = Json.map(Json.parse(line));
          if (first) {
            each.accept(List.copyOf(row.keySet()));
            first = false;
          }
          each.accept(
              row.values().stream().map(value -> value == null ? null : Json.text(value)).toList());
        }
      }
    } else {
      try (ReadableWorkbook book = new ReadableWorkbook(file.toFile());
          Stream<org.dhatim.fastexcel.reader.Row> rows = book.getFirstSheet().openStream()) {
        AtomicInteger width = new AtomicInteger();
        rows.forEach(
            row ->
                each.accept(
                    IntStream.range(0, width.accumulateAndGet(row.getCellCount(), Math::max))
                        .mapToObj(
                            i ->
                                row.getOptionalCell(i)
                                    .map(org.dhatim.fastexcel.reader.Cell::getRawValue)
                                    .orElse(null))
                        .toList()));
      }
    }
  }

  /** The XML of a workbook's sheet, counted from 1. */
  static String sheet(Path file, int number) throws IOException {
    try (ZipFile zip = new ZipFile(file.toFile())) {
      return new String(
          zip.getInputStream(zip.getEntry("xl/worksheets/sheet" + number + ".xml")).readAllBytes(),
          UTF_8);
    }
  }
}
