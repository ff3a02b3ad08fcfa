package mcpdb.engine.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import mcpdb.contract.SyntaxContract;
import mcpdb.validation.sql.SqlSyntax;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqliteSyntaxTest implements SyntaxContract {
  @Override
  public String dialect() {
    return "sqlite";
  }

  @Override
  public SqlSyntax syntax() {
    return SqliteSyntax.SYNTAX;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select $a(') ; delete from t; --')",
        "select \uFEFFload_extension('x')",
        "pragma main.journal_mode = wal",
        "explain query plan pragma \"query_only\"(0)",
        "pragma optimize"
      })
  void hiddenWritesAreRefused(String sql) {
    assertThat(refusal(sql).orElse("passed")).startsWith("Refused");
  }
}
