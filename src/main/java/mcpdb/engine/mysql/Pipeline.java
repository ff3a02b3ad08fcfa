package mcpdb.engine.mysql;

import com.mysql.cj.NativeSession;
import com.mysql.cj.PreparedQuery;
import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.JdbcStatement;
import com.mysql.cj.protocol.FullReadInputStream;
import com.mysql.cj.protocol.Message;
import com.mysql.cj.protocol.MessageSender;
import com.mysql.cj.protocol.SocketConnection;
import com.mysql.cj.protocol.a.NativeMessageBuilder;
import com.mysql.cj.protocol.a.NativePacketPayload;
import com.mysql.cj.protocol.a.NativeProtocol;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;

/**
 * Writes several statements to the socket at once, each in a packet of its own, so that they cost
 * one round trip although the connection takes no multi-statements. Connector/J then runs them one
 * by one as usual, and what it would send is checked against what was sent.
 */
final class Pipeline implements MessageSender<NativePacketPayload> {
  /**
   * The server stops reading while it waits to send a result, so all of it must fit the socket's
   * buffers.
   */
  private static final int MOST_BYTES = 48_000;

  private final JdbcConnection connection;
  private final NativeProtocol protocol;
  private final MessageSender<NativePacketPayload> sender;
  private final Queue<byte[]> ahead = new ArrayDeque<>();

  Pipeline(JdbcConnection connection) throws SQLException {
    this.connection = connection;
    this.protocol = ((NativeSession) connection.getSession()).getProtocol();
    this.sender = protocol.getPacketSender().undecorateAll();
    protocol.applyPacketDecorators(this, protocol.getPacketReader().undecorateAll());
    SocketConnection socket = protocol.getSocketConnection();
    try {
      socket.setMysqlInput(
          new FullReadInputStream(socket.getMysqlInput()) {
            /** Before each statement the driver throws away what has already arrived. */
            @Override
            public int available() throws IOException {
              return isAhead() ? 0 : super.available();
            }
          });
    } catch (IOException e) {
      throw broken(e);
    }
  }

  /**
   * Sends the statements, which the driver must then be given in the same order. If they are too
   * long, it leaves the sending to the driver.
   */
  void sendAhead(List<Script.Step> steps) throws SQLException {
    if (steps.stream().mapToLong(step -> step.sql().length()).sum() > MOST_BYTES) {
      return;
    }
    List<byte[]> payloads = new ArrayList<>();
    ByteArrayOutputStream packets = new ByteArrayOutputStream();
    for (Script.Step step : steps) {
      byte[] payload = payload(step);
      payloads.add(payload);
      // Three bytes of length, and the sequence number 0.
      packets.writeBytes(
          ByteBuffer.allocate(4).order(ByteOrder.LITTLE_ENDIAN).putInt(payload.length).array());
      packets.writeBytes(payload);
    }
    if (packets.size() > MOST_BYTES) {
      return;
    }
    try {
      OutputStream out = protocol.getSocketConnection().getMysqlOutput();
      packets.writeTo(out);
      out.flush();
    } catch (IOException e) {
      throw broken(e);
    }
    ahead.addAll(payloads);
  }

  private byte[] payload(Script.Step step) throws SQLException {
    if (step.binds().isEmpty()) {
      return bytes(
          ((NativeMessageBuilder) protocol.getMessageBuilder())
              .buildComQuery(
                  null,
                  connection.getSession(),
                  step.sql(),
                  connection
                      .getPropertySet()
                      .getStringProperty(PropertyKey.characterEncoding)
                      .getValue()));
    }
    try (PreparedStatement statement = connection.prepareStatement(step.sql())) {
      for (int i = 0; i < step.binds().size(); i++) {
        statement.setString(i + 1, step.binds().get(i));
      }
      PreparedQuery query = (PreparedQuery) ((JdbcStatement) statement).getQuery();
      return bytes(query.fillSendPacket(query.getQueryBindings()));
    }
  }

  private static byte[] bytes(Message packet) {
    return Arrays.copyOf(packet.getByteBuffer(), packet.getPosition());
  }

  private static SQLException broken(IOException cause) {
    return new SQLException(cause.getMessage(), "08S01", cause);
  }

  /** Whether the server has statements whose answers the driver has not begun to read. */
  boolean isAhead() {
    return !ahead.isEmpty();
  }

  @Override
  public void send(byte[] packet, int length, byte sequence) throws IOException {
    byte[] sent = ahead.poll();
    if (sent == null) {
      sender.send(packet, length, sequence);
    } else if (!Arrays.equals(sent, 0, sent.length, packet, 0, length)) {
      throw new IOException("the driver is out of step with the statements that were sent ahead");
    }
  }

  @Override
  public MessageSender<NativePacketPayload> undecorateAll() {
    return this;
  }

  @Override
  public MessageSender<NativePacketPayload> undecorate() {
    return this;
  }
}
