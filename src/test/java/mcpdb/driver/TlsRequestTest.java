package mcpdb.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import mcpdb.domain.error.ToolException;
import mcpdb.testing.Urls;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TlsRequestTest {
  private static final String REFUSED = "refused";

  private static String outcome(String base, List<String> options) {
    try {
      return Urls.target(base + "?" + String.join("&", options)).tls().mode().name();
    } catch (ToolException e) {
      if (e.getMessage().contains("switches that check off")) {
        return "contradictory checks";
      }
      assertThat(e).hasMessageContaining("asks for TLS, and also turns TLS off");
      return REFUSED;
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "postgres",
        "mysql",
        "sqlserver",
        "clickhouse",
        "mongodb",
        "redis",
        "elasticsearch",
        "opensearch"
      })
  void aNamedAuthorityIsCheckedOnEveryEngine(String scheme) {
    assertThat(outcome(scheme + "://u:p@h", List.of("sslmode=require", "sslrootcert=ca.pem")))
        .isEqualTo("VERIFY_CA");
    assertThat(outcome(scheme + "://u:p@h", List.of("sslrootcert=ca.pem")))
        .isEqualTo("VERIFY_FULL");
  }

  @ParameterizedTest
  @CsvSource({
    "mysql://h, requireSSL=true&sslmode=disable, refused",
    "mysql://h, requireSSL=true&useSSL=false, refused",
    "mysql://h, requireSSL=true&ssl=true, VERIFY_FULL",
    "mysql://h, sslmode=require&sslaccept=strict, VERIFY_FULL",
    "mysql://h, useSSL=false&verifyServerCertificate=false, DISABLE",
    "mysql://h, verifyServerCertificate=false, PREFER",
    "postgres://h, ssl=true&sslmode=disable, refused",
    "postgres://h, ssl=true&sslmode=require, REQUIRE",
    "postgres://h, sslmode=require&sslmode=disable, refused",
    "sqlserver://u@h, encrypt=false&trustServerCertificate=true, DISABLE",
    "sqlserver://u@h, encrypt=true&trustServerCertificate=true, REQUIRE",
    "redis://localhost, skip_verify=false, DISABLE",
    "redis://localhost, ssl_cert_reqs=required, VERIFY_FULL",
    "mongodb://h/, tlsInsecure=false, DISABLE",
    "rediss://h, ssl_cert_reqs=required&ssl_check_hostname=false, VERIFY_CA",
    "mongodb://h/, tlsAllowInvalidCertificates=false&tlsAllowInvalidHostnames=true, VERIFY_CA",
    "rediss://h, sslrootcert=ca.pem&skip_verify=true, REQUIRE",
    "postgres://h, sslrootcert=ca.pem&sslmode=disable, DISABLE",
    "redis://h, sslmode=prefer, DISABLE",
    "mongodb://h/, sslmode=prefer, DISABLE",
    "elasticsearch://h, sslmode=prefer, DISABLE",
    "clickhouse://h:8123, sslmode=prefer, DISABLE",
    "clickhouse://h:8443, sslmode=prefer, REQUIRE",
    "clickhouse://h:8123, skip_verify=true, DISABLE"
  })
  void optionsMeanWhatTheirOwnClientsTakeThemFor(String base, String options, String expected) {
    assertThat(outcome(base, List.of(options.split("&", -1)))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "postgres, ssl=true ssl=false ssl=require sslaccept=strict",
    "mysql, ssl=true tls=skip-verify tls=preferred useSSL=true useSSL=false requireSSL=true verifyServerCertificate=true sslaccept=strict",
    "sqlserver, encrypt=true encrypt=false encrypt=strict trustServerCertificate=true trustServerCertificate=false",
    "clickhouse, ssl=true secure=false protocol=https skip_verify=true verify=true",
    "mongodb, tls=true ssl=false tlsInsecure=true tlsAllowInvalidHostnames=true",
    "redis, ssl=true tls=false ssl_cert_reqs=none ssl_cert_reqs=required skip_verify=false",
    "elasticsearch, ssl=true use_ssl=false verify_certs=false verify_certs=true"
  })
  void theOrderOfTheOptionsMakesNoDifference(String scheme, String own) {
    List<String> all = new ArrayList<>(List.of(own.split(" ", -1)));
    all.addAll(
        List.of(
            "sslmode=disable",
            "sslmode=prefer",
            "sslmode=require",
            "sslmode=verify-full",
            "sslrootcert=ca.pem"));
    Random random = new Random(1);
    for (int i = 0; i < 300; i++) {
      Collections.shuffle(all, random);
      List<String> options = new ArrayList<>(all.subList(0, 2 + random.nextInt(3)));
      String first = outcome(scheme + "://u:p@h", options);
      Collections.reverse(options);
      assertThat(outcome(scheme + "://u:p@h", options)).as("%s", options).isEqualTo(first);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "rediss://h?, ssl_cert_reqs=required, skip_verify=true",
    "rediss://h?, ssl_cert_reqs=required, ssl_cert_reqs=none",
    "rediss://h?, ssl_check_hostname=true, ssl_cert_reqs=none",
    "rediss://h?, verifyPeer=full, ssl_check_hostname=false",
    "rediss://h?, verifyPeer=ca, skip_verify=true",
    "clickhouse://h?ssl=true&, verify=true, skip_verify=true",
    "mongodb://h/?tls=true&, tlsAllowInvalidCertificates=false, tlsInsecure=true",
    "mongodb://h/?tls=true&, tlsAllowInvalidHostnames=false, tlsInsecure=true",
    "elasticsearch://h?, verify_certs=true, verify_certs=false"
  })
  void aCheckThatIsBothAskedForAndSwitchedOffIsRefused(String base, String asks, String skips) {
    for (String options : List.of(asks + "&" + skips, skips + "&" + asks)) {
      assertThatThrownBy(() -> Urls.target(base + options))
          .hasMessageContaining(asks + ", and switches that check off with " + skips);
    }
  }
}
