package mcpdb.engine.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.testing.OwnClient;
import mcpdb.testing.Programs;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;

/** The product answers as ClickHouse's HTTP interface does. */
class ClickhouseOwnClientIT {
  @Test
  void anAccountsProfileGivesTheAnswersOfPlainHttp() {
    String url = Urls.withLogin(ClickhouseDatabase.INSTANCE.url(), "odd", "pw");
    ConnectionTarget target = Urls.target(url);
    OwnClient curl =
        new OwnClient(
            List.of(
                Programs.debian("curl", "curl").toString(),
                "-q",
                "--noproxy",
                "*",
                "-sSf",
                "--user",
                "odd:pw",
                "http://"
                    + target.address()
                    + "/?default_format=TabSeparatedRaw&database="
                    + target.database(),
                "--data-binary"),
            Map.of());
    assertThat(curl.answer("select timezone()")).isEqualTo("Asia/Kathmandu");
    curl.assertSameAnswers(
        url,
        """
        select timezone(), toDateTime(1704139200), toDate(toDateTime(1704139200)), toUnixTimestamp('2024-01-02 00:00:00')
        select toDateTime64('2024-01-02 03:04:05.600', 3), toDateTime(0, 'America/Lima'), [toDateTime(86400)]
        select toDecimal64(1.5, 4), 0.1 + 0.2, true, 'é订单', toTypeName(cast(toNullable(1) as Int32))
        select isNull(t.v) from people left join t on people.id = t.id + 1 order by people.id
        select isNull(sum(v)) from t where id < 0
        select 1 union select 1
        select toStartOfWeek(toDate('1960-01-07')::Date32), toTypeName(toStartOfMonth(toDate32('2024-01-07')))
        """);
  }
}
