package mcpdb.format.export;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.domain.call.Threads;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.rows.ExportLimits;
import mcpdb.domain.rows.ResultColumn;
import mcpdb.domain.rows.RowSink;
import mcpdb.domain.text.Texts;
import mcpdb.engine.sqlite.SqliteDatabase;
import mcpdb.format.Results;
import mcpdb.json.Json;
import mcpdb.testing.Answer;
import mcpdb.testing.Calls;
import mcpdb.testing.Jar;
import mcpdb.testing.McpClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds for the file, whichever engine fills it. */
class ExportFilesIT {
  private static final String URL =
      SqliteDatabase.INSTANCE.fresh(
          "create table people (id integer, name text, password text, email text); insert into people values (1, 'Ada', 'hunter2', 'ada@shop.example'); create table payroll (n integer)");

  /** Fills the buffers at once, and then never gives another row. */
  private static final String ENDLESS =
      "with recursive r(n) as (select 1 union all select n + 1 from r) select n from r where n < 50000";

  @TempDir Path folder;

  @Test
  void withoutAFolderItSaysHowToSetOneAndTheToolsStayReadOnly() {
    try (McpClient off = McpClient.start(McpClient.Mode.IN_PROCESS, Map.of("DB_URL", URL));
        McpClient on = Saved.server(URL, folder)) {
      assertThat(off.call(Saved.query("select 1", "a.csv")).error(ErrorKind.REFUSED))
          .contains("DB_EXPORT_DIR=");
      for (String tool : List.of("run_query", "find_documents", "aggregate")) {
        assertThat(hints(off, tool)).containsEntry("readOnlyHint", true);
        assertThat(hints(on, tool))
            .isEqualTo(
                Map.of("readOnlyHint", false, "destructiveHint", false, "openWorldHint", false));
      }
      assertThat(hints(on, "sample_table")).containsEntry("readOnlyHint", true);
      assertThat(Texts.utf8Length(Json.write(on.request("tools/list", Map.of()))))
          .isLessThanOrEqualTo(10_000);
    }
  }

  private static Map<String, Object> hints(McpClient client, String name) {
    return Json.list(Json.at(client.request("tools/list", Map.of()), "result", "tools")).stream()
        .filter(tool -> name.equals(Json.at(tool, "name")))
        .map(tool -> Json.map(Json.at(tool, "annotations")))
        .findAny()
        .orElseThrow();
  }

  @Test
  void theReplyGivesThePathTheCountAndTheFirstRowsOfAPrivateFile() throws IOException {
    Path inner = folder.resolve("new/exports");
    try (McpClient client = Saved.server(URL, inner)) {
      Answer answer =
          client.call(
              Saved.query(
                  "select n from " + SqliteDatabase.INSTANCE.series(2000), "Q1 report.CSV"));
      Path file = inner.resolve("Q1 report.CSV");
      assertThat(answer.body()).isEqualTo("n\n1\n2\n3\n4\n5");
      assertThat(answer.status())
          .startsWith("2000 rows saved to " + file + " (8.7 KB), the first 5 shown · ")
          .doesNotContain("more rows");
      assertThat(Files.readAllLines(file)).hasSize(2001);
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
          .isEqualTo("rw-------");
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(inner)))
          .isEqualTo("rwx------");
      assertThat(Saved.names(inner)).containsExactly("Q1 report.CSV");
    }
  }

  @Test
  void aNameThatIsNotPlainIsRefused() throws IOException {
    Path inner = Files.createDirectory(folder.resolve("exports"));
    try (McpClient client = Saved.server(URL, inner)) {
      for (String name :
          List.of(
              "../a.csv",
              folder + "/a.csv",
              "sub/a.csv",
              "..\\a.csv",
              "C:a.csv",
              "a.txt:b.csv",
              ".csv",
              ".hidden.csv",
              "~/a.csv",
              "-rf.csv",
              "a\0.csv",
              "a\nb.csv",
              "a\u202Eexe.csv",
              "NUL.csv",
              "com1.a.csv",
              "a".repeat(300) + ".csv",
              "a",
              "a.csv.sh",
              "a.json",
              "a.csv.")) {
        assertThat(client.call(Saved.query("select 1", name)).error(ErrorKind.INVALID_ARGUMENT))
            .as(name)
            .contains("save_as");
      }
    }
    assertThat(Saved.names(folder)).containsExactly("exports");
    assertThat(Saved.names(inner)).isEmpty();
  }

  @Test
  void nothingIsReplacedAndNoLinkIsFollowed() throws IOException {
    Path inner = Files.createDirectory(folder.resolve("exports"));
    Path outside = Files.writeString(folder.resolve("outside"), "kept");
    Files.writeString(inner.resolve("a.csv"), "kept");
    Files.createSymbolicLink(inner.resolve("a-2.csv"), outside);
    Files.createSymbolicLink(inner.resolve("a-3.csv"), folder.resolve("absent"));
    Files.createDirectory(inner.resolve("a-4.csv"));
    try (McpClient client =
        Saved.server(URL, Files.createSymbolicLink(folder.resolve("link"), inner))) {
      assertThat(client.call(Saved.query("select 1", "a.csv")).error(ErrorKind.REFUSED))
          .endsWith("such as a-5.csv.");
      for (String name : List.of("a-2.csv", "a-3.csv", "a-4.csv")) {
        assertThat(client.call(Saved.query("select 1", name)).error(ErrorKind.REFUSED))
            .contains("never replaces");
      }
      client.call(Saved.query("select 1", "a-5.csv")).ok();
    }
    assertThat(outside).hasContent("kept");
    assertThat(inner.resolve("a.csv")).hasContent("kept");
    assertThat(Saved.names(folder)).containsExactly("exports", "link", "outside");
  }

  @Test
  void aFileThatAppearsMeanwhileIsKept() throws IOException {
    try (Export export =
        new Export(
            folder, "a.csv", ExportLimits.DEFAULT, RowSink.ALL_ROWS, new Results(5, 1000, ""))) {
      Files.writeString(folder.resolve("a.csv"), "kept");
      assertThatThrownBy(() -> export.save(Calls.started(), sinks -> sinks.get().item("{\"a\":1}")))
          .hasMessageContaining("never replaces");
    }
    assertThat(folder.resolve("a.csv")).hasContent("kept");
    assertThat(Saved.names(folder)).containsExactly("a.csv");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.csv", "a.jsonl", "a.xlsx"})
  void aSecondAttemptLeavesNoRowOfTheFirst(String name) throws IOException {
    Results reply = new Results(5, 1000, "");
    try (Export export = new Export(folder, name, ExportLimits.DEFAULT, RowSink.ALL_ROWS, reply)) {
      export.save(
          Calls.started(),
          sinks -> {
            RowSink sink = sinks.get();
            for (int rows : new int[] {100_000, 2}) {
              sink.columns(ResultColumn.texts(List.of("of")));
              IntStream.range(0, rows).forEach(n -> sink.row(new String[] {n + " of " + rows}));
            }
          });
    }
    assertThat(Saved.rows(folder.resolve(name)))
        .isEqualTo(List.of(List.of("of"), List.of("0 of 2"), List.of("1 of 2")));
    assertThat(reply.render("db").get(0)).startsWith("of\n0 of 2\n1 of 2\n\n2 rows saved");
  }

  @Test
  void theGuardMasksAndHiddenTablesHold() throws IOException {
    try (McpClient client =
        Saved.server(URL, folder, "DB_MASK", "people.email", "DB_HIDE", "payroll")) {
      client.call(Saved.query("delete from people returning *", "a.csv")).error(ErrorKind.REFUSED);
      assertThat(client.call(Saved.query("select * from payroll", "a.csv")).isError()).isTrue();
      assertThat(
              client
                  .call(Saved.query("select nme from people", "a.csv"))
                  .error(ErrorKind.QUERY_FAILED))
          .contains("Nothing was saved", "name");
      assertThat(Saved.names(folder)).isEmpty();
      for (String name : List.of("a.csv", "a.jsonl", "a.xlsx")) {
        assertThat(client.call(Saved.query("select * from people", name)).ok())
            .doesNotContain("hunter2", "ada@")
            .containsPattern("masked.*email")
            .containsPattern("masked.*password");
        assertThat(Saved.rows(folder.resolve(name)).get(1))
            .containsExactly("1", "Ada", "***", "***");
      }
    }
  }

  @Test
  void csvEscapesWhatASpreadsheetWouldRunAndCountsIt() throws IOException {
    List<String> run =
        List.of(
            "=1+1",
            "+SUM(A1)",
            "-2+3",
            "@SUM(A1)",
            "\t=1",
            "\r=1",
            "  =1",
            "\uFF1D1+1",
            "-cmd|' /C calc'!A0",
            "=\"a,b\"");
    List<String> kept =
        List.of(
            "-5",
            "+4915112345",
            "-1.5e10",
            "-",
            "a=b",
            "'=1",
            "",
            "NULL",
            " a ",
            "\\.",
            "é=订单😀",
            "a\"b,c\r\nd");
    String texts =
        Stream.concat(run.stream(), kept.stream())
            .map(text -> "('" + text.replace("'", "''") + "')")
            .collect(joining(","));
    try (McpClient client = Saved.server(URL, folder)) {
      String sql = "select column1 as \"=name\", -7 as n, null as none from (values " + texts + ")";
      assertThat(client.call(Saved.query(sql, "a.csv")).status())
          .contains(run.size() + 1 + " cells that a spreadsheet would run");
      assertThat(Saved.rows(folder.resolve("a.csv")))
          .isEqualTo(
              Stream.concat(
                      Stream.of(List.of("'=name", "n", "none")),
                      Stream.concat(run.stream().map(text -> "'" + text), kept.stream())
                          .map(text -> Arrays.asList(text, "-7", null)))
                  .toList());
      for (String name : List.of("a.jsonl", "a.xlsx")) {
        assertThat(client.call(Saved.query(sql, name)).status()).doesNotContain("spreadsheet");
        assertThat(Saved.rows(folder.resolve(name)).stream().skip(1).map(row -> row.get(0)))
            .containsExactlyElementsOf(Stream.concat(run.stream(), kept.stream()).toList());
      }
      assertThat(Saved.sheet(folder.resolve("a.xlsx"), 1))
          .doesNotContain("<f>")
          .contains("<t xml:space=\"preserve\"> a </t>");
      // The first row makes this a column of numbers.
      assertThat(
              client
                  .call(
                      Saved.query(
                          "select 1 union all select '=1+1' union all select '-2+3'", "b.csv"))
                  .status())
          .contains("2 cells");
    }
  }

  @Test
  void jsonLinesKeepTypesDigitsAndRepeatedNames() throws IOException {
    try (McpClient client = Saved.server(URL, folder)) {
      assertThat(
              client
                  .call(
                      Saved.query(
                          "select 9007199254740993 as id, '007' as id, -1.5 as id_2, null as id, '12' as \"a\"\"b\", x'00ff' as bytes, 9e999 as inf",
                          "a.jsonl"))
                  .status())
          .contains("saved as id_3, id_4");
      assertThat(Files.readString(folder.resolve("a.jsonl")))
          .isEqualTo(
              "{\"id\":9007199254740993,\"id_3\":\"007\",\"id_2\":-1.5,\"id_4\":null,\"a\\\"b\":\"12\",\"bytes\":\"0x00ff\",\"inf\":\"Inf\"}\n");
    }
  }

  @Test
  void aWorkbookLosesNoDigitAndNoCharacter() throws IOException {
    try (McpClient client = Saved.server(URL, folder)) {
      Answer answer =
          client.call(
              Saved.query(
                  "select 999999999999999 a, 9007199254740993 b, 1000000000000000000 c, -12.5 d, 1e305 e, '007' f, 'a' || char(1) || '_x0041_' g",
                  "a.xlsx"));
      assertThat(answer.status())
          .contains("3 numbers that Excel would round went into the workbook as text");
      assertThat(Saved.sheet(folder.resolve("a.xlsx"), 1))
          .contains(
              "t=\"n\"><v>999999999999999</v>",
              "<t>9007199254740993</t>",
              "<t>1000000000000000000</t>",
              "t=\"n\"><v>-12.5</v>",
              "<t>1.0e+305</t>",
              "<t>007</t>",
              "<t>a_x0001__x005F_x0041_</t>");
    }
  }

  @Test
  void whatExcelCannotHoldIsRefusedAndOtherFormatsKeepItWhole() throws IOException {
    try (McpClient client = Saved.server(URL, folder)) {
      String body = "select hex(zeroblob(100000)) as body";
      assertThat(client.call(Saved.query(body, "a.xlsx")).error(ErrorKind.REFUSED))
          .contains("32767", "body has 200000 in row 1");
      assertThat(
              client
                  .call(
                      Saved.query(
                          "select null from " + SqliteDatabase.INSTANCE.series(1_048_576),
                          "a.xlsx"))
                  .error(ErrorKind.REFUSED))
          .contains("1048575 rows");
      assertThat(Saved.names(folder)).isEmpty();
      assertThat(client.call(Saved.query(body, "a.csv")).ok())
          .contains("chars]")
          .doesNotContain("more rows");
      assertThat(Saved.rows(folder.resolve("a.csv")).get(1)).containsExactly("0".repeat(200_000));
    }
  }

  @Test
  void severalStatementsGetASheetEachAndFitNoOtherFormat() throws IOException {
    try (McpClient client = Saved.server(URL, folder)) {
      String sql = "select 'first' a; select 'second' b where 0; select 'third' c";
      assertThat(client.call(Saved.query(sql, "a.csv")).error(ErrorKind.INVALID_ARGUMENT))
          .contains(".xlsx");
      assertThat(client.call(Saved.query(sql, "a.xlsx")).blocks())
          .hasSize(3)
          .element(1)
          .asString()
          .contains("0 rows saved to sheet Result 2 of ");
      assertThat(Saved.sheet(folder.resolve("a.xlsx"), 3))
          .contains("third")
          .doesNotContain("<t>first");
      assertThat(Saved.names(folder)).containsExactly("a.xlsx");
    }
  }

  @Test
  void progressCountsRowsAndACancelledExportLeavesNothing() throws InterruptedException {
    try (McpClient client = Saved.server(URL, folder)) {
      long id =
          client.send(
              "tools/call",
              Json.object(
                  "name",
                  "run_query",
                  "arguments",
                  Saved.query(ENDLESS, "a.csv").arguments(),
                  "_meta",
                  Map.of("progressToken", "p")));
      Saved.awaitPart(folder);
      String message = "";
      for (int second = 0; second < 60 && !message.endsWith(": 49999 rows read"); second++) {
        message = Json.text(Json.at(client.nextOther(), "params", "message"));
      }
      assertThat(message).endsWith(": 49999 rows read");
      assertThat(folder.resolve("a.csv")).doesNotExist();
      client.cancel(id);
      assertThat(Threads.await(30_000, () -> Saved.names(folder).isEmpty())).isTrue();
    }
  }

  @Test
  void whatAKilledProcessLeftIsSweptAndALivingOnesIsNot() throws IOException {
    try (McpClient killed = McpClient.start(McpClient.Mode.JAR, Saved.settings(URL, folder));
        McpClient other = Saved.server(URL, folder)) {
      killed.send(Saved.query(ENDLESS, "a.csv"));
      Path part = Saved.awaitPart(folder);
      Files.setLastModifiedTime(part, FileTime.fromMillis(0));
      other.call(Saved.query("select 1", "b.csv")).ok();
      assertThat(part).exists();
      killed.process().destroyForcibly().onExit().join();
      assertThat(Saved.names(folder)).containsExactly(part.getFileName().toString(), "b.csv");
      Files.setLastModifiedTime(part, FileTime.fromMillis(0));
      other.call(Saved.query("select 1", "c.csv")).ok();
      assertThat(Saved.names(folder)).containsExactly("b.csv", "c.csv");
    }
  }

  /** A limit on the size of files fails a write just as a full disk does. */
  @Test
  void aWriteThatFailsLeavesNothing() throws IOException {
    ProcessBuilder limited = Jar.process(Saved.settings(URL, folder));
    limited.command().addAll(0, List.of("bash", "-c", "ulimit -f 4096 && exec \"$@\"", "bash"));
    try (McpClient client = McpClient.spawn(limited).initialize()) {
      for (String name : List.of("a.csv", "a.jsonl", "a.xlsx")) {
        assertThat(
                client
                    .call(
                        Saved.query(
                            "select hex(randomblob(500)) from "
                                + SqliteDatabase.INSTANCE.series(50_000),
                            name))
                    .error(ErrorKind.QUERY_FAILED))
            .contains("cannot write in " + folder, "File too large", "Nothing was saved");
      }
      assertThat(Saved.names(folder)).isEmpty();
    }
    try (McpClient client = Saved.server(URL, Files.createFile(folder.resolve("file")))) {
      assertThat(client.call(Saved.query("select 1", "a.csv")).error(ErrorKind.QUERY_FAILED))
          .contains("not a folder");
    }
  }
}
