package mcpdb.engine.mysql;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Observed;
import mcpdb.engine.sql.Definitions;
import mcpdb.engine.sql.SqlReader;
import mcpdb.engine.sql.SqlResources;
import mcpdb.validation.sql.Definition;
import mcpdb.validation.sql.Mention;
import mcpdb.validation.sql.Token;

/** Reads the views, stored routines and loadable functions behind names. */
final class MysqlDefinitions implements Definitions {
  private static final String HIDDEN =
      "is a stored routine whose body this account cannot read (doctor prints the grant), so it may have effects that a read-only session does not stop";

  /** MySQL 9.6 moved these out into a loadable component. */
  private static final Set<String> HARMLESS_LOADABLE = Set.of("md5", "sha", "sha1");

  /** More would crowd out what is known about views and functions. */
  private static final int MOST_PLAIN_TABLES = 3000;

  private static final Pattern HEADER =
      Pattern.compile(
          "(?s)CREATE .*?(?:FUNCTION|PROCEDURE) (`([^`]|``)++`|\"([^\"]|\"\")++\"|\\w++)");
  private static final Pattern ERROR_CODE = Pattern.compile("(?m)\\[(\\d+)]$");

  /** The names that the server has shown to be its own functions. */
  private final Set<String> nativeFunctions = ConcurrentHashMap.newKeySet();

  private final MysqlConnector connector;

  MysqlDefinitions(MysqlConnector connector) {
    this.connector = connector;
  }

  @Override
  public Map<Mention, List<Definition>> read(SqlReader reader, Lease lease, Set<Mention> mentions) {
    // This connects if need be, so that the server's version is known below.
    SqlResources resources = reader.resources(lease);
    List<Mention> asked = mentions.stream().filter(mention -> !isNative(mention)).toList();
    Map<Mention, List<Definition>> listed =
        Definitions.each(
            reader,
            lease,
            asked,
            mention ->
                mention.kind() == Mention.Kind.TABLE
                    ? Map.entry(resources.get("view"), List.of(schema(mention), mention.name()))
                    : Map.entry(
                        resources.get("function"),
                        List.of(
                            schema(mention),
                            mention.name(),
                            routineKind(mention).toUpperCase(Locale.ROOT))));
    Map<Mention, List<Definition>> found = new HashMap<>();
    for (Mention mention : asked) {
      List<Definition> named = listed.getOrDefault(mention, List.of());
      if (mention.kind() == Mention.Kind.TABLE) {
        found.put(mention, named.stream().map(MysqlDefinitions::qualifyCalls).toList());
      } else if (!named.isEmpty()) {
        found.put(mention, List.of(routine(reader, lease, mention, named.get(0).name())));
      } else {
        found.put(
            mention,
            unlisted(reader, lease, mention)
                .map(
                    effect ->
                        routine(
                            mention,
                            new TableName(mention.schema(), mention.name()),
                            Optional.empty(),
                            effect))
                .stream()
                .toList());
      }
    }
    return found;
  }

  @Override
  public Set<Mention> plain(Catalog catalog) {
    return catalog.tables().stream()
        .filter(table -> table.kind().equals("table"))
        .limit(MOST_PLAIN_TABLES)
        .flatMap(table -> Stream.of(table.name(), catalog.qualified(table.name())))
        .map(name -> Mention.of(Mention.Kind.TABLE, name.schema(), name.name()))
        .collect(Collectors.toSet());
  }

  private boolean isNative(Mention mention) {
    return switch (mention.kind()) {
      case CALL -> mention.schema().isEmpty() && nativeFunctions.contains(mention.name());
      case CALL_IF_OLD ->
          !connector.isMysqlBefore("8.0.31") || nativeFunctions.contains(mention.name());
      default -> false;
    };
  }

  private static String routineKind(Mention mention) {
    return mention.kind() == Mention.Kind.PROCEDURE ? "procedure" : "function";
  }

  /** A bare name in a body means one in the body's own database. */
  private static String schema(Mention mention) {
    return mention.schema().isEmpty() ? mention.scope() : mention.schema();
  }

  /**
   * The server prints a view with only stored and loadable functions in backticks. Qualified, one
   * that this account cannot see is not taken for a name with nothing behind it.
   */
  private static Definition qualifyCalls(Definition view) {
    StringBuilder body = new StringBuilder(view.body().orElse(""));
    try {
      List<Token> tokens = MysqlSyntax.SYNTAX.tokens(body.toString());
      for (int i = tokens.size() - 2; i >= 0; i--) {
        Token name = tokens.get(i);
        Token next = tokens.get(i + 1);

        if (name.type() == Token.Type.QUOTED
            && next.is("(")
            && next.start() == name.end()
            && !Token.at(tokens, i - 1).is(".")
            && !HARMLESS_LOADABLE.contains(name.text())
            && !namesColumns(tokens, i + 1)) {
          body.insert(name.start(), MysqlSyntax.SYNTAX.quote(view.scope()) + ".");
        }
      }
    } catch (ToolException e) {
      // The analysis cannot read it either, and takes it for hidden.
    }
    return new Definition(
        view.kind(), view.name(), view.body().map(old -> body.toString()), "", false, view.scope());
  }

  /** Whether the parenthesis at {@code open} lists the columns of a WITH query. */
  private static boolean namesColumns(List<Token> tokens, int open) {
    int close = Token.closing(tokens, open);
    return Token.at(tokens, close + 1).is("as") && Token.at(tokens, close + 2).is("(");
  }

  /** The catalog's own copy of a body has lost its escapes, and lacks the parameters. */
  private static Definition routine(
      SqlReader reader, Lease lease, Mention mention, TableName name) {
    String kind = routineKind(mention);
    Optional<String> body =
        Observed.attempt(
                "",
                "",
                () ->
                    Observed.of(
                        reader.rows(
                            lease,
                            "SHOW CREATE "
                                + kind.toUpperCase(Locale.ROOT)
                                + " "
                                + name.render(MysqlSyntax.SYNTAX::quote))))
            .items()
            .stream()
            .findFirst()
            .flatMap(created -> body(created.text("create " + kind), created.text("sql_mode")));
    return routine(mention, name, body, HIDDEN);
  }

  private static Definition routine(
      Mention mention, TableName name, Optional<String> body, String effect) {
    return new Definition(routineKind(mention), name, body, effect, false, name.schema());
  }

  /**
   * From the parameters on. Empty where the mode that it was made in reads it otherwise than the
   * lexer would.
   */
  private static Optional<String> body(String created, String mode) {
    Matcher header = HEADER.matcher(created);
    if (!header.lookingAt()) {
      return Optional.empty();
    }
    String body = created.substring(header.end());
    return mode.contains("ORACLE")
            || (mode.contains("ANSI_QUOTES") && body.contains("\""))
            || (mode.contains("NO_BACKSLASH_ESCAPES") && body.contains("\\"))
        ? Optional.empty()
        : Optional.of(body);
  }

  /**
   * The effect of a function that the catalog does not list, if it may have one. The list of
   * loadable functions is closed to ordinary accounts, though they may call them, so the server's
   * parser is asked instead: it takes a named argument for a loadable function alone, and its error
   * tells the other two kinds apart. The table does not exist, so nothing runs.
   */
  private Optional<String> unlisted(SqlReader reader, Lease lease, Mention mention) {
    if (!mention.schema().isEmpty() || mention.kind() == Mention.Kind.PROCEDURE) {
      // Only stored routines, and those of MariaDB's packages, are called like this.
      return Optional.of("does not exist, or " + HIDDEN);
    }
    String name = mention.name();
    try {
      reader.rows(
          lease,
          "SELECT `"
              + name.replace("`", "``")
              + "`(1 AS a) FROM information_schema.`mcp-db-server function check`");
    } catch (ToolException e) {
      Matcher code = ERROR_CODE.matcher(e.getMessage());
      switch (code.find() ? code.group(1) : "") {
        case "1582", "1583" -> {
          nativeFunctions.add(name);
          return Optional.empty();
        }
        case "1584", "1046", "1305" -> {
          return Optional.empty();
        }
        case "1109", "1044", "1142" -> {}
        default -> throw e;
      }
    }
    return HARMLESS_LOADABLE.contains(name)
        ? Optional.empty()
        : Optional.of("is a loadable function, whose code can do anything on the server");
  }
}
