package mcpdb.connection.access;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import mcpdb.domain.call.Threads;
import mcpdb.domain.target.Endpoint;
import mcpdb.domain.text.Texts;
import mcpdb.schema.join.Link;
import org.jspecify.annotations.Nullable;

/**
 * {@code DB_SSH}: the way through a bastion, by the system's ssh. Each connection is an {@code ssh
 * -W}, so the bastion resolves the name and ssh listens on no port. They share one login, except on
 * Windows, whose ssh cannot.
 */
public final class SshTunnel extends Relay {
  /**
   * Becomes the command, and leaves behind a watcher of the pipe from this process, which closes
   * however this process ends. $0 is the control socket's folder.
   */
  private static final String UNTIL_INPUT_ENDS =
      "exec 3<&0; (trap '' HUP INT TERM; read _ <&3; kill $$; rm -f \"$0\"/s*; rmdir \"$0\") >/dev/null 2>&1 & exec \"$@\" </dev/null 3<&-";

  private static final Pattern OPEN_FAILED =
      Pattern.compile("open failed: (?:connect failed: )?(.*)");
  private static final int GOODBYE_MILLIS = 2000;

  /**
   * @param master null where the login is not ours to keep
   */
  private record Login(List<String> options, @Nullable Child master, @Nullable Path socket) {
    boolean isOpen() {
      return master != null && master.process().isAlive() && Files.exists(requireNonNull(socket));
    }
  }

  private final String setting;
  private final SshHost bastion;
  private final SshCommand ssh;
  private final int limitMillis;
  private final boolean hasAgent;
  private @Nullable Login login;
  private volatile boolean loggingIn;

  public SshTunnel(String setting, SshHost bastion, Launcher launcher, int limitMillis) {
    this.setting = setting;
    this.bastion = bastion;
    this.ssh = new SshCommand(launcher, limitMillis);
    this.limitMillis = limitMillis;
    this.hasAgent = Launcher.WINDOWS || launcher.hasVariable("SSH_AUTH_SOCK");
  }

  @Override
  public String label() {
    return bastion.host();
  }

  @Override
  public Optional<String> delay() {
    return loggingIn ? Optional.of(failed(noAnswer())) : Optional.empty();
  }

  @Override
  void prepare() throws IOException {
    login();
  }

  private synchronized Login login() throws IOException {
    if (login != null && login.isOpen()) {
      return login;
    }
    loggingIn = true;
    try {
      if (login != null && login.master() != null) {
        login.master().process().getOutputStream().close();
      }
      List<String> options = ssh.options(bastion);
      login =
          Launcher.WINDOWS || ssh.hasMaster(bastion)
              ? new Login(options, null, null)
              : startMaster(options);
      return login;
    } catch (IOException e) {
      login = null;
      throw new IOException(failed(String.valueOf(e.getMessage())), e);
    } finally {
      loggingIn = false;
    }
  }

  private Login startMaster(List<String> options) throws IOException {
    // Only its owner can enter a temporary folder.
    Path folder = Files.createTempDirectory("ssh");
    Path socket = folder.resolve("s");
    List<String> shared = new ArrayList<>(options);
    shared.addAll(List.of("-S", socket.toString()));
    List<String> words =
        new ArrayList<>(List.of("/bin/sh", "-c", UNTIL_INPUT_ENDS, folder.toString()));
    words.addAll(shared);
    words.addAll(List.of("-oControlMaster=yes", "-N"));
    Child master = ssh.start(words, bastion);
    Login started = new Login(shared, master, socket);
    Threads.await(limitMillis, () -> started.isOpen() || !master.process().isAlive());
    if (!started.isOpen()) {
      String reason = master.process().isAlive() ? noAnswer() : complaint(master);
      master.process().getOutputStream().close();
      throw new IOException(reason);
    }
    return started;
  }

  @Override
  Link dial(Endpoint server) throws IOException {
    Login current = login();
    List<String> words = new ArrayList<>(current.options());
    words.addAll(List.of("-oControlMaster=no", "-W", "[" + server.host() + "]:" + server.port()));
    Child child = ssh.start(words, bastion);
    Process process = child.process();
    return new Link() {
      @Override
      public int read(byte[] into) throws IOException {
        return process.getInputStream().read(into);
      }

      @Override
      public void write(byte[] bytes, int length) throws IOException {
        process.getOutputStream().write(bytes, 0, length);
        process.getOutputStream().flush();
      }

      @Override
      public Optional<String> fault() {
        return faultOf(child, current.master(), server);
      }

      /** ssh gets a moment to deliver the driver's goodbye. */
      @Override
      public void close() throws IOException {
        Future<?> unused = Threads.after(GOODBYE_MILLIS, process::destroy);
        process.getOutputStream().close();
      }
    };
  }

  private Optional<String> faultOf(Child child, @Nullable Child master, Endpoint server) {
    // While ssh lives on, the end that it passed along was the server's.
    if (!Threads.await(GOODBYE_MILLIS / 2, () -> !child.process().isAlive())
        || child.process().exitValue() != 255) {
      return Optional.empty();
    }
    boolean refused = child.errors().contains("refused by peer");
    Optional<String> reason =
        OPEN_FAILED
            .matcher(refused && master != null ? master.errors() : child.errors())
            .results()
            .map(found -> found.group(1))
            .reduce((first, last) -> last);
    if (reason.isEmpty() && !refused) {
      return Optional.of(failed(complaint(child)));
    }
    String why = Texts.brief(reason.orElse("it gave no reason"), 200);
    return Optional.of(
        "ssh logged in to "
            + label()
            + ", which could not reach "
            + server
            + ": "
            + why
            + ". "
            + (why.contains("prohibited")
                ? "Its sshd must allow forwarding to that address (AllowTcpForwarding, PermitOpen)."
                : "Give the host and port as the bastion knows them, and check that the server is running."));
  }

  /** A jump host's complaint comes before those of the hops that depend on it. */
  private static String complaint(Child child) {
    String all = child.errors();
    return all.contains("Host key verification failed")
        ? "a host key on the way is "
            + (all.contains("HAS CHANGED") ? "not the one in known_hosts" : "unknown")
            + ", and this server never accepts one"
        : Texts.brief(child.lastWords(), 400);
  }

  private String noAnswer() {
    return "no answer within " + limitMillis + " ms (DB_CONNECT_TIMEOUT_MS)";
  }

  private String failed(String reason) {
    return "ssh to the bastion "
        + label()
        + " ("
        + setting
        + ") failed, so the database was not tried: "
        + reason.replaceFirst("\\.$", "")
        + ". Check that \"ssh "
        + bastion.typed()
        + "\" logs in from a terminal without asking anything."
        + (reason.contains("Permission denied") && !hasAgent
            ? " The client started this server without SSH_AUTH_SOCK, so name your agent as IdentityAgent in ~/.ssh/config."
            : "");
  }
}
