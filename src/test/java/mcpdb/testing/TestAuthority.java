package mcpdb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import mcpdb.domain.error.ErrorKind;

/**
 * A certificate authority made for one test run, and a server certificate from it for {@code
 * localhost} alone. The files are PEM.
 */
public record TestAuthority(
    Path authority, Path otherAuthority, Path certificate, Path key, Path certificateAndKey) {
  private static TestAuthority shared;

  public static synchronized TestAuthority get() throws IOException {
    if (shared == null) {
      Path folder = Files.createTempDirectory("authority");
      String newKey = "openssl req -x509 -newkey rsa:2048 -nodes -days 2 ";
      // Servers run as nobody when the tests run as root, and PostgreSQL wants its key private.
      Run run =
          Run.of(
              new ProcessBuilder(
                      "bash",
                      "-ec",
                      String.join(
                          "\n",
                          newKey + "-subj /CN=authority -keyout ca.key -out ca.pem",
                          newKey + "-subj /CN=other -keyout other.key -out other.pem",
                          newKey
                              + "-subj /CN=localhost -keyout server.key -out server.pem -CA ca.pem -CAkey ca.key -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE",
                          "cat server.pem server.key >both.pem; chmod 755 .; chmod 600 server.key; ((EUID)) || chown nobody server.key"))
                  .directory(folder.toFile()),
              "");
      if (run.status() != 0) {
        throw Unavailable.because("openssl 3 could not make certificates: " + run.err());
      }
      shared =
          new TestAuthority(
              folder.resolve("ca.pem"),
              folder.resolve("other.pem"),
              folder.resolve("server.pem"),
              folder.resolve("server.key"),
              folder.resolve("both.pem"));
    }
    return shared;
  }

  /** For a server of a test's own that presents this certificate. */
  public SSLContext serverContext() throws IOException, GeneralSecurityException {
    byte[] encoded =
        Base64.getMimeDecoder().decode(Files.readString(key).replaceAll("-----[A-Z ]+-----", ""));
    Certificate own =
        CertificateFactory.getInstance("X.509")
            .generateCertificate(new ByteArrayInputStream(Files.readAllBytes(certificate)));
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    store.setKeyEntry(
        "server",
        KeyFactory.getInstance("RSA").generatePrivate(new PKCS8EncodedKeySpec(encoded)),
        new char[0],
        new Certificate[] {own});
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(store, new char[0]);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), null, null);
    return context;
  }

  /** Checks {@code verify-full} against a server that presents this certificate on 127.0.0.1. */
  public void assertVerifiedAt(String url) {
    int port = Urls.target(url).endpoints().get(0).port();
    String options = (url.contains("?") ? "&" : "?") + "sslmode=verify-full&sslrootcert=";
    String byName = Urls.withAddress(url, "localhost:" + port) + options;
    String byAddress = Urls.withAddress(url, "127.0.0.1:" + port) + options;
    Map<String, String> profiles =
        Map.of(
            "DB_URL",
            byName + authority,
            "DB_URL_NAME",
            byAddress + authority,
            "DB_URL_AUTHORITY",
            byName + otherAuthority,
            "DB_URL_CA",
            byAddress.replace("verify-full", "verify-ca") + authority,
            "DB_URL_UNCHECKED",
            byAddress.replace("verify-full&sslrootcert=", "require"));
    try (McpClient client = McpClient.start(McpClient.Mode.JAR, profiles)) {
      for (String accepted : List.of("default", "ca", "unchecked")) {
        client.call("use_connection", "connection", accepted).ok();
      }
      for (String refused : List.of("name", "authority")) {
        assertThat(
                client
                    .call("use_connection", "connection", refused)
                    .error(ErrorKind.CANNOT_CONNECT))
            .contains("TLS");
      }
    }
  }
}
