package mcpdb.connection;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import mcpdb.ApplicationFactory;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.text.UserPaths;
import mcpdb.testing.Passwords;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectionUrlParserTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      ignoreLeadingAndTrailingWhitespace = false,
      value = {
        "  POSTGRES://app:pw@DB.example.com/shop \t|app@db.example.com:5432/shop",
        "\"postgresql://app@[::1]:6543/shop\"|app@[::1]:6543/shop",
        "jdbc:postgresql://a.example,b.example:5433/my%20shop?user=app&password=pw&ssl=true|app@a.example:5432,b.example:5433/my shop",
        "postgresql+psycopg2://app:pw@localhost/shop/|app@localhost:5432/shop",
        "postgres://app@server:pw@host/shop|app@server@host:5432/shop",
        "postgres://host:5432/shop?user=me@example.com|me@example.com@host:5432/shop",
        "postgresql://app:pw@ep-1.neon.example/db?sslmode=require&channel_binding=require&options=endpoint%3Dep-1|app@ep-1.neon.example:5432/db",
        "postgres://postgres.ref:pw@pooler.supabase.example:6543/postgres?pgbouncer=true&supa=base-pooler.x|postgres.ref@pooler.supabase.example:6543/postgres",
        "postgresql://app:pw@x.rds.example/db?sslmode=verify-full&sslrootcert=~/bundle.pem&connect_timeout=10|app@x.rds.example:5432/db",
        "postgresql://app:pw@localhost:5432/db?schema=public&connection_limit=5&pool_timeout=2|app@localhost:5432/db",
        "sqlite:///data/my%20shop.db?mode=ro|/data/my shop.db",
        "jdbc:sqlite:file:/data/../shop.db|/shop.db"
      })
  void urlsAreReadAsPeopleWriteThem(String url, String target) {
    assertThat(Urls.target(url)).hasToString(target);
  }

  @Test
  void sqlitePathsStartAtTheWorkingOrHomeFolder() {
    assertThat(Urls.target("sqlite://a/b.db").database())
        .isEqualTo(Path.of("a/b.db").toAbsolutePath().toString());
    assertThat(List.of("sqlite://~/b.db", "sqlite:///~/b.db"))
        .allSatisfy(
            url ->
                assertThat(Urls.target(url).database())
                    .isEqualTo(UserPaths.home().resolve("b.db").toString()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "oracle://host/db|must start with one of",
        "host:5432/db|must start with",
        "postgres://::1/db|IPv6",
        "postgres://host:99999/db|port",
        "postgres://host/db?socketFactory=x|socketFactory is not supported",
        "postgres://host/db?sslkey=k.pem|sslkey needs its certificate",
        "postgres://host/db?sslmode=yes-please|sslmode takes",
        "postgres://host/db?options=-c%20role%3Dadmin|takes only",
        "postgres://u:p@host/db?note=a@b|which @",
        "sqlite://|names no file",
        "sqlite:///C:\\data\\shop.db|Windows path",
        "sqlite:///a.db?enable_load_extension=true|enable_load_extension"
      })
  void anUnusableUrlNamesItsCause(String url, String cause) {
    assertThatThrownBy(() -> Urls.target(url))
        .isInstanceOf(ToolException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void anyPasswordSurvivesEncodedAndIsReadOrExplainedWhenRaw() {
    Random random = new Random(1);
    int readRaw = 0;
    for (int i = 0; i < 3000; i++) {
      String password = Passwords.random(random);
      assertThat(
              Urls.target(Urls.withLogin("postgres://db.example/shop", "app", password))
                  .credential()
                  .current()
                  .reveal())
          .isEqualTo(password);
      try {
        ConnectionTarget target =
            Urls.target("postgres://app:" + password + "@db.example/shop?sslmode=require");
        assertThat(List.of(target.toString(), target.credential().current().reveal()))
            .containsExactly("app@db.example:5432/shop", password);
        readRaw++;
      } catch (ToolException e) {
        assertThat(e.getMessage()).contains("DB_PASSWORD");
        Passwords.assertNoneIn(e.getMessage());
      }
    }
    assertThat(readRaw).isGreaterThan(2900);
  }

  @Test
  void anyTextIsReadOrTurnedDownInWords() {
    Random random = new Random(2);
    List<String> pieces =
        List.of(
            "@", ":", "/", "?", "&", "=", ";", "{", "}", "[", "]", "\\", "%", "%00", ",", "a", "1",
            " ", "sslmode", "user", "host=", "port=", "'", "\"", "(", ")", "#", "\0");
    for (String start :
        Stream.concat(
                ApplicationFactory.engines().schemes().stream().map(scheme -> scheme + "://"),
                UrlFuzzer.STARTS.stream())
            .toList()) {
      for (int i = 0; i < 1000; i++) {
        UrlFuzzer.check(
            start
                + random
                    .ints(random.nextInt(12), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(joining()));
      }
    }
  }
}
