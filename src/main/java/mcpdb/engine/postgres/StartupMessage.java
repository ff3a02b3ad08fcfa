package mcpdb.engine.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/**
 * Corrects pgjdbc's start-up message, for which it has no switch. The JVM's time zone in it would
 * override the server's, which an ordinary account then has no way to read.
 */
final class StartupMessage {
  /** The message's length and the protocol's version. */
  private static final int HEADER_BYTES = 8;

  private static final int PROTOCOL = 3;

  private final String clientEncoding;
  private volatile boolean corrected;

  StartupMessage(String clientEncoding) {
    this.clientEncoding = clientEncoding;
  }

  boolean wasCorrected() {
    return corrected;
  }

  /** The driver sends the message in one write. A request for TLS and TLS's own records pass. */
  OutputStream filter(OutputStream socket) {
    return new FilterOutputStream(socket) {
      private boolean started;

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        if (!started && isStartup(ByteBuffer.wrap(bytes, offset, length))) {
          started = true;
          out.write(correct(ByteBuffer.wrap(bytes, offset, length).slice()));
          corrected = true;
        } else {
          out.write(bytes, offset, length);
        }
      }
    };
  }

  private static boolean isStartup(ByteBuffer bytes) {
    int length = bytes.remaining();
    return length > HEADER_BYTES && bytes.getInt() == length && bytes.getShort() == PROTOCOL;
  }

  private byte[] correct(ByteBuffer message) {
    int version = message.getInt(Integer.BYTES);
    // Latin-1 keeps every byte as it is.
    String[] fields = ISO_8859_1.decode(message.position(HEADER_BYTES)).toString().split("\0", -1);
    StringBuilder kept = new StringBuilder();
    for (int i = 0; !fields[i].isEmpty(); i += 2) {
      String name = fields[i];
      if (!name.equals("TimeZone")) {
        String value = name.equals("client_encoding") ? clientEncoding : fields[i + 1];
        kept.append(name).append('\0').append(value).append('\0');
      }
    }
    byte[] body = kept.append('\0').toString().getBytes(ISO_8859_1);
    int length = HEADER_BYTES + body.length;
    return ByteBuffer.allocate(length).putInt(length).putInt(version).put(body).array();
  }
}
