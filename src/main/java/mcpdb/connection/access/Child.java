package mcpdb.connection.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import mcpdb.domain.call.Threads;

/**
 * A program that was started. Its output is read only as far as it has arrived, since a process of
 * its own may hold the pipes open long after it has ended.
 */
final class Child {
  static final int MOST_BYTES = 65_536;
  private static final int LINES_QUOTED = 3;

  private final Process process;
  private final ByteArrayOutputStream output = new ByteArrayOutputStream();
  private String errors = "";

  Child(Process process) {
    this.process = process;
  }

  Process process() {
    return process;
  }

  /**
   * Gives it no input, and returns whether it ended in time. One that does not, or prints too much,
   * is killed.
   */
  boolean finish(int millis) throws IOException {
    process.getOutputStream().close();
    Threads.await(
        millis,
        () -> {
          collect();
          return !process.isAlive() || output.size() > MOST_BYTES;
        });
    boolean ended = !process.isAlive();
    if (!ended) {
      List<ProcessHandle> its = process.descendants().toList();
      process.destroyForcibly();
      its.forEach(ProcessHandle::destroyForcibly);
    }
    collect();
    return ended;
  }

  private void collect() {
    output.writeBytes(arrived(process.getInputStream()));
    errors();
  }

  byte[] output() {
    return output.toByteArray();
  }

  /** The end of what it has written to its standard error. */
  synchronized String errors() {
    errors += new String(arrived(process.getErrorStream()), UTF_8);
    errors = errors.substring(Math.max(0, errors.length() - MOST_BYTES));
    return errors;
  }

  /** Its last few lines of complaint, as one. */
  String lastWords() {
    List<String> lines =
        errors().lines().map(String::strip).filter(line -> !line.isEmpty()).toList();
    return String.join(" ", lines.subList(Math.max(0, lines.size() - LINES_QUOTED), lines.size()));
  }

  private static byte[] arrived(InputStream in) {
    try {
      return in.readNBytes(in.available());
    } catch (IOException e) {
      return new byte[0];
    }
  }
}
