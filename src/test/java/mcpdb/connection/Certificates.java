package mcpdb.connection;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.TrustManager;
import mcpdb.domain.call.Threads;
import mcpdb.domain.target.Endpoint;
import mcpdb.domain.target.Secret;
import mcpdb.domain.target.Tls;
import mcpdb.driver.ClientKeys;
import mcpdb.driver.TlsContexts;
import mcpdb.engine.clickhouse.TlsFront;
import mcpdb.testing.Run;
import mcpdb.testing.TestAuthority;

/**
 * From the {@link TestAuthority}: a server's certificate for {@link Bastion#NAME} alone, and those
 * of the client {@code reader}.
 */
record Certificates(Path folder, Path authority) {
  static final String PASSPHRASE = "open-sesame";

  static Certificates in(Path folder) throws IOException {
    Path authority = TestAuthority.get().authority();
    Run run =
        Run.of(
            new ProcessBuilder(
                    "bash",
                    "-ec",
                    """
  issue() { openssl req -x509 -nodes -days 2 -CA "$0" -CAkey "${0%.pem}.key" -addext basicConstraints=CA:FALSE -keyout "$1.key" -out "$1.pem" "${@:2}"; }
  issue server -newkey rsa:2048 -subj "/O=servers/CN=$1" -addext "subjectAltName=DNS:$1"
  issue rsa -newkey rsa:2048 -subj /CN=reader
  issue ec -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=reader
  issue ed -newkey ed25519 -subj /CN=reader
  openssl rsa -in rsa.key -traditional -out rsa.pkcs1
  openssl rsa -in rsa.key -traditional -aes256 -passout "pass:$2" -out rsa.locked1
  openssl pkcs8 -topk8 -in rsa.key -passout "pass:$2" -out rsa.locked8
  { openssl ecparam -name prime256v1; openssl ec -in ec.key; } >ec.sec1
  { printf '\\xef\\xbb\\xbf'; sed 's/$/\\r/' rsa.key; } >rsa.windows
  cat rsa.key rsa.pem >rsa.both
  cat server.pem server.key >server.both
  chmod 755 .; chmod 600 server.key; ((EUID)) || chown nobody server.key""",
                    authority.toString(),
                    Bastion.NAME,
                    PASSPHRASE)
                .directory(folder.toFile()),
            "");
    assertThat(run.status()).as(run.err()).isZero();
    return new Certificates(folder, authority);
  }

  String file(String name) {
    return folder.resolve(name).toString();
  }

  /** URL options that verify the server and show no certificate. */
  String verifying() {
    return "?sslmode=verify-full&sslrootcert=" + authority;
  }

  String identity() {
    return "&sslcert=" + file("rsa.pem") + "&sslkey=" + file("rsa.key");
  }

  /**
   * Serves TLS on loopback, to clients with a certificate, in front of a test build that has none.
   */
  ServerSocket front(Endpoint server) throws IOException, GeneralSecurityException {
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(
        ClientKeys.of(
                new Tls.Identity(
                    folder.resolve("server.pem"), folder.resolve("server.key"), Secret.NONE))
            .getKeyManagers(),
        new TrustManager[] {TlsContexts.trustManager(new Tls(Tls.Mode.VERIFY_CA, authority))},
        null);
    SSLServerSocket listener =
        (SSLServerSocket)
            context
                .getServerSocketFactory()
                .createServerSocket(0, 50, InetAddress.getLoopbackAddress());
    listener.setNeedClientAuth(true);
    Threads.run(() -> TlsFront.forward(listener, server));
    return listener;
  }
}
