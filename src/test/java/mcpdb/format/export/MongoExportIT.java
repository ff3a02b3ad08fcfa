package mcpdb.format.export;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import mcpdb.domain.error.ErrorKind;
import mcpdb.engine.mongodb.MongoTestDatabase;
import mcpdb.testing.McpClient;
import mcpdb.testing.Request;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How documents become files. */
class MongoExportIT {
  private static String url;
  @TempDir Path folder;

  @BeforeAll
  static void fill() {
    url =
        MongoTestDatabase.INSTANCE.create(
"""
{insert: 'people', documents: [
{_id: {$oid: '65e1a0000000000000000001'}, name: '=Ada', home: {city: 'Köln', at: {lat: -1.5}}, tags: ['a', {b: 1}], big: {$numberLong: '9007199254740993'}, price: {$numberDecimal: '-1.50'}, born: {$date: '1969-07-20T20:17:00Z'}},
{_id: 2, name: null, 'home.city': 'flat', more: {}, ok: true, password: 'hunter2', home: {ssn: '078-05-1120'}}]}""",
            MongoTestDatabase.fill(
                "keyed", 17_000, "{$arrayToObject: [[{k: {$toString: '$n'}, v: 1}]]}"));
  }

  private static Request find(String collection, String name) {
    return Request.of("find_documents", "collection", collection, "save_as", name);
  }

  @Test
  void aTableHasAColumnForEveryPathOfAnyDocument() throws IOException {
    try (McpClient client = Saved.server(url, folder, "DB_MASK", "people.home.ssn")) {
      for (String name : List.of("a.csv", "a.xlsx")) {
        boolean csv = name.endsWith("csv");
        assertThat(client.call(find("people", name)).status())
            .startsWith("2 rows saved")
            .contains("home.ssn", "password");
        assertThat(Saved.rows(folder.resolve(name)))
            .containsExactly(
                List.of(
                    "_id",
                    "name",
                    "home.city",
                    "home.at.lat",
                    "tags",
                    "big",
                    "price",
                    "born",
                    "home\\.city",
                    "more",
                    "ok",
                    "password",
                    "home.ssn"),
                Arrays.asList(
                    "65e1a0000000000000000001",
                    csv ? "'=Ada" : "=Ada",
                    "Köln",
                    "-1.5",
                    "[\"a\",{\"b\":1}]",
                    "9007199254740993",
                    "-1.50",
                    "1969-07-20T20:17:00Z",
                    null,
                    null,
                    null,
                    null,
                    null),
                Arrays.asList(
                    "2",
                    null,
                    null,
                    null,
                    null,
                    null,
                    null,
                    null,
                    "flat",
                    "{}",
                    csv ? "true" : "1",
                    "***",
                    "***"));
      }
      client.call(find("people", "a.jsonl")).ok();
      assertThat(Files.readString(folder.resolve("a.jsonl")))
          .isEqualTo(client.call("find_documents", "collection", "people").body() + "\n")
          .doesNotContain("hunter2", "078-05");
      assertThat(Saved.names(folder)).containsExactly("a.csv", "a.jsonl", "a.xlsx");
    }
  }

  @Test
  void aPipelineIsSavedWholeAndGuarded() throws IOException {
    try (McpClient client = Saved.server(url, folder)) {
      Request read = Request.of("aggregate", "collection", "keyed", "save_as", "a.jsonl");
      client.call(read.with("pipeline", "[{$out: 'copy'}]")).error(ErrorKind.REFUSED);
      client.call(read.with("pipeline", "[{$project: {_id: 0}}]")).ok();
      assertThat(Files.readAllLines(folder.resolve("a.jsonl")))
          .hasSize(17_000)
          .contains("{\"16999\":1}");
    }
  }

  @Test
  void fieldsNamedByTheirDataFitNoTableAndAnEmptyResultSaysWhy() throws IOException {
    try (McpClient client = Saved.server(url, folder)) {
      assertThat(client.call(find("keyed", "a.csv")).error(ErrorKind.REFUSED))
          .contains("16384", ".jsonl");
      assertThat(Saved.names(folder)).isEmpty();
      assertThat(client.call(find("people", "a.xlsx").with("filter", "{nmae: 'Ada'}")).ok())
          .startsWith("0 rows saved")
          .contains("nmae");
      assertThat(Saved.rows(folder.resolve("a.xlsx"))).isEmpty();
    }
  }
}
