package mcpdb.driver;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import mcpdb.ApplicationFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OldestVersionsTest {
  @ParameterizedTest
  @CsvSource({
    "postgres,PostgreSQL 11.22 (Debian 11.22-1),PostgreSQL 12",
    "postgres,PostgreSQL 9.6.24,PostgreSQL 12",
    "postgres,PostgreSQL 12.0,",
    "postgres,PostgreSQL 19beta1,",
    "mysql,MySQL 5.6.51-log,MySQL 5.7",
    "mysql,MySQL 5.7.20,",
    "mysql,MariaDB 10.5.9,MariaDB 10.6",
    "mysql,MariaDB 10.11.6,",
    "redis,Redis 6.0.16 replica,Redis 6.2",
    "redis,Valkey 7.2.5,",
    "mongodb,MongoDB 4.2.1,MongoDB 4.4",
    "mssql,SQL Server 12.0.2000.8 Standard Edition,SQL Server 13 (2016)",
    "mssql,SQL Server 12.0.2000.8 SQL Azure,",
    "elasticsearch,Elasticsearch 7.8.1,Elasticsearch 7.9",
    "elasticsearch,Elasticsearch 7.10.2,",
    "elasticsearch,Elasticsearch,"
  })
  void onlyAnOlderServerIsToldTheVersionNeeded(String scheme, String version, String needed) {
    assertThat(
            OldestVersions.shortfall(
                    ApplicationFactory.engines().forScheme(scheme).orElseThrow(), version)
                .map(sentence -> sentence.replaceFirst(".* need (.*) or later\\.", "$1")))
        .isEqualTo(Optional.ofNullable(needed));
  }
}
