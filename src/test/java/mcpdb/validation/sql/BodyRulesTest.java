package mcpdb.validation.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import mcpdb.engine.mysql.MysqlSyntax;
import mcpdb.engine.postgres.PostgresSyntax;
import mcpdb.engine.sqlserver.SqlServerSyntax;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BodyRulesTest {
  private static final Map<String, SqlSyntax> DIALECTS =
      Map.of(
          "postgres",
          PostgresSyntax.SYNTAX,
          "mysql",
          MysqlSyntax.SYNTAX,
          "sqlserver",
          SqlServerSyntax.SYNTAX);

  private static Optional<String> effect(String dialect, String body) {
    SqlSyntax syntax = Objects.requireNonNull(DIALECTS.get(dialect));
    return BodyRules.effects(syntax.tokens(body), syntax).stream().findFirst();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '^',
      quoteCharacter = '~',
      textBlock =
          """
          postgres ^ insert into t values (1) ^ changes data (INSERT)
          postgres ^ with gone as (delete from t returning 1) select 1 ^ changes data (DELETE)
          postgres ^ with a as (merge into t using u on true when matched then do nothing) select 1 ^ (MERGE)
          postgres ^ begin return query update t set v = 1 returning v; end ^ (UPDATE)
          postgres ^ begin if a then refresh materialized view m; end if; end ^ (REFRESH)
          postgres ^ begin for r in execute q loop null; end loop; end ^ runs dynamic SQL
          postgres ^ begin open c for execute (q); end ^ runs dynamic SQL
          postgres ^ begin <<a>> loop notify c; end loop; end ^ (NOTIFY)
          postgres ^ begin null; exception when others then create or replace view v as select 1; end ^ (CREATE)
          postgres ^ comment on table t is 'x' ^ (COMMENT)
          postgres ^ security label on table t is 'x' ^ (SECURITY)
          postgres ^ load 'library' ^ (LOAD)
          postgres ^ begin commit and chain; end ^ (COMMIT)
          postgres ^ set local role x ^ changes the session
          postgres ^ select (select 1 from t for no key update) ^ locks rows
          postgres ^ select * into copy_of_t from t ^ makes a table
          postgres ^ declare n int; cluster int; begin null; cluster t; end ^ (CLUSTER)
          postgres ^ declare n int; begin notify text; end ^ (NOTIFY)
          postgres ^ declare c no scroll cursor for select 1; notify text; select 1 as begin ^ (NOTIFY)
          postgres ^ select begin declare; notify text ^ (NOTIFY)
          mysql ^ () begin declare a int; kill a; end ^ (KILL)
          mysql ^ () return last_insert_id(42) ^ LAST_INSERT_ID
          mysql ^ () begin while a do replace t values (1); end while; end ^ (REPLACE)
          mysql ^ () begin declare exit handler for not found kill +5; end ^ (KILL)
          mysql ^ () return (select 1 from t lock in share mode) ^ locks rows
          mysql ^ () begin stop replica; end ^ (STOP)
          mysql ^ () begin prepare s from @q; end ^ runs dynamic SQL
          sqlserver ^ begin if @a is null return exec p; end ^ (EXEC)
          sqlserver ^ select * from openquery(s, 'x') ^ OPENQUERY
          """)
  void anEffectIsFoundWhereverItsStatementStands(String dialect, String body, String expected) {
    assertThat(effect(dialect, body)).get().asString().contains(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '^',
      quoteCharacter = '~',
      textBlock =
          """
          postgres ^ select 'delete from t', "update", t.insert /* drop table t */ from t
          postgres ^ declare a int; comment text; security int; load int; begin lock := 1; copy[1] := 2; return load; end
          postgres ^ select coalesce(cluster || 'x'), case when a then comment || 'x' else load * 2 end from t
          postgres ^ select 1 from t where a between reset and lock and 2 * copy > cluster
          postgres ^ begin for key, value in select * from each(h) loop null; end loop; end
          postgres ^ begin select max(a) into b from t; return b; end
          postgres ^ declare n int; cluster int; copy text := 'a'; notify bool; lock int := 1; begin lock := 2; return 1; end
          postgres ^ begin declare n int; copy int; begin copy := 1; return copy; end; end
          postgres ^ select 1 as into
          mysql ^ (start date, stop date) returns int return datediff(stop, start)
          mysql ^ () begin select a start from t where b between start and stop; end
          mysql ^ () return replace(insert('abc', 1, 1, 'x'), 'a', truncate(1.5, 0))
          sqlserver ^ create function f() returns int with execute as caller as begin return 1 end
          """)
  void aNameThatSpellsAVerbIsNoEffect(String dialect, String body) {
    assertThat(effect(dialect, body)).isEmpty();
  }
}
