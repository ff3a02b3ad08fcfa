package mcpdb.engine.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import mcpdb.testing.McpClient;
import mcpdb.testing.OwnClient;
import mcpdb.testing.Programs;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The product answers as the sqlite3 shell does. */
class SqliteOwnClientIT {
  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16be"})
  void aFileInAnyEncodingGivesTheAnswersOfTheShell(String encoding) {
    String url =
        SqliteDatabase.INSTANCE.fresh(
            "pragma encoding = '" + encoding + "'",
            "create table words (word text collate nocase, at datetime, amount decimal(9, 2), flag boolean)",
            "insert into words values ('a', '2024-01-01 20:00+09:00', '1.50', 'true'), ('B', 1704139200, 2, 1), ('É订\uFFFD', 2460311.5, 'x', 0)");
    new OwnClient(
            List.of(
                Programs.debian("sqlite3", "sqlite3").toString(),
                "-init",
                "/dev/null",
                "-batch",
                "-readonly",
                "-tabs",
                Urls.target(url).database()),
            Map.of())
        .assertSameAnswers(
            url,
            """
            select *, typeof(at), hex(word) from words order by word
            select count(*) from words where word like 'b' or word = 'A'
            select upper('é'), 'é' like 'É', 7 / 2, 7 / 2.0, 9007199254740993, 1e100, -0.0, round(2.5)
            select datetime('2024-01-01 20:00+09:00'), datetime(1704139200, 'unixepoch', 'localtime'), strftime('%W', '2021-01-03')
            select log(100), log10(1000), ln(1), power(2, 3), sqrt(4), floor(-1.5), ceil(1.5), sign(-2), exp(0), mod(7, 2)
            select typeof(floor(1.5)), typeof(ceil(2)), typeof(sign(1.5)), sqrt(-1) is null, log(0) is null, power('x', 2) is null
            select json_extract('{"a": [1.0]}', '$.a'), printf('%5.2f', 1.256), cast('12abc' as integer)
            """);
  }

  @Test
  void textThatIsNotUtf8ComesAsHex() {
    try (McpClient client =
        McpClient.on(
            SqliteDatabase.INSTANCE.fresh(
                "create table t as select cast(x'636166e9' as text) as word"))) {
      assertThat(client.query("select word from t").cell()).isEqualTo("0x636166e9");
    }
  }
}
