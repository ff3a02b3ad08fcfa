package mcpdb.connection.access;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import mcpdb.domain.target.Endpoint;

/** The way to a server on this machine through its Unix socket. */
public final class UnixSocket extends Relay {
  private final Path path;

  public UnixSocket(Path path) {
    this.path = path;
  }

  @Override
  public String label() {
    return path.toString();
  }

  @Override
  void prepare() {}

  @Override
  Link dial(Endpoint server) throws IOException {
    SocketChannel channel;
    try {
      channel = SocketChannel.open(UnixDomainSocketAddress.of(path));
    } catch (IOException e) {
      throw new IOException(
          "the socket "
              + path
              + " cannot be opened: "
              + e.getMessage()
              + ". Check the path, and that the server is running.",
          e);
    }
    return new Link() {
      @Override
      public int read(byte[] into) throws IOException {
        return channel.read(ByteBuffer.wrap(into));
      }

      @Override
      public void write(byte[] bytes, int length) throws IOException {
        channel.write(ByteBuffer.wrap(bytes, 0, length));
      }

      @Override
      public void close() throws IOException {
        channel.close();
      }
    };
  }
}
