package mcpdb.engine.mongodb;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.driver.DriverSettings;

/** Shares each login among the drivers of its databases, and closes it with the last of them. */
final class Logins {
  private final Map<ConnectionTarget, Login> open = new HashMap<>();
  private final List<Login> taken = new ArrayList<>();

  synchronized Login take(
      ConnectionTarget target, DriverSettings settings, Deployment.Names names) {
    Login login =
        open.computeIfAbsent(target.withDatabase(""), key -> new Login(key, settings, names));
    taken.add(login);
    return login;
  }

  void giveBack(Login login) {
    if (wasLast(login)) {
      login.pool().close();
    }
  }

  private synchronized boolean wasLast(Login login) {
    return taken.remove(login) && !taken.contains(login) && open.values().remove(login);
  }
}
