package mcpdb.connection.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import mcpdb.domain.target.Secrets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PasswordCommandTest {
  @TempDir Path home;
  private final Secrets secrets = new Secrets();
  private Instant now = Instant.EPOCH;

  private PasswordCommand command(String text, int limitMillis) {
    return new PasswordCommand(
        "DB_PASSWORD_COMMAND",
        text,
        new Launcher(Map.of("HOME", home.toString(), "PATH", "", "DB_PASSWORD_OTHER", "theirs")),
        secrets,
        limitMillis,
        () -> now);
  }

  @Test
  void aTokenIsKeptUntilItIsOldOrRejectedAndEachIsASecret() {
    PasswordCommand command =
        command(
            "echo >>~/runs; printf 'ZQ token%s \\r\\n' $(wc -l <~/runs)$DB_PASSWORD_OTHER", 30_000);
    assertThat(command.current().reveal()).isEqualTo("ZQ token1 ");
    now = now.plusSeconds(200);
    assertThat(command.current().reveal()).isEqualTo("ZQ token1 ");
    now = now.plusSeconds(50);
    assertThat(command.current().reveal()).isEqualTo("ZQ token2 ");
    long start = System.nanoTime();
    assertThat(List.of(command.renew(start), command.renew(start))).containsOnly(true);
    assertThat(command.current().reveal()).isEqualTo("ZQ token3 ");
    assertThat(secrets.mask("ZQ token1 ZQ token3 ")).isEqualTo("******");
  }

  @Test
  void aRejectedPasswordThatHasNotChangedIsNotTriedAgain() {
    PasswordCommand command = command("echo same", 30_000);
    command.current();
    assertThat(command.renew(System.nanoTime())).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
  echo ZQ-token; echo session expired ZQ-token >&2; exit 3 | exit status 3: session expired ***
  no-such-program | short PATH
  cat | printed nothing
  echo ZQ-one; echo ZQ-two | printed 2 lines
  yes ZQ-token | more than 64 KB
  """)
  void aFailureNamesItsCauseAndNoOutput(String text, String cause) {
    assertThatThrownBy(command(text, 30_000)::current)
        .hasMessageContaining(cause)
        .hasMessageNotContaining("ZQ");
  }

  @Test
  void aCommandThatHangsIsEndedWithItsChildren() throws IOException {
    assertThatThrownBy(command("sleep 600 & echo $! >~/pid; wait", 2000)::current)
        .hasMessageContaining("did not end within 2000 ms");
    long pid = Long.parseLong(Files.readString(home.resolve("pid")).strip());
    await()
        .until(() -> ProcessHandle.of(pid).flatMap(process -> process.info().command()).isEmpty());
  }
}
