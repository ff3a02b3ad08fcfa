package mcpdb.connection.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mcpdb.domain.text.Texts;

/**
 * Builds command lines with which ssh never prompts and never accepts an unknown host key, on any
 * hop.
 */
final class SshCommand {
  /** For an ssh that the user's own ProxyCommand starts, which no option of ours reaches. */
  static final Map<String, String> NO_PROMPT =
      Map.of("SSH_ASKPASS_REQUIRE", "force", "SSH_ASKPASS", "false");

  private static final List<String> OPTIONS =
      List.of(
          Texts.words(
              """
  -oBatchMode=yes -oStrictHostKeyChecking=yes -oClearAllForwardings=yes -oForwardAgent=no
  -oForwardX11=no -oPermitLocalCommand=no -oRemoteCommand=none -oRequestTTY=no -oLogLevel=INFO
  -oControlPersist=no -oServerAliveInterval=5 -oServerAliveCountMax=3"""));
  private static final int MOST_HOPS = 6;

  private final Launcher launcher;
  private final int limitMillis;

  SshCommand(Launcher launcher, int limitMillis) {
    this.launcher = launcher;
    this.limitMillis = limitMillis;
  }

  /**
   * The program and its options, for one host. The caller adds what to do there, and then the host.
   */
  List<String> options(SshHost host) throws IOException {
    return options(host, "", 0);
  }

  /**
   * ssh passes no option on to a jump host, so each ProxyJump is spelt out as the ProxyCommand that
   * it stands for.
   *
   * @param before the jump hosts that a list puts before this one, in place of its own
   */
  private List<String> options(SshHost host, String before, int hops) throws IOException {
    if (hops > MOST_HOPS) {
      throw new IOException("its jump hosts lead in a circle, or are more than " + MOST_HOPS);
    }
    List<String> words = new ArrayList<>(List.of(program()));
    words.addAll(OPTIONS);
    words.add("-oConnectTimeout=" + (limitMillis / 1000 + 1));
    Map<String, String> config = configuration(host);
    String jumps = before.isEmpty() ? config.getOrDefault("proxyjump", "none") : before;
    if (!jumps.equals("none")) {
      int comma = jumps.lastIndexOf(',');
      SshHost jump =
          SshHost.parse(jumps.substring(comma + 1))
              .orElseThrow(() -> new IOException("its ProxyJump is not a list of user@host:port"));
      List<String> proxy =
          new ArrayList<>(options(jump, jumps.substring(0, Math.max(0, comma)), hops + 1));
      proxy.addAll(
          List.of(
              "-oControlMaster=no",
              "-W",
              "[" + config.get("hostname") + "]:" + config.get("port")));
      proxy.addAll(jump.arguments());
      words.add(
          "-oProxyCommand="
              + proxy.stream().map(SshCommand::quote).collect(joining(" ")).replace("%", "%%"));
    }
    return words;
  }

  /** Whether the user keeps a login to the host open, as after typing a one-time code. */
  boolean hasMaster(SshHost host) throws IOException {
    Child check = start(List.of(program(), "-O", "check"), host);
    return check.finish(limitMillis) && check.process().exitValue() == 0;
  }

  Child start(List<String> words, SshHost host) throws IOException {
    return launcher.start(
        Stream.concat(words.stream(), host.arguments().stream()).toList(), NO_PROMPT);
  }

  private Map<String, String> configuration(SshHost host) throws IOException {
    Child listing = start(List.of(program(), "-G"), host);
    if (!listing.finish(limitMillis) || listing.process().exitValue() != 0) {
      throw new IOException("its configuration cannot be read: " + listing.lastWords());
    }
    Map<String, String> config = new HashMap<>();
    new String(listing.output(), UTF_8)
        .lines()
        .map(line -> line.split(" ", 2))
        .filter(parts -> parts.length == 2)
        .forEach(parts -> config.put(parts[0], parts[1]));
    return config;
  }

  private String program() throws IOException {
    return launcher
        .find("ssh")
        .orElseThrow(() -> new IOException("the program ssh is not on the PATH"))
        .toString();
  }

  private static String quote(String word) {
    return Launcher.WINDOWS
        ? '"' + word.replace("\"", "\\\"") + '"'
        : "'" + word.replace("'", "'\\''") + "'";
  }
}
