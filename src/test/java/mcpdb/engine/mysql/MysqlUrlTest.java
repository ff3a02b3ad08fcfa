package mcpdb.engine.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Tls;
import mcpdb.testing.Urls;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MysqlUrlTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      mysql://u@h/d | PREFER
      jdbc:mysql://h/d?useSSL=false&serverTimezone=UTC&useUnicode=true&characterEncoding=utf8&allowPublicKeyRetrieval=true | DISABLE
      jdbc:mysql://h/d?verifyServerCertificate=true&useSSL=true&requireSSL=true | VERIFY_CA
      jdbc:mysql://h/d?sslMode=VERIFY_IDENTITY&useSSL=false | VERIFY_FULL
      jdbc:mariadb://h/d?sslMode=trust | REQUIRE
      mysql://u@h/d?ssl-mode=REQUIRED | REQUIRE
      mysql://u@h/d?ssl-mode=REQUIRED&ssl-ca=ca.pem | VERIFY_CA
      mysql://u@h/d?sslaccept=strict&connection_limit=5 | VERIFY_FULL
      mysql://u@h/d?ssl={"rejectUnauthorized":true} | VERIFY_FULL
      mysql://u@h/d?tls=skip-verify&parseTime=true | REQUIRE
      mysql+pymysql://u@h/d?charset=utf8mb4&ssl_ca=ca.pem | VERIFY_FULL
      """)
  void eachClientsSpellingOfTlsIsHonoured(String url, Tls.Mode mode) {
    ConnectionTarget target = Urls.target(url);
    assertThat(target.tls().mode()).isEqualTo(mode);
    assertThat(target.address()).isEqualTo("h:3306");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "allowLoadLocalInfile",
        "allowUrlInLocalInfile",
        "autoDeserialize",
        "queryInterceptors",
        "socketFactory",
        "sessionVariables"
      })
  void optionsThatLoadClassesReadFilesOrRunSqlAreRefusedByName(String option) {
    assertThatThrownBy(() -> Urls.target("mysql://u@h/d?" + option + "=true"))
        .hasMessageContaining(option);
  }
}
