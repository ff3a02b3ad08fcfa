package mcpdb.calllog;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import mcpdb.domain.target.Secrets;
import mcpdb.json.Json;
import mcpdb.testing.Passwords;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedactorTest {
  private final Secrets secrets = new Secrets();
  private final Redactor redactor = new Redactor(secrets);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "No suitable driver for jdbc:mysql://app:ZQ11111X/ZQ22222X@ZQ33333X@host:3306/db",
            "redis://:ZQ11111X@host", "jdbc:postgresql://host/db?user=a&password=ZQ11111X&ssl=true",
        "jdbc:sqlserver://host;user=sa;Password={ZQ11111X;ZQ22222X}",
            "elasticsearch://host?api_key=ZQ11111X", "Authorization: ApiKey ZQ11111X",
        "ALTER ROLE a PASSWORD 'ZQ11111X''ZQ22222X'",
            "create user a identified with mysql_native_password by 'ZQ11111X'",
            "{\"createUser\":\"a\",\"pwd\":\"ZQ11111X\\\"ZQ22222X\"}"
      })
  void aSecretThatNobodyAnnouncedIsMaskedByItsPlace(String text) {
    Passwords.assertNoneIn(redactor.redact(text));
  }

  @Test
  void aKnownSecretIsMaskedWhereverADriverEchoesItAndOrdinaryTextStays() {
    secrets.add("s3cret \"pw\"");
    secrets.add("ab");
    assertThat(
            redactor.redact(
                "bad s3cret \"pw\", s3cret+%22pw%22, s3cret \\\"pw\\\", ab; table about http://host:80/a"))
        .isEqualTo("bad ***, ***, ***, ***; table about http://host:80/a");
  }

  @Test
  void aLoginCommandLosesItsArguments() {
    Passwords.assertNoneIn(
        Json.write(
            redactor.arguments(
                "redis_command",
                Map.of("command", "config", "args", List.of("SET", "requirepass", "ZQ11111X")))));
  }
}
