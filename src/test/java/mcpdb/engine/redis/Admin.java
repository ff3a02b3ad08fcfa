package mcpdb.engine.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.testing.Urls;

/** A test's own connection, which shares no code with the driver under test. */
public final class Admin implements AutoCloseable {
  private final Socket socket;
  private final InputStream in;

  public Admin(String url) {
    ConnectionTarget target = Urls.target(url);
    try {
      socket = new Socket(target.endpoints().get(0).host(), target.endpoints().get(0).port());
      socket.setSoTimeout(120_000);
      in = new BufferedInputStream(socket.getInputStream());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (!target.credential().current().isEmpty()) {
      run(
          "AUTH",
          target.user().isEmpty() ? "default" : target.user(),
          target.credential().current().reveal());
    }
    run("SELECT", target.database());
  }

  /** One command on a connection of its own. */
  public static Object once(String url, Object... words) {
    try (Admin admin = new Admin(url)) {
      return admin.run(words);
    }
  }

  /** Commands whose words hold no spaces. */
  public void script(String... lines) {
    Stream.of(lines).forEach(line -> run((Object[]) line.split(" ", -1)));
  }

  /** Runs a Lua statement for each {@code i} from 1 to {@code count}. */
  public void repeat(int count, String statement) {
    run("EVAL", "for i = 1, " + count + " do " + statement + " end", 0);
  }

  public Object run(Object... words) {
    send(words);
    try {
      return read();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Without waiting for the answer. */
  public void send(Object... words) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes(("*" + words.length + "\r\n").getBytes(UTF_8));
    for (Object word : words) {
      byte[] bytes = word instanceof byte[] raw ? raw : word.toString().getBytes(UTF_8);
      out.writeBytes(("$" + bytes.length + "\r\n").getBytes(UTF_8));
      out.writeBytes(bytes);
      out.writeBytes("\r\n".getBytes(UTF_8));
    }
    try {
      out.writeTo(socket.getOutputStream());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Object read() throws IOException {
    int type = in.read();
    StringBuilder line = new StringBuilder();
    for (int c = in.read(); c != '\n'; c = in.read()) {
      if (c < 0) {
        throw new IOException("the server hung up");
      }
      line.append((char) c);
    }
    String text = line.toString().strip();
    assertThat((char) type).as(text).isNotEqualTo('-');
    if (type == '$' && !text.equals("-1")) {
      String value = new String(in.readNBytes(Integer.parseInt(text)), UTF_8);
      in.skipNBytes(2);
      return value;
    }
    if (type == '*') {
      List<Object> elements = new ArrayList<>();
      for (int left = Integer.parseInt(text); left > 0; left--) {
        elements.add(read());
      }
      return elements;
    }
    return text;
  }

  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
