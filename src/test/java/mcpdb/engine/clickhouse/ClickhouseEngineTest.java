package mcpdb.engine.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import mcpdb.domain.target.Tls;
import mcpdb.testing.Urls;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClickhouseEngineTest {
  @ParameterizedTest
  @CsvSource({
    "clickhouse://h, default@h:8123, DISABLE",
    "clickhouse+https://u@h/d, u@h:8443/d, VERIFY_FULL",
    "jdbc:ch://h/d?compress=0&socket_timeout=1, default@h:8123/d, DISABLE",
    "jdbc:ch:https://h:443?user=u, u@h:443, VERIFY_FULL",
    "jdbc:clickhouse:http://h:1/d, default@h:1/d, DISABLE",
    "jdbc:clickhouse://h:8443?ssl=true&sslmode=none, default@h:8443, REQUIRE",
    "clickhouse://h?ssl=true&sslmode=prefer, default@h:8443, VERIFY_FULL",
    "clickhouse://h?sslmode=verify-full&skip_verify=true, default@h:8443, VERIFY_FULL",
    "clickhouse://h:8443, default@h:8443, VERIFY_FULL",
    "clickhouse://h?skip_verify=true&secure=true, default@h:8443, REQUIRE",
    "clickhouse+http://h?protocol=https, default@h:8443, VERIFY_FULL"
  })
  void urlsAreReadAsOtherClientsWriteThem(String url, String shown, Tls.Mode mode) {
    assertThat(Urls.target(url))
        .hasToString(shown)
        .extracting(target -> target.tls().mode())
        .isEqualTo(mode);
  }

  @ParameterizedTest
  @CsvSource({
    "clickhouse://h?custom_settings=readonly=0, custom_settings",
    "clickhouse://h?sslkey=k, sslkey",
    "clickhouse+https://h?ssl=false, turns TLS off"
  })
  void anOptionThatCannotBeHonouredIsNamed(String url, String named) {
    assertThatThrownBy(() -> Urls.target(url)).hasMessageContaining(named);
  }
}
