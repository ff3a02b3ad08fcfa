package mcpdb.connection.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.Credential;
import mcpdb.domain.target.Secret;
import mcpdb.domain.target.Secrets;
import mcpdb.domain.text.Texts;
import mcpdb.driver.Connecting;
import org.jspecify.annotations.Nullable;

/** {@code DB_PASSWORD_COMMAND}: a password or token that a shell command prints. */
public final class PasswordCommand implements Credential {
  /** Amazon's tokens last 15 minutes, and Azure's client hands out one with as few as 5 left. */
  private static final Duration KEPT = Duration.ofMinutes(4);

  private final String setting;
  private final String command;
  private final Launcher launcher;
  private final Secrets secrets;
  private final int limitMillis;
  private final InstantSource clock;
  private Secret last = Secret.NONE;
  private Instant expiry = Instant.MIN;
  private @Nullable Long changedAt;
  private volatile boolean running;

  /** {@code clock} is the wall's, which unlike the JVM's own runs on while a laptop sleeps. */
  public PasswordCommand(
      String setting,
      String command,
      Launcher launcher,
      Secrets secrets,
      int limitMillis,
      InstantSource clock) {
    this.setting = setting;
    this.command = command;
    this.launcher = launcher;
    this.secrets = secrets;
    this.limitMillis = limitMillis;
    this.clock = clock;
  }

  @Override
  public synchronized Secret current() {
    if (!clock.instant().isBefore(expiry)) {
      refresh();
    }
    return last;
  }

  @Override
  public boolean mayBeToken() {
    return true;
  }

  /** Calls that were rejected together share one run. */
  @Override
  public synchronized boolean renew(long attemptStart) {
    return (changedAt != null && changedAt - attemptStart >= 0) || refresh();
  }

  @Override
  public Optional<String> delay() {
    return running ? Optional.of(tooSlow()) : Optional.empty();
  }

  @Override
  public String advice() {
    return "Check the user, and that " + setting + " prints the right password or token.";
  }

  /** Returns whether the secret has changed. */
  private boolean refresh() {
    expiry = Instant.MIN;
    running = true;
    try {
      Secret fresh = run();
      boolean changed = !last.isEmpty() && !fresh.equals(last);
      if (changed) {
        changedAt = System.nanoTime();
      }
      last = fresh;
      expiry = clock.instant().plus(KEPT);
      return changed;
    } catch (IOException e) {
      throw Connecting.cannotConnect(setting + " could not be started: " + e.getMessage());
    } finally {
      running = false;
    }
  }

  private Secret run() throws IOException {
    // In a variable, the command's own quotes reach cmd unchanged.
    Child child =
        Launcher.WINDOWS
            ? launcher.start(
                List.of("cmd.exe", "/d", "/c", "%MCP_DB_COMMAND%"),
                Map.of("MCP_DB_COMMAND", command))
            : launcher.start(List.of("/bin/sh", "-c", command), Map.of());
    boolean ended = child.finish(limitMillis);
    if (child.output().length > Child.MOST_BYTES) {
      throw misprinted("more than 64 KB");
    }
    List<String> lines =
        new String(child.output(), UTF_8).lines().filter(line -> !line.isBlank()).toList();
    lines.forEach(secrets::add);
    if (!ended) {
      throw Connecting.cannotConnect(tooSlow());
    }
    int status = child.process().exitValue();
    if (status != 0) {
      // Masked before it is cut, since a part of a secret would match no mask.
      String said = Texts.brief(secrets.mask(child.lastWords()), 400);
      throw Connecting.cannotConnect(
              setting + " failed with exit status " + status + (said.isEmpty() ? "." : ": " + said))
          .withHint(
              status == 127
                  ? "Desktop clients start this server with a short PATH: give the program's full path, or run setup again."
                  : "");
    }
    if (lines.size() != 1) {
      throw misprinted(lines.isEmpty() ? "nothing" : lines.size() + " lines");
    }
    return new Secret(lines.get(0));
  }

  private ToolException misprinted(String what) {
    return Connecting.cannotConnect(
        setting + " printed " + what + ". It must print the password alone, on one line.");
  }

  private String tooSlow() {
    return setting
        + " did not end within "
        + limitMillis
        + " ms (DB_CONNECT_TIMEOUT_MS). It gets no input, so sign in with its program first.";
  }
}
