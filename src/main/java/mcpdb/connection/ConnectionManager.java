package mcpdb.connection;

import mcpdb.domain.call.Call;
import mcpdb.domain.call.Limits;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.ImpliedPassword;

/**
 * Switches the active connection. Each switch is verified first, and a failed one changes nothing.
 */
public record ConnectionManager(
    ConnectionRegistry registry,
    DriverProvider drivers,
    ConnectionUrlParser parser,
    ConnectPolicy policy,
    Limits limits) {

  /** Adds a connection for as long as the process lives. Returns what {@link #use} does. */
  public String connect(Call call, String url, String password, String name) {
    ConnectionTarget parsed = parser.parse(url, password);
    ConnectionTarget target =
        parsed.withCredential(
            new ImpliedPassword(
                parsed.credential().current(),
                "Check the user, and the password argument or the password in the URL; connect uses no stored password."));
    policy.check(target);
    if (!name.matches("[\\p{L}\\d_. -]{0,64}")) {
      throw ToolException.invalid("name takes up to 64 letters, digits, spaces and _ . -");
    }
    if (registry
        .find(name)
        .filter(profile -> !profile.origin().equals(Profile.RUNTIME))
        .isPresent()) {
      throw ToolException.refused(
          name + " is a configured profile, which connect cannot replace. Choose another name.");
    }
    return activate(
        call,
        new Profile(
                name.isEmpty() ? freeName(target) : name, Profile.RUNTIME, "", limits, target, "")
            .destination());
  }

  /** Returns a line that says what is now active. */
  public String use(Call call, String connection, String database) {
    return activate(call, drivers.resolve(connection, database));
  }

  private String activate(Call call, Destination destination) {
    call.tracer().target(destination.label());
    String version = drivers.version(destination, call);
    call.checkActive();
    registry.activate(destination);
    return "Active: " + destination.label() + " · " + version;
  }

  private String freeName(ConnectionTarget target) {
    String name = target.engine();
    for (int n = 2;
        registry
            .find(name)
            .filter(
                taken -> !target.equals(taken.target()) || !taken.origin().equals(Profile.RUNTIME))
            .isPresent();
        n++) {
      name = target.engine() + n;
    }
    return name;
  }
}
