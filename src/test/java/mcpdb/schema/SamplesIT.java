package mcpdb.schema;

import static mcpdb.schema.Engines.named;
import static mcpdb.schema.Engines.on;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import mcpdb.contract.SqlDatabase;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.mask.Masks;
import mcpdb.engine.mongodb.MongoTestDatabase;
import mcpdb.engine.mysql.MysqlDatabase;
import mcpdb.testing.Answer;
import mcpdb.testing.McpClient;
import mcpdb.testing.Needs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A profile follows the engine's own order and equality, and a sample is brief. */
class SamplesIT {
  private static String fill(String engine, String type, String values) {
    return named(engine)
        .fresh(
            (engine.equals("postgres")
                    ? "create type level as enum ('low', 'medium', 'high'); create extension citext;"
                    : "")
                + "create table t (c "
                + type
                + ")"
                + (engine.equals("clickhouse") ? " engine Memory" : ""),
            "insert into t values " + values);
  }

  private static Answer profile(McpClient client) {
    return client.call("sample_table", "table", "t", "profile", true);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
"""
postgres|level|('medium'),('high'),('low')|3|low|high
mysql|enum('low','medium','high')|('medium'),('high'),('low')|3|low|high
mariadb|enum('low','medium','high')|('medium'),('high'),('low')|3|low|high
clickhouse|Enum8('low'=1,'medium'=2,'high'=3)|('medium'),('high'),('low')|3|low|high
postgres|numeric|(5),(9),(1e70),(5.0)|3|5(\\.0)?|10{59}….*
mysql|time|('-10:00'),('-02:00'),('99:00'),('100:00')|4|-10:00:00|100:00:00
mariadb|time|('-10:00'),('-02:00'),('99:00'),('100:00')|4|-10:00:00|100:00:00
postgres|float8|('infinity'),(2),(10),('-infinity')|4|-Infinity|Infinity
clickhouse|Float64|(inf),(2),(10),(-inf)|4|-inf|inf
sqlite|real|(9e999),(2),(10),(-9e999)|4|-Inf.*|Inf.*
postgres|date|('0044-03-15 BC'),('0001-01-01'),('2024-01-01'),('10000-01-01')|4|0044-03-15 BC|10000-01-01
postgres|interval|('2 days'),('10 hours'),('48 hours')|2|10:00:00|(2 days)?(48:00:00)?
postgres|inet|('10.0.0.9'),('10.0.0.10'),('9.0.0.1')|3|9.0.0.1|10.0.0.10
postgres|citext|('a'),('B'),('A'),('b')|2|[aA]|[bB]
mysql|varchar(5)|('a'),('B'),('A'),('b')|2|[aA]|[bB]
mysql|varchar(5)|(''),('é'),('E'),('Z'),('eb')|4|""|Z
mysql|varbinary(5)|(x'00'),(x'0000'),(x'ff'),(x'0f01')|4|0x00|0xff
mariadb|text|('a'),('B'),('A'),('b')|2|[aA]|[bB]
sqlite|text collate nocase|('a'),('B'),('A'),('b')|2|[aA]|[bB]
postgres|text|(repeat('x',70)::text),(concat(repeat('x',70),'Aa')),(concat(repeat('x',70),'BB'))|3|x+….*|x+….*
mysql|text|(concat(repeat('x',2000),'Aa')),(concat(repeat('x',2000),'BB')),(concat(repeat('x',2000),'Aa'))|2|x+….*|x+….*
""")
  void rangeAndDistinctCountAreTheEnginesOwn(
      String engine, String type, String values, String distinct, String min, String max) {
    try (McpClient client = on(fill(engine, type, values))) {
      Answer answer = profile(client);
      List<String> row = answer.rows().get(0);
      assertThat(answer.rows()).hasSize(1);
      assertThat(row.get(2)).isEqualTo(distinct);
      assertThat(row.get(3)).matches(min);
      assertThat(row.get(4)).matches(max);
      assertThat(answer.status()).doesNotContain("no range");
    }
  }

  @Test
  void aTypeWithoutAnOrderGetsNoRangeAndLeavesTheOthersTheirs() {
    try (McpClient client =
        on(
            named("postgres")
                .fresh(
                    "create table t (p point, x xml, j json[], name text, mail text); insert into t values ('1,2', null, null, 'b', 'b@x'), ('3,4', null, null, 'a', 'a@x')"),
            "DB_MASK",
            "t.mail")) {
      Answer answer = profile(client);
      assertThat(answer.rows())
          .contains(
              List.of("p", "0%", "2", "", "", ""),
              List.of("name", "0%", "2", "a", "b", ""),
              List.of("mail", "0%", "***", "***", "***", ""));
      assertThat(answer.status()).endsWith("no range, and distinct by text alone: p");
    }
  }

  @Test
  void aShareIsNeverRoundedToAllOrNone() {
    try (McpClient client =
        on(
            named("postgres")
                .fresh(
                    "create table t as select case n when 0 then 1 end as rare, nullif(sign(n), 0)::int as usual from generate_series(0, 1000) n"))) {
      assertThat(profile(client).rows())
          .containsExactly(
              List.of("rare", "99.9%", "1", "1", "1", ""),
              List.of("usual", "0.1%", "1", "1", "1", "1 (99.9%)"));
    }
  }

  @Test
  void staleStatisticsDoNotEmptyTheSample() {
    try (McpClient client =
        on(
            named("postgres")
                .fresh(
                    "create table t with (autovacuum_enabled = false) as select n from generate_series(1, 200000) n; analyze t; delete from t where n > 50"))) {
      Answer answer = profile(client);
      assertThat(answer.rows().get(0)).startsWith("n", "0%", "50", "1", "50");
      assertThat(answer.status()).endsWith("from all 50 rows");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"mysql", "mariadb"})
  void aSampleFromAcrossATableKeepsAnEnumsOrder(String name) {
    SqlDatabase engine = named(name);
    try (McpClient client =
        on(
            engine.fresh(
                "create table t (id int primary key, c enum('low', 'medium', 'high'))",
                "insert into t select n, 1 + n % 3 from " + engine.series(40_000),
                "analyze table t"))) {
      Answer answer = profile(client);
      assertThat(answer.rows().get(1)).startsWith("c", "0%", "3", "low", "high");
      assertThat(Integer.parseInt(answer.rows().get(0).get(4))).isGreaterThan(30_000);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "postgres,jsonb",
    "postgres,json",
    "mysql,json",
    "mariadb,json",
    "sqlite,text",
    "clickhouse,String"
  })
  void aProfileGivesThePathsInsideJson(String engine, String type) {
    try (McpClient client =
        on(
            fill(
                engine,
                type,
"""
('{"user": {"id": 9, "password": "hunter2"}, "tags": ["a", "b"]}'), ('{"user": {"id": 10}}'), ('{"user": {"id": "x"}}'), ('{"user": {"id": null}}')"""))) {
      Answer answer = profile(client);
      assertThat(answer.text())
          .startsWith("column,nulls,distinct,min,max,most common,present,types")
          .doesNotContain("hunter2");
      assertThat(answer.rows())
          .contains(
              List.of(
                  "c.user.id",
                  "25%",
                  "3",
                  "9",
                  "x",
                  "",
                  "100%",
                  "number (50%); string (25%); null (25%)"),
              List.of("c.tags", "75%", "2", "a", "b", "", "25%", "string[]"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "mysql", "mariadb", "sqlite", "clickhouse"})
  void columnsNarrowsASampleAndAProfile(String engine) {
    try (McpClient client = on(named(engine).url())) {
      assertThat(client.call("sample_table", "table", "people", "columns", "NAME").body())
          .isEqualTo("name\nAda\nLi");
      assertThat(
              client
                  .call("sample_table", "table", "people", "columns", "name", "profile", true)
                  .rows())
          .containsExactly(List.of("name", "0%", "2", "Ada", "Li", ""));
      assertThat(
              client
                  .call("sample_table", "table", "people", "columns", "nme; drop table t")
                  .error(ErrorKind.NOT_FOUND))
          .contains("name");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
"""
postgres|real[]|(array_fill(0.25, array[384]))|{0.25,0.25,0.25,…[384 numbers]}
postgres|bytea|(decode(repeat('ab', 5000), 'hex'))|0xabababababababababababababababab…[5000 bytes]
mysql|vector(384)|(string_to_vector(concat('[', repeat('0.25,', 383), '0.25]')))|[2.50000e-01,2.50000e-01,2.50000e-01,…[384 numbers]]
mysql|point|(point(13.4, 52.5))|POINT(13.4 52.5)
mariadb|geometry|(point(13.4, 52.5))|POINT(13.4 52.5)
clickhouse|AggregateFunction(sum, UInt8)|(initializeAggregation('sumState', toUInt8(7)))|7
""")
  void bulkyAndBinaryValuesAreBriefAndLegible(
      String engine, String type, String values, String shown) {
    if (type.startsWith("vector") && engine.equals("mysql")) {
      Needs.version(MysqlDatabase.MYSQL.fresh(), "MySQL 9.0", "VECTOR");
    }
    try (McpClient client = on(fill(engine, type, values))) {
      Answer answer = client.call("sample_table", "table", "t");
      assertThat(answer.cell()).isEqualTo(shown);
      assertThat(answer.status()).containsPattern("(shortened|converted for reading): c");
    }
  }

  @Test
  void documentsAreNarrowedShortenedAndOrderedAsMongoDoes() {
    String url =
        MongoTestDatabase.INSTANCE.create(
            "{insert: 't', documents: [{_id: 1, n: 10, at: {$date: '1960-01-01T00:00:00Z'}, a: [{x: 1.50, y: 2}], v: "
                + Collections.nCopies(384, 0.25)
                + "}, {_id: 2, n: {$numberDecimal: '10.0'}, at: {$date: '2024-01-01T00:00:00Z'}}, {_id: 3, n: 9}]}");
    try (McpClient client = on(url)) {
      Answer answer =
          client.call(
              "sample_table", "table", "t", "columns", List.of("a.x", "v", "nope"), "limit", 1);
      assertThat(answer.body())
          .isEqualTo("{\"_id\":1,\"a\":[{\"x\":1.5}],\"v\":[0.25,0.25,0.25,\"…[384 numbers]\"]}");
      assertThat(answer.status()).contains("not in this sample: nope", "shortened: v");
      List<List<String>> rows =
          client
              .call("sample_table", "table", "t", "columns", List.of("n", "at"), "profile", true)
              .rows();
      assertThat(rows.get(1)).startsWith("n", "0%", "2", "9", "10");
      assertThat(rows.get(2).get(4)).startsWith("2024-01-01");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"{$eq: [{$mod: ['$n', 40]}, 0]}", "{$lte: ['$n', 100]}"})
  void aFilterThatFitsOnlyAFieldsRareTypeIsExplained(String isText) {
    MongoTestDatabase mongo = MongoTestDatabase.INSTANCE;
    String url =
        mongo.create(
            "{insert: 't', documents: "
                + IntStream.rangeClosed(1, 4000).mapToObj(n -> "{n: " + n + "}").toList()
                + "}",
            "{update: 't', updates: [{q: {}, multi: true, u: [{$set: {at: {$cond: ["
                + isText
                + ", '2020-01-01', {$toDate: '2024-06-01'}]}}}]}]}");
    try (McpClient client = on(url)) {
      assertThat(
              client
                  .call(
                      "find_documents",
                      "collection",
                      "t",
                      "filter",
                      "{\"at\": {\"$gte\": \"2024-01-01\"}}")
                  .status())
          .contains("at also holds date values", "{\"$date\":\"2024-01-01\"}");
    }
  }

  @Test
  void aValueThatAnArrayRepeatsCountsOnceForItsRow() {
    try (McpClient client =
        on(fill("postgres", "json", "('[7, 7, 7, 8, 8]'), ('[7, 7]'), ('[9]'), ('[]')"))) {
      assertThat(profile(client).rows().get(1)).startsWith("c[]").contains("7 (50%)");
    }
  }

  @Test
  void aNameWithADotAndAnEmptyNameHaveRowsOfTheirOwn() {
    String json = "{\"a.b\":1,\"a\":{\"b\":\"x\"},\"\":2}";
    try (McpClient client = on(fill("postgres", "json", "('" + json + "')"))) {
      assertThat(profile(client).rows())
          .map(row -> row.get(0))
          .containsExactlyInAnyOrder("c", "c.a\\.b", "c.a.b", "c.\"\"");
    }
    Profiler documents =
        new Profiler(
            new Table(
                TableName.of("t"),
                "collection",
                1,
                "",
                List.of(),
                List.of(),
                List.of(),
                Map.of(),
                Map.of()),
            Masks.DEFAULT);
    documents.item(json);
    assertThat(documents.rows().map(row -> row.get(0))).containsExactly("a\\.b", "a.b", "\"\"");
  }
}
