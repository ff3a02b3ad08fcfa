package mcpdb.engine.sqlserver;

import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import javax.net.ssl.X509TrustManager;
import mcpdb.domain.target.Tls;
import mcpdb.driver.TlsContexts;

/**
 * {@code verify-ca}, for which the driver has no switch. It is public because the driver makes it
 * by name.
 */
public final class AuthorityCheck implements X509TrustManager {
  private final X509TrustManager authorities;

  /** {@code pem} is the authority's file, or empty for the JVM's own authorities. */
  public AuthorityCheck(String pem) {
    authorities =
        (X509TrustManager)
            TlsContexts.trustManager(
                new Tls(Tls.Mode.VERIFY_CA, pem.isEmpty() ? null : Path.of(pem)));
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
    authorities.checkServerTrusted(chain, type);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
    authorities.checkClientTrusted(chain, type);
  }

  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return authorities.getAcceptedIssuers();
  }
}
