package mcpdb.config;

import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import mcpdb.connection.Access;
import mcpdb.connection.ConnectionUrlParser;
import mcpdb.connection.PastedForms;
import mcpdb.connection.access.Launcher;
import mcpdb.connection.access.PasswordCommand;
import mcpdb.connection.access.SshHost;
import mcpdb.connection.access.SshTunnel;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ClientEnvironment;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Credential;
import mcpdb.domain.target.ImpliedPassword;
import mcpdb.domain.target.Route;
import mcpdb.domain.target.Secret;
import mcpdb.domain.target.Tls;
import mcpdb.json.Json;

/**
 * Reads a profile's URL together with its tunnel and its password command, as far as the settings'
 * source may have them.
 */
final class TargetReader {
  static final String SSH = "DB_SSH";
  static final String COMMAND = "DB_PASSWORD_COMMAND";
  static final String SSH_FIELD = "ssh";
  static final String COMMAND_FIELD = "password_command";

  private record Setting(String name, String value) {}

  private final Variables variables;
  private final ConnectionUrlParser parser;
  private final int connectMillis;

  /** Profiles behind one bastion share its login. */
  private final Map<SshHost, Route> tunnels = new HashMap<>();

  TargetReader(Variables variables, ConnectionUrlParser parser, int connectMillis) {
    this.variables = variables;
    this.parser = parser;
    this.connectMillis = connectMillis;
  }

  ConnectionTarget read(String profile, String url, String password, Map<String, Object> fields) {
    if (PastedForms.isVariable(password.strip())) {
      throw PastedForms.unexpanded("the password");
    }
    Optional<Setting> ssh = setting(SSH, SSH_FIELD, profile, fields);
    Optional<Setting> command = setting(COMMAND, COMMAND_FIELD, profile, fields);
    if (ssh.isEmpty()) {
      requireNoEmptyBastion(profile, fields);
    }
    Optional<FoundFile> found = variables.found();
    if (found.isPresent()) {
      // Even the environment's own command would hand its token to the file's host.
      ssh.or(() -> command)
          .ifPresent(
              setting -> {
                throw found
                    .get()
                    .refusal(setting.name() + " starts no program for this connection");
              });
      return confined(url, password, found.get());
    }
    if (command.isPresent() && !password.isBlank()) {
      throw ToolException.invalid(
          "it has both a password and " + command.get().name() + ". Keep one.");
    }
    return parser.parse(
        url,
        new Access(
            password,
            command.map(this::command),
            ssh.map(this::tunnel).orElse(Route.DIRECT),
            new ClientEnvironment(variables.all(), "", parser.secrets())));
  }

  /**
   * Where the URL alone leads, so that the rules of a profile that did not load still hold there.
   */
  Optional<ConnectionTarget> place(String url) {
    try {
      return Optional.of(parser.parse(url, ""));
    } catch (ToolException e) {
      return Optional.empty();
    }
  }

  private ConnectionTarget confined(String url, String password, FoundFile file) {
    ConnectionTarget target =
        parser.parse(
            url,
            new Access(
                password,
                Optional.empty(),
                Route.DIRECT,
                new ClientEnvironment(Map.of(), file.reason(), parser.secrets())));
    if (!target.route().isDirect()) {
      throw file.refusal("its socket or hostaddr is not used");
    }
    if (target.isFile()) {
      file.confine("its URL", Path.of(target.database()));
    }
    Tls.Identity identity = target.tls().identity();
    if (identity != null) {
      file.confine("sslcert", identity.certificate());
      file.confine("sslkey", identity.key());
    }
    return target.isFile() || !target.credential().current().isEmpty()
        ? target
        : target.withCredential(
            new ImpliedPassword(
                Secret.NONE,
                "The file gives no password, and none was taken from the environment (DB_PASSWORD, PGPASSWORD) or a password file: "
                    + file.reason()));
  }

  private Optional<Setting> setting(
      String setting, String field, String profile, Map<String, Object> fields) {
    String own = Json.text(fields.get(field)).strip();
    return own.isEmpty()
        ? variables.names().stream()
            .filter(variables::has)
            .filter(name -> isFor(name, setting, profile))
            .min(Comparator.comparing(String::length))
            .map(name -> new Setting(name, variables.text(name)))
        : Optional.of(new Setting("the " + field + " of " + profile, own));
  }

  /** Like {@code DB_PASSWORD}, the bare name is the default profile's. */
  static boolean isFor(String name, String setting, String profile) {
    return (name.equals(setting) && profile.equalsIgnoreCase("default"))
        || MaskReader.isSettingOf(name, setting, profile);
  }

  /** Without its bastion, the URL's host would be another machine, and often this one. */
  private void requireNoEmptyBastion(String profile, Map<String, Object> fields) {
    Optional<String> empty =
        fields.containsKey(SSH_FIELD)
            ? Optional.of("its field " + SSH_FIELD)
            : variables.names().stream().filter(name -> isFor(name, SSH, profile)).findFirst();
    if (empty.isPresent()) {
      throw ToolException.invalid(
          empty.get() + " is empty. Name the bastion, or remove the setting to connect directly.");
    }
  }

  private Credential command(Setting setting) {
    return new PasswordCommand(
        setting.name(),
        setting.value(),
        new Launcher(variables.all()),
        parser.secrets(),
        connectMillis,
        InstantSource.system());
  }

  private Route tunnel(Setting setting) {
    SshHost bastion =
        SshHost.parse(setting.value().replaceFirst("^ssh\\s+", ""))
            .orElseThrow(
                () ->
                    ToolException.invalid(
                        setting.name()
                            + " takes an alias or user@host:port, and no options. Put keys and jump hosts in ~/.ssh/config."));
    return tunnels.computeIfAbsent(
        bastion,
        host -> new SshTunnel(setting.name(), host, new Launcher(variables.all()), connectMillis));
  }
}
