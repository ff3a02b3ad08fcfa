package mcpdb.engine.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import mcpdb.contract.SyntaxContract;
import mcpdb.validation.sql.ReadOnlyQueryValidator;
import mcpdb.validation.sql.SqlSyntax;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlServerSyntaxTest implements SyntaxContract {
  @Override
  public String dialect() {
    return "sqlserver";
  }

  @Override
  public SqlSyntax syntax() {
    return SqlServerSyntax.SYNTAX;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select * from t a inner merge join t b on a.id = b.id option (merge union, recompile)",
        "select * from t option (use hint ('FORCE_LEGACY_CARDINALITY_ESTIMATION'), optimize for unknown)",
        "select * from t order by id offset 1 row fetch first 1 row only",
        "select id from t for json path, root('t')",
        "select * from t for system_time as of '2024-01-01'",
        "select (select v from t for xml path(''), type).value('.', 'nvarchar(max)')",
        "select $1, $1.50, -$3, $identity, $partition.f(1), 1e5, 0xFF from t",
        "select @@version, @delete, N'it''s; drop table t', \"insert\" from #temp with (nolock, readpast)",
        "select 1 /* a /* nested */ delete */ as 销售额, 2 as café, 3 as [ｓｅｔ]",
        "select iif(v > 0, 1, 0), next, value, conversation, call from t",
        "with a as (select 1 as n) select n from a union all select 2 except (select 3) intersect select 4",
        "(select 1) union select 2",
        "select * from t cross apply openjson(v) with (a int '$.a') where exists (select 1)"
      })
  void ordinaryReadsPass(String sql) {
    assertThat(refusal(sql)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select $1delete from t",
        "select $delete from t",
        "select $1.delete from t",
        "select $1.into t2",
        "select $1.5delete t",
        "select £1delete from t",
        "select €delete from t",
        "select \\delete from t",
        "select 1edelete from t",
        "select 0xdelete from t",
        "select 1.delete t",
        "select 1 as a ｄｅｌｅｔｅ t",
        "select １delete t",
        "select 1\u00a0delete t",
        "select 1 --\rdelete t",
        "select N'a'delete t",
        "select 1 as \"a\"\"'\" delete t --'",
        "select 1 /* /* */ ' */ delete t --'",
        "select 1 as a update t set v = 1",
        "select 1 merge t using t u on 1 = 0 when not matched then insert values (1)",
        "select 1 use master",
        "select 1 fetch next from c",
        "select 1 as a disable trigger all on t",
        "select 1 {call sp_who}",
        "select 1 dbcc freeproccache",
        "select 1 set quoted_identifier off",
        "select next /**/ value for s",
        "select * from openrowset(bulk '/a', single_blob) x",
        "select * from opendatasource('a', 'b').c.d.e",
        "select * from t (updlock)",
        "select * from t with (nowait, [xlock])",
        "select * from t holdlock",
        "select * from sys.fn_trace_gettable('a', 1)",
        "select * from sys.[fn_get_audit_file ]('a', null, null)",
        "select * from sys.ｆn_trace_gettable('a', 1)",
        "select 1 select 2",
        "(select 1) select 2",
        "sp_who",
        "select 1; throw 50000, 'a', 1"
      })
  void hiddenWritesLocksAndFileReadsAreRefused(String sql) {
    assertThat(refusal(sql).orElse("passed")).startsWith("Refused");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      select * from t | select TOP (8) * from t
      /* a */ select distinct v from t order by v | select distinct TOP (8) v from t order by v
      with a as (select top 1 v from t) select v from a option (maxdop 1) | with a as (select top 1 v from t) select TOP (8) v from a option (maxdop 1)
      select v from t union select 1 order by 1 | select v from t union select 1 order by 1 OFFSET 0 ROWS FETCH NEXT 8 ROWS ONLY
      select v from t union select 1 | select v from t union select 1
      select top 50 percent v from t | select top 50 percent v from t
      select v from t order by v offset 5 rows | select v from t order by v offset 5 rows
      select v from t for json path | select v from t for json path
      """)
  void theRowCapIsWrittenInOnlyWhereItChangesNothingElse(String sql, String sent) {
    assertThat(RowLimit.add(new ReadOnlyQueryValidator(syntax(), Set.of()).validate(sql).get(0), 8))
        .isEqualTo(sent);
  }
}
