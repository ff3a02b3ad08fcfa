package mcpdb.engine.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Endpoint;
import mcpdb.domain.target.Tls;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlServerUrlTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      sqlserver://app:pw@db.example/shop | app@db.example:1433/shop | VERIFY_FULL
      mssql://app:pw@localhost/shop | app@localhost:1433/shop | REQUIRE
      mssql://app:pw@localhost/shop?encrypt=true | app@localhost:1433/shop | VERIFY_FULL
      sqlserver://app:pw@db.example,1500?database=shop&encrypt=disable | app@db.example:1500/shop | DISABLE
      mssql+pyodbc://app:pw@db.example/shop?driver=ODBC+Driver+18+for+SQL+Server&TrustServerCertificate=yes | app@db.example:1433/shop | REQUIRE
      jdbc:sqlserver://db.example:1433;database=shop;user=app@db;password={p;w};encrypt=true;trustServerCertificate=false;hostNameInCertificate=*.example;loginTimeout=30; | app@db@db.example:1433/shop | VERIFY_FULL
      jdbc:sqlserver://;serverName=db.example;portNumber=1500;databaseName=shop;user=app;encrypt=strict;trustServerCertificate=true | app@db.example:1500/shop | VERIFY_FULL
      sqlserver://db.example;Initial Catalog=shop;User ID=app;schema=dbo;integratedSecurity=false;sslmode=verify-ca | app@db.example:1433/shop | VERIFY_CA
      """)
  void urlsWorkAsApplicationsWriteThem(String url, String where, Tls.Mode tls) {
    ConnectionTarget target = Urls.target(url);
    assertThat(target).hasToString(where);
    assertThat(target.tls().mode()).isEqualTo(tls);
  }

  @Test
  void aNamedInstanceLeavesThePortToTheBrowserService() {
    ConnectionTarget target = Urls.target("jdbc:sqlserver://db.example\\SQLEXPRESS;user=app");
    assertThat(target.endpoints()).containsExactly(new Endpoint("db.example", 0));
    assertThat(target.options()).isEqualTo(Map.of("instanceName", "SQLEXPRESS"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "socketFactoryClass=a.B",
        "trustManagerClass=a.B",
        "trustStore=/a",
        "failoverPartner=b.example",
        "integratedSecurity=true",
        "authentication=ActiveDirectoryDefault",
        "schema=sales",
        "encrypt=maybe",
        "encrypt=true;sslmode=disable",
        "serverName=a/b"
      })
  void anOptionThatCannotBeHonouredIsRefusedByName(String option) {
    assertThatThrownBy(() -> Urls.target("jdbc:sqlserver://db.example;user=app;" + option))
        .isInstanceOf(ToolException.class)
        .hasMessageContaining(option.substring(0, option.indexOf('=')));
  }
}
