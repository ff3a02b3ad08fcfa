package mcpdb.connection;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import mcpdb.testing.LocalServer;
import mcpdb.testing.McpClient;
import mcpdb.testing.Programs;
import mcpdb.testing.Run;
import mcpdb.testing.Urls;

/** A real sshd on loopback, and an ssh that reads this test's configuration and keys alone. */
public final class Bastion implements AutoCloseable {
  /** Only the bastion resolves these, both to 127.0.0.1. */
  public static final String NAME = "db.bastion.test";

  static final String OTHER_NAME = "other.bastion.test";

  final Path folder;
  private final LocalServer sshd;

  public Bastion(Path folder, String... sshdArguments) throws IOException {
    this.folder = folder;
    Path ssh = Programs.debian("ssh", "openssh-client");
    Run keys =
        Run.of(
            new ProcessBuilder(
                    "bash",
                    "-ec",
                    "for key in host_key id stranger; do ssh-keygen -q -t ed25519 -N '' -f $key; done; cp id.pub authorized_keys")
                .directory(folder.toFile()),
            "");
    assertThat(keys.status()).as(keys.err()).isZero();
    Files.writeString(
        folder.resolve("hosts"), "127.0.0.1 " + NAME + "\n127.0.0.1 " + OTHER_NAME + "\n");
    sshd =
        new LocalServer(
            "sshd",
            Stream.concat(Stream.of(folder.toString()), Stream.of(sshdArguments))
                .toArray(String[]::new));
    Files.writeString(
        folder.resolve("known_hosts"),
        "right "
            + Files.readString(folder.resolve("host_key.pub"))
            + "wrong "
            + Files.readString(folder.resolve("stranger.pub")));
    // The lax settings at the end are ones that the server must overrule.
    Files.writeString(
        folder.resolve("config"),
        """
  Host inner
    HostName NAME
    ProxyJump bastion
  Host innermost
    HostName NAME
    ProxyJump bastion,hop
  Host hop
    HostName NAME
  Host behind-unknown
    ProxyJump unknown
  Host circle
    ProxyJump round
  Host round
    ProxyJump circle
  Host unknown
    HostKeyAlias never-seen
  Host changed
    HostKeyAlias wrong
  Host keyless
    IdentityFile FOLDER/stranger
  Host shared
    ControlPath FOLDER/master
  Host * !keyless
    IdentityFile FOLDER/id
  Host *
    HostName 127.0.0.1
    Port PORT
    User USER
    HostKeyAlias right
    IdentitiesOnly yes
    IdentityAgent none
    UserKnownHostsFile FOLDER/known_hosts
    GlobalKnownHostsFile /dev/null
    StrictHostKeyChecking no
    DynamicForward FOLDER/proxy
  """
            .replace("NAME", NAME)
            .replace("PORT", String.valueOf(sshd.port()))
            .replace("USER", user())
            .replace("FOLDER", folder.toString()));
    Files.writeString(ssh(), "#!/bin/sh\nexec '" + ssh + "' -F '" + folder + "/config' \"$@\"\n");
    Files.setPosixFilePermissions(ssh(), PosixFilePermissions.fromString("rwx------"));
  }

  Path ssh() {
    return folder.resolve("ssh");
  }

  String user() {
    return URI.create(sshd.url()).getUserInfo();
  }

  int port() {
    return sshd.port();
  }

  /** The jar with these settings, the test's own home, and this ssh alone on its PATH. */
  public McpClient client(Map<String, String> settings) {
    Map<String, String> all =
        new HashMap<>(
            Map.of(
                "HOME",
                folder.toString(),
                "PATH",
                folder.toString(),
                "DB_CONNECT_TIMEOUT_MS",
                "30000"));
    all.putAll(settings);
    return McpClient.start(McpClient.Mode.JAR, all);
  }

  /** The URL of a server on loopback, by a name. */
  public static String named(String url, String name) {
    return Urls.withAddress(url, name + ":" + Urls.target(url).endpoints().get(0).port());
  }

  @Override
  public void close() {
    sshd.close();
  }
}
