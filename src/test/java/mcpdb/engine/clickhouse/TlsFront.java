package mcpdb.engine.clickhouse;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import mcpdb.domain.Endpoint;
import mcpdb.domain.Threads;
import mcpdb.testing.TestAuthority;

/** Serves TLS on loopback in front of the test build, which has no HTTPS port. */
final class TlsFront implements AutoCloseable {
  private final ServerSocket listener;

  TlsFront(TestAuthority authority, Endpoint server) throws IOException, GeneralSecurityException {
    byte[] key =
        Base64.getMimeDecoder()
            .decode(Files.readString(authority.key()).replaceAll("-----[A-Z ]+-----", ""));
    Certificate certificate =
        CertificateFactory.getInstance("X.509")
            .generateCertificate(
                new ByteArrayInputStream(Files.readAllBytes(authority.certificate())));
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    store.setKeyEntry(
        "server",
        KeyFactory.getInstance("RSA").generatePrivate(new PKCS8EncodedKeySpec(key)),
        new char[0],
        new Certificate[] {certificate});
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(store, new char[0]);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), null, null);
    listener =
        context
            .getServerSocketFactory()
            .createServerSocket(0, 50, InetAddress.getLoopbackAddress());
    Threads.start("tls", () -> accept(server));
  }

  String address() {
    return "127.0.0.1:" + listener.getLocalPort();
  }

  private void accept(Endpoint server) {
    try {
      while (true) {
        Socket client = listener.accept();
        Socket upstream = new Socket(server.host(), server.port());
        Threads.start("tls up", () -> pump(client, upstream));
        Threads.start("tls down", () -> pump(upstream, client));
      }
    } catch (IOException e) {
      // The front was closed.
    }
  }

  private static void pump(Socket from, Socket to) {
    try (from;
        to) {
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException e) {
      // One side has gone, and the other follows.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
