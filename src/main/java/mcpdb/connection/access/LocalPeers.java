package mcpdb.connection.access;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells whose a loopback connection is, from the table of sockets that Linux keeps. */
final class LocalPeers {
  private static final List<Path> TABLES =
      List.of(Path.of("/proc/net/tcp6"), Path.of("/proc/net/tcp"));
  private static final String ESTABLISHED = "01";

  /** A table that changes while it is read may skip a row. */
  private static final int READINGS = 3;

  private LocalPeers() {}

  /**
   * Whether the far end belongs to this process's user. True on a system that has no such table.
   */
  static boolean isOwn(Socket accepted) {
    if (!accepted.getInetAddress().equals(accepted.getLocalAddress())) {
      return false;
    }
    String near = address(accepted.getLocalPort());
    String far = address(accepted.getPort());
    boolean listed = false;
    for (int i = 0; i < READINGS; i++) {
      List<String[]> rows = rows(near);
      Optional<String> ours =
          rows.stream()
              .filter(row -> row[1].endsWith(near) && row[2].endsWith(":0000"))
              .map(row -> row[7])
              .findFirst();
      Optional<String> theirs =
          rows.stream()
              .filter(
                  row ->
                      row[1].endsWith(far) && row[2].endsWith(near) && row[3].equals(ESTABLISHED))
              .map(row -> row[7])
              .findFirst();
      if (ours.isPresent() && theirs.isPresent()) {
        return ours.equals(theirs);
      }
      listed |= !rows.isEmpty();
    }
    return !listed;
  }

  /** 127.0.0.1 and a port, as the tables spell them. */
  private static String address(int port) {
    return String.format(Locale.ROOT, "0100007F:%04X", port);
  }

  /** The cells are a number, both addresses, the state, three counters and the user's id. */
  private static List<String[]> rows(String address) {
    List<String[]> rows = new ArrayList<>();
    for (Path table : TABLES) {
      try (Stream<String> lines = Files.lines(table)) {
        lines
            .filter(line -> line.contains(address))
            .forEach(line -> rows.add(line.strip().split("\\s+", -1)));
      } catch (IOException | UncheckedIOException e) {
        // Other systems have neither table, and one without IPv6 lacks the first.
      }
    }
    return rows;
  }
}
