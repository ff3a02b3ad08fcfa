package mcpdb.driver;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Tls;
import mcpdb.domain.text.UserPaths;

/**
 * An engine's allowlist of URL options. Names match in any letter case, with or without spaces,
 * {@code _} and {@code -}.
 */
public final class UrlOptions {
  private final Map<String, BiConsumer<TargetDraft, String>> rules = new HashMap<>();
  private final Set<String> ignored = new HashSet<>();

  /** The options that mean the same on every server: host, login, database and TLS. */
  public static UrlOptions forServer() {
    return new UrlOptions()
        .rule("user", (draft, value) -> draft.user = value)
        .rule("password", (draft, value) -> draft.password = value)
        .rule("database", (draft, value) -> draft.database = value)
        .rule("sslmode", (draft, value) -> draft.tls.sslmode(tlsMode(value)))
        .rule(
            "sslrootcert",
            (draft, value) ->
                draft.tls.authority(value.equals("system") ? null : UserPaths.resolve(value)))
        .rule("sslcert", (draft, value) -> draft.tls.certificate(UserPaths.resolve(value)))
        .rule("sslkey", (draft, value) -> draft.tls.key(UserPaths.resolve(value)))
        .rule("sslpassword", (draft, value) -> draft.tls.passphrase(draft.secret(value)))
        .rule("host", TargetDraft::hosts)
        .rule("port", TargetDraft::ports)
        .alias("user", "username");
  }

  /** The path of a Unix socket. */
  public UrlOptions socket(String... names) {
    for (String name : names) {
      rule(name, (draft, value) -> draft.socket = value);
    }
    return this;
  }

  /**
   * Applies an option from a client's variable or file, unless the draft has that setting already.
   *
   * @param source names the variable or file in an error
   */
  public void inherit(TargetDraft draft, String name, String value, String source) {
    boolean settled =
        switch (key(name)) {
          case "host", "socket" -> draft.hasHost();
          case "hostaddr" -> !draft.address.isEmpty();
          case "port" -> draft.endpoints.stream().anyMatch(endpoint -> endpoint.port() != 0);
          case "user" -> !draft.user.isEmpty();
          case "database", "dbname" -> !draft.database.isEmpty();
          case "ssl", "sslmode" -> draft.tls.hasMode();
          case "sslrootcert", "sslca" -> draft.tls.hasAuthority();
          case "sslcert" -> draft.tls.hasCertificate();
          case "sslkey" -> draft.tls.hasKey();
          case "sslpassword" -> !draft.tls.passphrase().isEmpty();
          default -> false;
        };
    if (name.equals("password")) {
      draft.inheritPassword(value, source);
    } else if (!settled && !value.isBlank()) {
      Map<String, String> own = Map.copyOf(draft.options);
      try {
        if (!apply(draft, name, value)) {
          throw ToolException.invalid("the option " + name + " is not supported. Remove it.");
        }
      } catch (ToolException e) {
        throw e.withMessage("in " + source + ", " + e.getMessage());
      }
      draft.options.putAll(own);
    }
  }

  public UrlOptions rule(String name, BiConsumer<TargetDraft, String> rule) {
    rules.put(key(name), rule);
    return this;
  }

  /** Keeps these in {@link ConnectionTarget#options}, under the spelling given here. */
  public UrlOptions honour(String... names) {
    for (String name : names) {
      rule(name, (draft, value) -> draft.options.put(name, value));
    }
    return this;
  }

  /** An engine's own spellings of TLS on or off. */
  public UrlOptions tlsSwitch(String... names) {
    for (String name : names) {
      rule(name, (draft, value) -> draft.tls.turn(name, flag(name, value)));
    }
    return this;
  }

  /**
   * A flag that lowers verification to {@code mode} when it has the value {@code lax}, and
   * otherwise asks for the check next above {@code mode}.
   */
  public UrlOptions tlsCheck(String name, boolean lax, Tls.Mode mode) {
    return rule(
        name,
        (draft, value) -> {
          if (flag(name, value) == lax) {
            draft.tls.verifyAtMost(name + "=" + lax, mode);
            return;
          }
          draft.tls.verifyAtLeast(
              name + "=" + !lax,
              mode.verifiesAuthority() ? Tls.Mode.VERIFY_FULL : Tls.Mode.VERIFY_CA);
          if (!lax) {
            draft.tls.verify(Tls.Mode.VERIFY_FULL);
          }
        });
  }

  /** A flag that asks for this much verification when it is true, and for nothing otherwise. */
  public UrlOptions tlsDemand(String name, Tls.Mode level) {
    return rule(
        name,
        (draft, value) -> {
          if (flag(name, value)) {
            draft.tls.verify(level);
          }
        });
  }

  /** A switch that also takes the words of the Go and Node.js drivers. */
  public UrlOptions tlsSetting(String name) {
    return rule(
        name,
        (draft, value) -> {
          switch (value.replaceAll("[\\s\"]", "")) {
            case "preferred" -> draft.tls.sslmode(Tls.Mode.PREFER);
            case "skip-verify", "require", "{rejectUnauthorized:false}" -> {
              draft.tls.turn(name, true);
              draft.tls.verifyByDefault(Tls.Mode.REQUIRE);
            }
            default -> {
              boolean on =
                  value.matches("\\{\\s*(\"?rejectUnauthorized\"?\\s*:\\s*true\\s*)?}")
                      || flag(name, value);
              draft.tls.turn(name, on);
              if (on) {
                draft.tls.verifyByDefault(Tls.Mode.VERIFY_FULL);
              }
            }
          }
        });
  }

  /** Other spellings of an option that already has a rule. */
  public UrlOptions alias(String name, String... others) {
    for (String other : others) {
      rule(other, requireNonNull(rules.get(key(name))));
    }
    return this;
  }

  /**
   * Options that change nothing for a read-only client with its own pool and limits. {@code a.*}
   * stands for all that start so.
   */
  public UrlOptions ignore(String... names) {
    for (String name : names) {
      ignored.add(key(name));
    }
    return this;
  }

  public boolean knows(String name) {
    return rules.containsKey(key(name))
        || ignored.contains(key(name))
        || ignored.contains(key(name).replaceFirst("\\..*", ".*"));
  }

  /** Returns false if the option is not on the list. */
  public boolean apply(TargetDraft draft, String name, String value) {
    BiConsumer<TargetDraft, String> rule = rules.get(key(name));
    if (rule != null) {
      rule.accept(draft, value);
    }
    return knows(name);
  }

  public static boolean flag(String name, String value) {
    return switch (value.toLowerCase(Locale.ROOT)) {
      case "true", "1", "yes", "on", "" -> true;
      case "false", "0", "no", "off" -> false;
      default -> throw ToolException.invalid("the URL option " + name + " takes true or false.");
    };
  }

  private static Tls.Mode tlsMode(String value) {
    return switch (key(value)) {
      case "disable", "disabled" -> Tls.Mode.DISABLE;
      case "allow", "prefer", "preferred" -> Tls.Mode.PREFER;
      case "require", "required", "noverify", "trust", "none" -> Tls.Mode.REQUIRE;
      case "verifyca" -> Tls.Mode.VERIFY_CA;
      case "verifyfull", "verifyidentity", "strict" -> Tls.Mode.VERIFY_FULL;
      default ->
          throw ToolException.invalid(
              "sslmode takes disable, prefer, require, verify-ca or verify-full.");
    };
  }

  private static String key(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[_+ -]", "");
  }
}
