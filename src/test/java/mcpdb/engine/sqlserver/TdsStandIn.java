package mcpdb.engine.sqlserver;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import mcpdb.domain.call.Threads;
import mcpdb.testing.TestAuthority;

/**
 * Speaks enough TDS for the real driver to log in, records what it is sent, and answers from a
 * script. It understands no SQL.
 */
final class TdsStandIn implements AutoCloseable {
  /** In the statement that looks names up, which only an answer to this very part serves. */
  static final String DEFINITIONS = "AS mention";

  static final String ATTENTION = "<attention>";

  private static final int BATCH = 1;
  private static final int RESPONSE = 4;
  private static final int CANCEL = 6;
  private static final int LOGIN = 16;
  private static final int PRELOGIN = 18;
  private static final int PACKET = 4000;

  /** What a client said at login. */
  record Login(
      String user, String application, String database, boolean encrypted, boolean readIntent) {}

  private record Message(int type, ByteArrayOutputStream content) {
    byte[] body() {
      return content.toByteArray();
    }
  }

  final List<Login> logins = new CopyOnWriteArrayList<>();

  /** Each login message whole, as text. */
  final List<String> loginTexts = new CopyOnWriteArrayList<>();

  final List<String> received = new CopyOnWriteArrayList<>();

  /** Whether cancellations go unanswered too, as on a stalled link. */
  volatile boolean frozen;

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final SSLContext tls;
  volatile Function<String, TdsTokens> script = batch -> new TdsTokens();
  private volatile Supplier<TdsTokens> loginAnswer = TdsTokens::loginAccepted;

  /** With TLS it presents the {@link TestAuthority}'s certificate. */
  TdsStandIn(boolean offersTls) throws IOException, GeneralSecurityException {
    tls = offersTls ? TestAuthority.get().serverContext() : null;
    Threads.daemon("stand-in", this::accept).start();
  }

  String url() {
    return "sqlserver://app:secret-1@127.0.0.1:" + listener.getLocalPort() + "/shop";
  }

  /** The answer to each batch that holds {@code part}; null for none until it is cancelled. */
  void answer(String part, Supplier<TdsTokens> answer) {
    Function<String, TdsTokens> others = script;
    script =
        batch ->
            batch.contains(part) && batch.contains(DEFINITIONS) == part.equals(DEFINITIONS)
                ? answer.get()
                : others.apply(batch);
  }

  void rejectLogins(int code, String text) {
    loginAnswer = () -> new TdsTokens().message(code, 14, text);
  }

  void dropConnections() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    dropConnections();
  }

  private void accept() {
    try {
      while (true) {
        Socket socket = listener.accept();
        socket.setTcpNoDelay(true);
        sockets.add(socket);
        Threads.daemon("stand-in", () -> serve(socket)).start();
      }
    } catch (IOException e) {
      // The test has closed the listener.
    }
  }

  private void serve(Socket socket) {
    try (socket) {
      Socket link = negotiate(socket);
      boolean unanswered = false;
      while (true) {
        Message message = read(link.getInputStream());
        if (message.type() == LOGIN) {
          loginTexts.add(new String(message.body(), ISO_8859_1).replace("\0", ""));
          logins.add(login(message.body(), link instanceof SSLSocket));
          write(link.getOutputStream(), RESPONSE, loginAnswer.get().finish());
        } else if (message.type() == CANCEL) {
          received.add(ATTENTION);
          if (frozen) {
            continue;
          }
          if (unanswered) {
            write(link.getOutputStream(), RESPONSE, new TdsTokens().finish());
          }
          write(link.getOutputStream(), RESPONSE, TdsTokens.attentionAcknowledged());
        } else {
          String text = text(message);
          received.add(text);
          TdsTokens answer = script.apply(text);
          unanswered = answer == null;
          if (!unanswered) {
            write(link.getOutputStream(), RESPONSE, answer.finish());
          }
        }
      }
    } catch (IOException e) {
      // The client has gone.
    }
  }

  private Socket negotiate(Socket socket) throws IOException {
    int first = socket.getInputStream().read();
    InputStream consumed = new ByteArrayInputStream(new byte[] {(byte) first});
    boolean strict = first != PRELOGIN;
    Socket link = strict ? tls.getSocketFactory().createSocket(socket, consumed, true) : socket;
    read(
        strict
            ? link.getInputStream()
            : new SequenceInputStream(consumed, socket.getInputStream()));
    byte encryption = (byte) (tls == null || strict ? 2 : 3);
    write(
        link.getOutputStream(),
        RESPONSE,
        new byte[] {0, 0, 11, 0, 6, 1, 0, 17, 0, 1, -1, 16, 0, 0, 0, 0, 0, encryption});
    if (tls == null || strict) {
      return link;
    }
    Tunnel tunnel = new Tunnel(socket);
    SSLSocket secure = (SSLSocket) tls.getSocketFactory().createSocket(tunnel, null, 0, true);
    secure.setUseClientMode(false);
    secure.setEnabledProtocols(new String[] {"TLSv1.2"});
    secure.startHandshake();
    tunnel.sendFlight();
    tunnel.handshaking = false;
    return secure;
  }

  private static Login login(byte[] body, boolean encrypted) {
    ByteBuffer fields = ByteBuffer.wrap(body).order(ByteOrder.LITTLE_ENDIAN);
    IntFunction<String> text =
        at -> new String(body, fields.getShort(at), 2 * fields.getShort(at + 2), UTF_16LE);
    return new Login(
        text.apply(40), text.apply(48), text.apply(68), encrypted, (body[26] & 0x20) != 0);
  }

  /** A procedure call's parameters are not decoded, but its texts show through. */
  private static String text(Message message) {
    byte[] body = message.body();
    int headers = ByteBuffer.wrap(body).order(ByteOrder.LITTLE_ENDIAN).getInt();
    return message.type() == BATCH
        ? new String(body, headers, body.length - headers, UTF_16LE)
        : new String(body, ISO_8859_1).replace("\0", "");
  }

  private static Message read(InputStream stream) throws IOException {
    DataInputStream in = new DataInputStream(stream);
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    while (true) {
      int type = in.readUnsignedByte();
      boolean last = (in.readUnsignedByte() & 1) != 0;
      int length = in.readUnsignedShort();
      in.readInt();
      body.writeBytes(in.readNBytes(length - 8));
      if (last) {
        return new Message(type, body);
      }
    }
  }

  private static void write(OutputStream out, int type, byte[] body) throws IOException {
    for (int at = 0; at < body.length; at += PACKET) {
      int length = Math.min(PACKET, body.length - at);
      out.write(
          ByteBuffer.allocate(8 + length)
              .put((byte) type)
              .put((byte) (at + length == body.length ? 1 : 0))
              .putShort((short) (8 + length))
              .putInt(0)
              .put(body, at, length)
              .array());
    }
  }

  /** Before TDS 8 the TLS handshake travels inside pre-login packets, and all after it bare. */
  private static final class Tunnel extends Socket {
    private final Socket socket;
    private InputStream unwrapped = InputStream.nullInputStream();
    private final ByteArrayOutputStream flight = new ByteArrayOutputStream();
    private volatile boolean handshaking = true;

    Tunnel(Socket socket) {
      this.socket = socket;
    }

    /** A server answers each message with one, however many TLS records that takes. */
    void sendFlight() throws IOException {
      TdsStandIn.write(socket.getOutputStream(), PRELOGIN, flight.toByteArray());
      flight.reset();
    }

    @Override
    public boolean isConnected() {
      return true;
    }

    @Override
    public InputStream getInputStream() throws IOException {
      return new FilterInputStream(socket.getInputStream()) {
        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
          if (handshaking && unwrapped.available() == 0) {
            sendFlight();
            unwrapped = new ByteArrayInputStream(TdsStandIn.read(in).body());
          }
          return (handshaking ? unwrapped : in).read(bytes, offset, length);
        }
      };
    }

    @Override
    public OutputStream getOutputStream() throws IOException {
      return new FilterOutputStream(socket.getOutputStream()) {
        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
          if (handshaking) {
            flight.write(bytes, offset, length);
          } else {
            out.write(bytes, offset, length);
          }
        }
      };
    }
  }
}
