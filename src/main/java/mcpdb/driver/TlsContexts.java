package mcpdb.driver;

import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;
import javax.net.ssl.X509TrustManager;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.Tls;
import org.apache.hc.client5.http.ssl.DefaultHostnameVerifier;

/**
 * Turns {@code sslmode} and {@code sslrootcert} into the JDK's terms. These check the authority;
 * the host name is checked by a switch of each client library, which a driver sets for {@code
 * verify-full}.
 */
public final class TlsContexts {
  private TlsContexts() {}

  public static SSLContext context(Tls tls) {
    return context(tls, trustManager(tls));
  }

  /**
   * For a library that cannot be told the server's name: under {@code verify-full} this context
   * checks it.
   */
  public static SSLContext context(Tls tls, String host) {
    TrustManager authority = trustManager(tls);
    return context(
        tls,
        tls.mode() == Tls.Mode.VERIFY_FULL
            ? new NameCheck((X509TrustManager) authority, host)
            : authority);
  }

  private static SSLContext context(Tls tls, TrustManager trust) {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(
          tls.identity() == null ? null : ClientKeys.of(tls.identity()).getKeyManagers(),
          new TrustManager[] {trust},
          null);
      return context;
    } catch (GeneralSecurityException e) {
      throw unusable(tls, e);
    }
  }

  public static TrustManager trustManager(Tls tls) {
    if (!tls.mode().verifiesAuthority()) {
      return new EncryptOnly();
    }
    try {
      TrustManagerFactory factory =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      factory.init(tls.rootCertificate() == null ? null : authorities(tls.rootCertificate()));
      return factory.getTrustManagers()[0];
    } catch (GeneralSecurityException | IOException e) {
      throw unusable(tls, e);
    }
  }

  /** The certificates of a PEM file as a trust store. */
  public static KeyStore authorities(Path pem) throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    try (InputStream in = Files.newInputStream(pem)) {
      for (Certificate certificate :
          CertificateFactory.getInstance("X.509").generateCertificates(in)) {
        store.setCertificateEntry("authority" + store.size(), certificate);
      }
    }
    return store;
  }

  private static ToolException unusable(Tls tls, Exception cause) {
    return Connecting.cannotConnect(
        "TLS cannot be set up: sslrootcert "
            + tls.rootCertificate()
            + " is not a readable PEM certificate ("
            + cause.getClass().getSimpleName()
            + ").");
  }

  private record NameCheck(X509TrustManager authority, String host) implements X509TrustManager {
    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type)
        throws CertificateException {
      authority.checkServerTrusted(chain, type);
      try {
        new DefaultHostnameVerifier().verify(host, chain[0]);
      } catch (SSLException e) {
        throw new CertificateException(e.getMessage());
      }
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type)
        throws CertificateException {
      authority.checkClientTrusted(chain, type);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return authority.getAcceptedIssuers();
    }
  }

  /** What {@code require} means: encrypted, with the server's identity unchecked. */
  private static final class EncryptOnly extends X509ExtendedTrustManager {
    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type) {}

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket) {}

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine) {}

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type) {}

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket) {}

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine) {}

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
