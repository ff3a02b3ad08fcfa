package mcpdb.engine.postgres;

import java.util.Properties;
import mcpdb.driver.Connecting;
import mcpdb.engine.jdbc.Sockets;
import org.postgresql.plugin.AuthenticationPlugin;
import org.postgresql.plugin.AuthenticationRequestType;

/**
 * Gives pgjdbc the password, unless a token would cross the network readable. It is public because
 * the driver makes it by name.
 */
public final class TokenGuard implements AuthenticationPlugin {
  private final Properties properties;

  public TokenGuard(Properties properties) {
    this.properties = properties;
  }

  @Override
  public char[] getPassword(AuthenticationRequestType type) {
    Sockets sockets = new Sockets(properties.getProperty("socketFactoryArg"));
    if (type == AuthenticationRequestType.CLEARTEXT_PASSWORD && !sockets.isEncrypted()) {
      throw Connecting.tls(
          sockets.target(),
          "the server asks for the password in clear text on a link without TLS, so the password command's output was not sent");
    }
    return properties.getProperty("password").toCharArray();
  }
}
