package mcpdb.domain.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Optional;

/** Texts that come with the program. */
public final class Resources {
  private Resources() {}

  /** Its line ends are those of Unix, however the sources were checked out. */
  public static Optional<String> find(Class<?> owner, String name) {
    try (InputStream in = owner.getResourceAsStream(name)) {
      return in == null
          ? Optional.empty()
          : Optional.of(new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static String text(Class<?> owner, String name) {
    return find(owner, name).orElseThrow();
  }
}
