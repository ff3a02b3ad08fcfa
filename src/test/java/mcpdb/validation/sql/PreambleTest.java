package mcpdb.validation.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.engine.mysql.MysqlSyntax;
import mcpdb.engine.postgres.PostgresSyntax;
import mcpdb.engine.sqlserver.SqlServerSyntax;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PreambleTest {
  private static final Map<String, SqlSyntax> DIALECTS =
      Map.of(
          "postgres",
          PostgresSyntax.SYNTAX,
          "mysql",
          MysqlSyntax.SYNTAX,
          "sqlserver",
          SqlServerSyntax.SYNTAX);

  private static List<SqlStatement> validate(String dialect, String sql) {
    return new ReadOnlyQueryValidator(Objects.requireNonNull(DIALECTS.get(dialect)), Set.of())
        .validate(sql);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          postgres | SET TIME ZONE 'Europe/Berlin'; | 1
          postgres | set local enable_seqscan = off; set lock_timeout to '2s'; | 2
          mysql | set names utf8mb4; set @a = -1, session time_zone = '+02:00'; | 2
          sqlserver | set nocount on; declare @a int = 1, @b date; | 2
          sqlserver | set nocount on declare @a int set @a = (select max(id) from t) select @a = 2 | 4
          sqlserver | set transaction isolation level read uncommitted | 1
          """)
  void aHarmlessPreambleIsKeptApartFromTheRead(String dialect, String preamble, int statements) {
    assertThat(validate(dialect, preamble + " select 1"))
        .singleElement()
        .satisfies(
            read -> {
              assertThat(read.text()).isEqualTo("select 1");
              assertThat(read.preamble().statements()).hasSize(statements);
            });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          postgres | set statement_timeout = 250; select 1 | 250
          postgres | set local statement_timeout to '1.5s'; select 1 | 1500
          postgres | set statement_timeout = '2 min'; set statement_timeout = 1; select 1 | 120000
          mysql | set max_statement_time = 2; select 1 | 2000
          mysql | select /*+ MAX_EXECUTION_TIME(300) */ 1 | 300
          """)
  void aTimeLimitIsTakenOverAndNotSent(String dialect, String sql, long millis) {
    assertThat(validate(dialect, sql).get(0).preamble())
        .isEqualTo(new Preamble(List.of(), OptionalLong.of(millis)));
  }

  @Test
  void whatAVariableIsSetFromIsAnalysedWithTheRead() {
    assertThat(
            validate("sqlserver", "declare @a int = (select dbo.f() from v) select @a")
                .get(0)
                .mentions())
        .contains(
            Mention.of(Mention.Kind.TABLE, "", "v"), Mention.of(Mention.Kind.CALL, "dbo", "f"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"select 1\\G", "select 1 \\g\n", "select 1\\G;"})
  void aClientsEndingIsDropped(String sql) {
    assertThat(validate("mysql", sql)).extracting(SqlStatement::text).containsExactly("select 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          sqlserver | EXEC sp_help 'orders' | describe_table
          postgres | \\dt | list_tables
          mysql | select\u00a01 | plain space
          postgres | SET search_path = shop; select 1 | write schema.table
          postgres | select 1; set time zone 'UTC' | in front of the first read
          postgres | set time zone 'UTC' | send it in front of the read
          postgres | set statement_timeout = 0; select 1 | Lower the limit
          postgres | set lock_timeout = 0; select 1 | a lower statement_timeout or lock_timeout
          postgres | set role admin; select 1 | Those that can are
          postgres | set role admin; select 1 | one profile for each role
          postgres | set app.tenant = '1'; select 1 | ALTER ROLE … SET
          postgres | set work_mem = '1GB'; select 1 | extra_float_digits, jit, random_page_cost
          postgres | set transaction read write; select 1 | Those that can are
          postgres | begin; select 1 | already share a transaction
          mysql | use shop; select 1 | use_database
          mysql | set @a = (select 1); select @a | WITH clause
          mysql | set @a = 1, global max_connections = 1; select 1 | plain value
          mysql | set global time_zone = 'UTC'; select 1 | plain value
          sqlserver | declare @t table (id int); select 1 | use WITH
          sqlserver | set rowcount 5; select 1 | max_rows
          """)
  void aRefusalGivesAdviceThatFitsIt(String dialect, String sql, String advice) {
    assertThatThrownBy(() -> validate(dialect, sql))
        .isInstanceOf(ToolException.class)
        .hasMessageContaining(advice);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "declare @a int delete from t",
        "declare @a int = 1 update t set v = 0",
        "declare @a int exec p",
        "declare @a int merge t using u on 1 = 1 when matched then delete;",
        "declare @a int use master",
        "declare @a int with c as (select 1 a) delete from c",
        "declare @a int = next value for s",
        "declare @a int = (select 1 from t with (updlock))",
        "declare @a int = (select 1 from openquery(s, 'x'))",
        "declare @a int select 1 into t2",
        "declare @a int set implicit_transactions on",
        "declare @c cursor",
        "declare c cursor for",
        "set @c = cursor for",
        "set @a = 1 drop table t",
        "set @a = $1delete from t",
        "select @a = 1 insert t values (1)",
        "select @a = v into t2 from t",
        "set nocount on truncate table t",
        "set nocount on, identity_insert t on",
        "set language us_english shutdown",
        "set transaction isolation level serializable"
      })
  void noWriteHidesInAPreambleWithoutSemicolons(String preamble) {
    assertThatThrownBy(() -> validate("sqlserver", preamble + " select 1"))
        .isInstanceOfSatisfying(
            ToolException.class, e -> assertThat(e.kind()).isEqualTo(ErrorKind.REFUSED));
  }
}
