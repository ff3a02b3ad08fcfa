package mcpdb.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.Tls;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.bc.BcPEMDecryptorProvider;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;
import org.bouncycastle.pkcs.PKCSException;
import org.bouncycastle.pkcs.jcajce.JcePKCSPBEInputDecryptorProviderBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@code sslcert} and {@code sslkey}. They are read at each open, so that a renewed
 * certificate needs no restart.
 */
public final class ClientKeys {
  private static final int MOST_BYTES = 1 << 20;

  private static final Map<String, String> SIGNATURES =
      Map.of(
          "RSA",
          "SHA256withRSA",
          "EC",
          "SHA256withECDSA",
          "ECDSA",
          "SHA256withECDSA",
          "EdDSA",
          "EdDSA",
          "Ed25519",
          "EdDSA");

  private ClientKeys() {}

  public static KeyManagerFactory of(Tls.Identity identity) {
    try {
      List<Certificate> chain = new ArrayList<>();
      for (Object entry : entries("sslcert", identity.certificate())) {
        if (entry instanceof X509CertificateHolder certificate) {
          chain.add(new JcaX509CertificateConverter().getCertificate(certificate));
        }
      }
      if (chain.isEmpty()) {
        throw unusable("sslcert " + identity.certificate() + " holds no PEM certificate.");
      }
      PrivateKey key = key(identity);
      if (!isPair(key, chain.get(0))) {
        throw unusable(
            "sslkey "
                + identity.key()
                + " is not the key of the first certificate in sslcert "
                + identity.certificate()
                + ".");
      }
      KeyStore store = KeyStore.getInstance("JKS");
      store.load(null, null);
      store.setKeyEntry("client", key, new char[0], chain.toArray(Certificate[]::new));
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store, new char[0]);
      return keys;
    } catch (GeneralSecurityException | IOException e) {
      throw unusable(
          "sslcert and sslkey are not a usable pair (" + e.getClass().getSimpleName() + ").");
    }
  }

  /**
   * A server only ends the handshake on a wrong key, without saying why. A key of a rare kind is
   * left to it.
   */
  private static boolean isPair(PrivateKey key, Certificate certificate)
      throws GeneralSecurityException {
    String algorithm = SIGNATURES.get(key.getAlgorithm());
    if (algorithm == null) {
      return true;
    }
    Signature signature = Signature.getInstance(algorithm);
    signature.initSign(key);
    signature.update(certificate.getEncoded());
    byte[] signed = signature.sign();
    try {
      Signature check = Signature.getInstance(algorithm);
      check.initVerify(certificate.getPublicKey());
      check.update(certificate.getEncoded());
      return check.verify(signed);
    } catch (InvalidKeyException | SignatureException e) {
      return false;
    }
  }

  private static PrivateKey key(Tls.Identity identity) throws IOException {
    char[] passphrase = identity.passphrase().reveal().toCharArray();
    for (Object entry : entries("sslkey", identity.key())) {
      PrivateKeyInfo key;
      try {
        key = decrypt(entry, passphrase);
      } catch (IOException | PKCSException | IllegalArgumentException e) {
        throw unusable(
            "sslkey " + identity.key() + " is encrypted, and sslpassword is missing or wrong.");
      }
      if (key != null) {
        return new JcaPEMKeyConverter().getPrivateKey(key);
      }
    }
    throw unusable(
        identity.key()
            + " holds no PEM private key. Name the key as sslkey; the server's authority is sslrootcert.");
  }

  /** Null if the entry is no key. */
  private static @Nullable PrivateKeyInfo decrypt(Object entry, char[] passphrase)
      throws IOException, PKCSException {
    if (entry instanceof PKCS8EncryptedPrivateKeyInfo locked) {
      return locked.decryptPrivateKeyInfo(
          new JcePKCSPBEInputDecryptorProviderBuilder()
              .setProvider(new BouncyCastleProvider())
              .build(passphrase));
    }
    if (entry instanceof PEMEncryptedKeyPair locked) {
      return locked.decryptKeyPair(new BcPEMDecryptorProvider(passphrase)).getPrivateKeyInfo();
    }
    if (entry instanceof PEMKeyPair pair) {
      return pair.getPrivateKeyInfo();
    }
    return entry instanceof PrivateKeyInfo plain ? plain : null;
  }

  private static List<Object> entries(String option, Path file) {
    try (InputStream in = Files.newInputStream(file);
        PEMParser parser =
            new PEMParser(
                new StringReader(
                    new String(in.readNBytes(MOST_BYTES), UTF_8).replace("\uFEFF", "")))) {
      List<Object> entries = new ArrayList<>();
      for (Object entry = parser.readObject(); entry != null; entry = parser.readObject()) {
        entries.add(entry);
      }
      return entries;
    } catch (IOException | RuntimeException e) {
      throw unusable(
          option
              + " "
              + file
              + " is not a readable PEM file ("
              + e.getClass().getSimpleName()
              + ").");
    }
  }

  private static ToolException unusable(String problem) {
    return Connecting.cannotConnect("TLS cannot be set up: " + problem);
  }
}
