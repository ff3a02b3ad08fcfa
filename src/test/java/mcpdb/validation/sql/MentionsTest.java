package mcpdb.validation.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import mcpdb.engine.mysql.MysqlSyntax;
import mcpdb.engine.postgres.PostgresSyntax;
import mcpdb.engine.sqlite.SqliteSyntax;
import mcpdb.engine.sqlserver.SqlServerSyntax;
import org.junit.jupiter.api.Test;

class MentionsTest {
  private static final SqlSyntax POSTGRES = PostgresSyntax.SYNTAX;
  private static final SqlSyntax MYSQL = MysqlSyntax.SYNTAX;

  private static List<String> named(SqlSyntax syntax, Mention.Kind kind, String sql) {
    return new Mentions(sql, syntax.tokens(sql), syntax, "")
        .all().stream()
            .filter(mention -> mention.kind() == kind)
            .map(
                mention ->
                    String.join(
                        ".",
                        Stream.concat(mention.qualifiers().stream(), Stream.of(mention.name()))
                            .toList()))
            .toList();
  }

  @Test
  void aTableIsNamedAsItsEngineLooksItUp() {
    assertThat(
            named(POSTGRES, Mention.Kind.TABLE, "select 1 from Shop.Orders, \"Shop\" . \"a\"\"b\""))
        .containsExactly("shop.orders", "Shop.a\"b");
    assertThat(named(MYSQL, Mention.Kind.TABLE, "select 1 from Shop.Orders, `a b`"))
        .containsExactly("Shop.Orders", "a b");
    assertThat(named(SqlServerSyntax.SYNTAX, Mention.Kind.TABLE, "select 1 from shop..t, [a].b.c"))
        .containsExactly("shop..t", "a.b.c");
  }

  @Test
  void tablesOutsideFromAreFound() {
    assertThat(named(POSTGRES, Mention.Kind.TABLE, "table a union table only (s.b)"))
        .contains("a", "s.b");
    assertThat(named(SqliteSyntax.SYNTAX, Mention.Kind.TABLE, "select 1 in a"))
        .containsExactly("a");
    assertThat(named(POSTGRES, Mention.Kind.TABLE, "select position(x in y)")).isEmpty();
  }

  @Test
  void aCallAtTheEndOfALoopsRangeHasNoSchema() {
    assertThat(
            named(
                POSTGRES,
                Mention.Kind.CALL,
                "for i in 1..f() loop for j in i..g() loop for k in $1..s.h() loop"))
        .containsExactly("f", "g", "s.h");
  }

  @Test
  void aFieldOfANumberedParameterMayBeACall() {
    assertThat(named(POSTGRES, Mention.Kind.ON_VALUE, "select $1.path")).containsExactly("path");
    assertThat(named(POSTGRES, Mention.Kind.ON_ROW, "select a.path from a"))
        .containsExactly("path");
  }

  @Test
  void operatorsAndTypesCountOnlyWhereUsersDefineThem() {
    String sql = "select a <=> b, - - c, d::s.one, cast(e as two), three 'x'";
    assertThat(named(POSTGRES, Mention.Kind.OPERATOR, sql)).containsExactly("<=>", "-");
    assertThat(named(POSTGRES, Mention.Kind.TYPE, sql)).containsExactly("s.one", "two", "three");
    assertThat(named(MYSQL, Mention.Kind.OPERATOR, sql)).isEmpty();
    assertThat(named(MYSQL, Mention.Kind.TYPE, sql)).isEmpty();
  }

  @Test
  void aProcedureIsNotTakenForAFunctionOfItsName() {
    String sql = "call s.p(f(1)); call bare; call concat(1); select t.call from t";
    assertThat(named(MYSQL, Mention.Kind.PROCEDURE, sql)).containsExactly("s.p", "bare", "concat");
    assertThat(named(MYSQL, Mention.Kind.CALL, sql)).containsExactly("f");
  }
}
