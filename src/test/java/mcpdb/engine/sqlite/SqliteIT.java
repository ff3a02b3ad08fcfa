package mcpdb.engine.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import mcpdb.contract.AdviceContract;
import mcpdb.contract.EngineContract;
import mcpdb.contract.LexerAgreementContract;
import mcpdb.contract.SchemaContract;
import mcpdb.contract.SqlContract;
import mcpdb.contract.SqlDatabase;
import mcpdb.domain.error.ErrorKind;
import mcpdb.testing.Jar;
import mcpdb.testing.McpClient;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteIT extends EngineContract
    implements SqlContract, SchemaContract, AdviceContract, LexerAgreementContract {
  @Override
  public String chinookFile() {
    return "Chinook_Sqlite.sql";
  }

  @Override
  public int manyTables() {
    return 5000;
  }

  @Override
  public String refreshStatistics(String table) {
    return "analyze " + table;
  }

  @Override
  public SqlDatabase database() {
    return SqliteDatabase.INSTANCE;
  }

  @Test
  void aMistypedPathIsShownInFullAndCreatesNoFile() {
    Path tried = Jar.PATH.resolveSibling("mistyped.db");
    try (McpClient client = McpClient.on("sqlite://mistyped.db")) {
      assertThat(client.query("select 1").error(ErrorKind.CANNOT_CONNECT))
          .contains(tried.toString());
    }
    assertThat(tried).doesNotExist();
  }

  @Test
  void aFileThatIsNoDatabaseIsNamedAsSuch(@TempDir Path folder) throws IOException {
    try (McpClient client =
        McpClient.on(
            "sqlite://"
                + Files.writeString(folder.resolve("notes #1.db"), "plain text, ".repeat(100)))) {
      assertThat(client.query("select 1").error(ErrorKind.CANNOT_CONNECT))
          .contains("not a database");
    }
  }

  @Test
  void aMisspeltQuotedNameThatSqliteReadsAsTextIsPointedOut() {
    assertThat(client().query("select \"nme\" from people").status())
        .endsWith("\"nme\" is no column, so SQLite read it as text");
    assertThat(client().query("select \"name\" as \"a`b\" from \"people\"").status())
        .endsWith("default/main");
  }

  @Test
  void aProfileOfTheFirstRowsSaysSo() {
    assertThat(client().call("sample_table", "table", "big", "profile", true).status())
        .contains("10000 rows of ~1000000", "the first rows");
    assertThat(client().call("sample_table", "table", "people", "profile", true).status())
        .endsWith("from all 2 rows");
  }

  @Test
  void aReplacedFileIsReadAfresh() throws IOException {
    String url = database().fresh("create table a as select 'old' as v");
    try (McpClient client = McpClient.on(url)) {
      assertThat(client.query("select v from a").cell()).isEqualTo("old");
      Files.move(
          Path.of(Urls.target(database().fresh("create table a as select 'new' as v")).database()),
          Path.of(Urls.target(url).database()),
          StandardCopyOption.REPLACE_EXISTING);
      assertThat(client.query("select v from a").cell()).isEqualTo("new");
    }
  }

  @Test
  void commentsChecksAndExpressionIndexesAreReadFromTheDdl() {
    String url =
        database()
            .fresh(
                """
        create table parent (id integer primary key);
        create table child ( -- the young
          -- above
          a text default 'x, -- y', -- beside
          b int /* inside */ check (b in (1, 2)),
          p references PARENT -- last
        );
        create index part on child (lower(a) desc, b) where b > 1;
        create view broken as select * from missing;""");
    try (McpClient client = McpClient.on(url)) {
      assertThat(client.call("describe_table", "tables", "child").ok())
          .contains(
              "-- the young\n",
              "default 'x, -- y' -- above beside\n",
              "b INT -- inside\n",
              "p any -- last\n",
              "check (b in (1, 2))",
              "index part (lower(a) desc, b) where b > 1",
              "foreign key (p) -> parent(id)");
      assertThat(client.call("search_schema", "text", "beside").rows())
          .singleElement()
          .satisfies(row -> assertThat(row).startsWith("child", "a"));
    }
  }
}
