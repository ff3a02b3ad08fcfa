package mcpdb.engine.redis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Endpoint;
import mcpdb.domain.target.Secret;
import mcpdb.domain.text.Texts;
import mcpdb.driver.Connecting;
import mcpdb.driver.TargetDraft;
import mcpdb.validation.keyvalue.Command;

/**
 * Asks a URL's Sentinels for the primary, at each open. A Sentinel closes the clients of a server
 * whose role it changes, so connections follow a failover.
 */
final class Sentinels {
  /** Opens a connection, and does not log it in. */
  interface Dialler {
    NodeConnection dial(Endpoint node, Duration limit);
  }

  static final String MASTER = "sentinelMasterId";
  static final String USER = "sentinel_username";
  static final String PASSWORD = "sentinel_password";

  private final ConnectionTarget target;
  private final Dialler dialler;
  private volatile Endpoint answered;

  Sentinels(ConnectionTarget target, Dialler dialler) {
    this.target = target;
    this.dialler = dialler;
    answered = target.endpoints().get(0);
  }

  /** The path of a Sentinel URL is the primary's name, and then the database. */
  static void complete(TargetDraft draft) {
    if (draft.scheme.endsWith("+sentinel") && !draft.options.containsKey(MASTER)) {
      String[] path = draft.database.split("/", 2);
      if (path[0].isEmpty()) {
        throw ToolException.invalid(
            "a Sentinel URL names the primary, as in "
                + draft.scheme
                + "://host1,host2/mymaster/0.");
      }
      draft.options.put(MASTER, path[0]);
      draft.database = path.length > 1 ? path[1] : "";
    }
    if (draft.options.containsKey(MASTER)) {
      draft.defaultPort(26379);
    }
  }

  /** Each Sentinel gets a part of the time, the one that answered last first. */
  Endpoint primary(Duration limit) {
    Set<Endpoint> candidates = new LinkedHashSet<>(List.of(answered));
    candidates.addAll(target.endpoints());
    Duration each = limit.dividedBy(2L * candidates.size());
    ToolException first = null;
    for (Endpoint sentinel : candidates) {
      try (NodeConnection connection = dialler.dial(sentinel, each)) {
        Endpoint primary = ask(connection, target.at(sentinel), each.toMillis());
        answered = sentinel;
        return primary;
      } catch (IOException e) {
        first = requireNonNullElse(first, Connecting.network(target.at(sentinel), e));
      } catch (TimeoutException e) {
        first = requireNonNullElse(first, Connecting.noAnswer(target.at(sentinel), ""));
      } catch (ToolException e) {
        first = requireNonNullElse(first, e);
      }
    }
    throw requireNonNull(first);
  }

  private Endpoint ask(NodeConnection connection, ConnectionTarget here, long millis)
      throws IOException, TimeoutException {
    String name = requireNonNull(target.options().get(MASTER));
    Command question = Command.of("SENTINEL", "get-master-addr-by-name", Connector.argument(name));
    Response answer = connection.send(List.of(question), millis).get(0);
    if (answer.is("NOAUTH")) {
      String own = target.options().get(PASSWORD);
      Command login =
          own == null
              ? Connector.auth(target.user(), target.credential().current())
              : Connector.auth(target.options().getOrDefault(USER, ""), new Secret(own));
      List<Response> answers = connection.send(List.of(login, question), millis);
      if (answers.get(0).failed()) {
        throw Connecting.login(
            here,
            answers.get(0).error()
                + " This is a Sentinel, whose own password goes in the URL option "
                + PASSWORD);
      }
      answer = answers.get(1);
    }
    if (answer.failed()) {
      throw Connecting.cannotConnect(
          here.address() + " does not answer as a Sentinel: " + Texts.brief(answer.error(), 200));
    }
    if (answer.elements().count() != 2) {
      throw Connecting.cannotConnect(
          "the Sentinel "
              + here.address()
              + " watches no primary named "
              + name
              + ". Check the name with SENTINEL MASTERS.");
    }
    return new Endpoint(
        answer.at(0).text().toLowerCase(Locale.ROOT), Integer.parseInt(answer.at(1).text()));
  }
}
