package mcpdb.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Tls;
import mcpdb.testing.Passwords;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PastedFormsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
  Server=tcp:h,1433;Initial Catalog=d;User ID=u;Password=p | sqlserver u@h:1433/d p
  Data Source=h;Database=d;User Id=u;Password="p;w";Encrypt=True;Connection Timeout=30; | sqlserver u@h:1433/d p;w
  Driver={ODBC Driver 18 for SQL Server};Server=h,1500;Database=d;Uid=u;Pwd={p}}w} | sqlserver u@h:1500/d p}w
  Server=.\\SQLEXPRESS;Database=d;User ID=u;Password=p | sqlserver u@localhost/d p
  Host=h;Database=d;Username=u;Password=p;SSL Mode=Require;Pooling=true | postgresql u@h:5432/d p
  Server=h;Port=3306;Database=d;Uid=u;Pwd=p;SslMode=None | mysql u@h:3306/d p
  Server=x.postgres.database.azure.com;Database=d;User Id=u;Password=p | postgresql u@x.postgres.database.azure.com:5432/d p
  Data Source=/data/a b.db;Version=3 | sqlite /data/a b.db
  host=h dbname=a user=u | postgresql u@h:5432/a
  host=h user=u password=p dbname=a port=5432 sslmode=disable TimeZone=Asia/Shanghai | postgresql u@h:5432/a p
  u:p@tcp(h:3306)/a?charset=utf8mb4&parseTime=True&loc=Local | mysql u@h:3306/a p
  Password="a user=b";Server=h;Database=d;User ID=u | sqlserver u@h:1433/d a user=b
  a:6379, b:6379 | redis a:6379,b:6379/0
  a,b,ssl=true | redis a:6380,b:6380/0
  port = 1,2 host=a,::1 user=u password='p \\'w;' | postgresql u@a:1,[::1]:2/u p 'w;
  hostaddr=192.0.2.1 user=u dbname=a | postgresql u@192.0.2.1:5432/a
  pgsql:host=h;port=5433;dbname=a;user=u | postgresql u@h:5433/a
  u:p@tcp(h:3306)/a | mysql u@h:3306/a p
  mysql://u:p@w%41@tcp(h)/a?parseTime=true | mysql u@h:3306/a p@w%41
  u@unix(/run/my.sock)/a | mysql u@localhost:3306/a via /run/my.sock
  h:6379,password=p | redis h:6379/0 p
  h,password=p=,ssl=True,abortConnect=False,defaultDatabase=2 | redis h:6380/2 p=
  unix://:p@/run/redis.sock?db=1 | redis localhost:6379/1 via /run/redis.sock p
  redis+sentinel://:p@a,b:1/main/2 | redis a:26379,b:1/2 p
  file:/data/dev.db?mode=ro | sqlite /data/dev.db
  /path/100%25?.db | sqlite /path/100%25?.db
  psql 'postgresql://u:p@h/a?sslmode=require' | postgresql u@h:5432/a p
  psql "host=h user=u dbname=a" | postgresql u@h:5432/a
  redis-cli -u redis://default:p@h:1 | redis default@h:1/0 p
  DATABASE_URL="postgres://u:p@h/a" | postgresql u@h:5432/a p
  mysql2://u:p@h/a?pool=5&ssl_disabled=true&auth_plugin=mysql_native_password | mysql u@h:3306/a p
  postgis://u:p@h/a | postgresql u@h:5432/a p
  r2dbc:postgresql://u:p@h/a | postgresql u@h:5432/a p
  clickhousedb://u:p@h/a | clickhouse u@h:8123/a p
  jdbc:jtds:sqlserver://h:1500/d;user=u;password=p;ssl=require | sqlserver u@h:1500/d p
  postgresql:///a?host=h&user=me@example.com | postgresql me@example.com@h:5432/a
  postgresql://u:p@/a?host=/cloudsql/x:y:z | postgresql u@localhost:5432/a via /cloudsql/x:y:z/.s.PGSQL.5432 p
  postgresql://u@%2Frun%2Fpg:5433/a | postgresql u@localhost:5433/a via /run/pg/.s.PGSQL.5433
  sqlserver://u:p@h?database=d&app+name=x&sslProtocol=TLSv1.2 | sqlserver u@h:1433/d p
  postgres://u@h/a?gssencmode=disable&serverVersion=16&charset=utf8&pool=5 | postgresql u@h:5432/a
  mongodb://u:p@h/a?3t.uriVersion=3&3t.connection.name=x | mongodb u@h:27017/a p
  """)
  void whatPeoplePasteLeadsWhereItsOwnClientWouldGo(String pasted, String expected) {
    ConnectionTarget target = Urls.target(pasted);
    assertThat(
            (target.engine() + " " + target + " " + target.credential().current().reveal()).strip())
        .isEqualTo(expected);
  }

  @Test
  void aRelativeFileStartsAtTheWorkingFolder() {
    assertThat(List.of("file:./dev.db", "./dev.db", "dev.db", "Data Source=dev.db"))
        .allSatisfy(
            pasted ->
                assertThat(Urls.target(pasted).database())
                    .isEqualTo(Path.of("dev.db").toAbsolutePath().toString()));
  }

  @Test
  void thePathBesideADatabaseOptionIsSqlServersInstance() {
    ConnectionTarget target = Urls.target("sqlserver://u:p@h/INST?database=d");
    assertThat(target).hasToString("u@h/d");
    assertThat(target.options()).isEqualTo(Map.of("instanceName", "INST"));
  }

  @Test
  void theServersSettingsInAUrlAreKept() {
    assertThat(
            Urls.target(
                    "postgres://h?pgbouncer=true&options=-c%20statement_timeout%3D2min+-c+search_path=a,b%20--TimeZone=Etc/GMT+3")
                .options())
        .isEqualTo(
            Map.of(
                "pgbouncer",
                "",
                "statement_timeout",
                "120000",
                "search_path",
                "a,b",
                "TimeZone",
                "Etc/GMT+3"));
    assertThat(Urls.target("mysql://h?ssl_disabled=True").tls().mode()).isEqualTo(Tls.Mode.DISABLE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
  http://u:ZQ1@h:9200 | Write elasticsearch://h:9200 or opensearch://h:9200.
  https://h:8443/ | Write clickhouse+https://h:8443.
  http://u:ZQ1/x@ | clickhouse://host:port
  ${DATABASE_URL} | did not expand
  postgres://u:${env:ZQ1}@h/a | did not expand
  Server=h;Database=d;Uid=u;Pwd=ZQ1 | does not say which engine
  Server=h;User ID=u;Password=ZQ1;ZQ2 | not all name=value
  psql -h h -U u | command line with options
  h:1,h:2 | do not say which engine
  Host=h;Port=23750;Username=app;Password=a;ZQ1=b | an option after password is not supported
  Host=h;Username=app;Password=;ZQ1=b | an option after password
  Server=h;Pwd=a;Port=3306;ZQ1=b | an option after port
  host=h password=a ZQ1=b | an option after password
  h:6379,password=a,ZQ1=b | an option after password
  jdbc:sqlserver://h;user=u;password=a;ZQ1=b | an option after password
  postgres://h?sslpassword=a&ZQ1=b | an option after sslpassword
  Host=h;Username=app;Odd=1;Password=ZQ1 | option odd is not supported
  service=shop | connect reads no password file
  postgres://h?passfile=/x | connect reads no password file
  postgres://h?gssencmode=require | Kerberos
  mysql://u:ZQ1@/a | names no host
  mongodb://h?3t.ssh=true | DB_SSH
  sqlserver://u@h?sslcert=c.pem | no login by client certificate
  """)
  void whatCannotBeReadNamesTheWayOnAndNoPassword(String pasted, String cause) {
    assertThatThrownBy(() -> Urls.target(pasted))
        .isInstanceOf(ToolException.class)
        .hasMessageContaining(cause)
        .hasMessageNotContaining("ZQ");
  }

  @Test
  void anyPasswordSurvivesInEachFormsOwnQuotes() {
    Random random = new Random(3);
    for (int i = 0; i < 2000; i++) {
      String password = Passwords.random(random);
      for (String pasted :
          List.of(
              "password='"
                  + password.replace("\\", "\\\\").replace("'", "\\'")
                  + "' host=db user=app dbname=shop",
              "Server=db;Password=\""
                  + password.replace("\"", "\"\"")
                  + "\";User ID=app;Database=shop",
              "Driver={MySQL};Server=db;Pwd={"
                  + password.replace("}", "}}")
                  + "};Uid=app;Database=shop",
              "app:" + password + "@tcp(db)/shop")) {
        ConnectionTarget target = Urls.target(pasted);
        assertThat(target.credential().current().reveal()).as(pasted).isEqualTo(password);
        assertThat(target.toString()).as(pasted).matches("app@db:\\d+/shop");
      }
    }
  }

  @Test
  void theLongestTextIsReadOrTurnedDownInWords() {
    for (String start : UrlFuzzer.STARTS) {
      for (String piece :
          List.of(
              "a", "@", ":", "a=b ", "a=b;", "\\\\", "''", "}}", ",a=b", ",a:1", "%20", "@tcp(")) {
        UrlFuzzer.check(
            start
                + piece.repeat((ConnectionUrlParser.MAX_LENGTH - start.length()) / piece.length()));
      }
    }
  }
}
