package mcpdb.validation.mask;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.mask.Passwords;
import mcpdb.validation.sql.Mention;
import mcpdb.validation.sql.Reach;
import mcpdb.validation.sql.SqlStatement;
import mcpdb.validation.sql.SqlSyntax;
import mcpdb.validation.sql.Token;

/**
 * Masks at the source. Each protected table in a statement gives way to a query of it in which the
 * masked columns are already replaced, so nothing that the statement does can see their values.
 */
public record SqlMasker(SqlSyntax syntax, Protections protections, String database) {
  /** What the masker needs from the server. */
  public interface Catalog {
    /** Read afresh, since a column that was added a moment ago may be a masked one. */
    Map<Mention, List<Relation>> relations(List<Mention> tables);

    Reach reach(Set<Mention> mentions);
  }

  /** The statement to send, and the masked columns that it may show. */
  public record Masked(SqlStatement statement, Set<String> columns) {}

  private static final Set<String> DESCRIBING =
      Set.of("describe", "desc", "explain", "pragma", "show", "exists");

  private static final Set<String> PLANNING = Set.of("explain", "describe", "desc", "analyze");

  /** Whether a statement that reaches these tables must go through {@link #mask}. */
  public boolean applies(Masks masks, Set<Mention> mentions, Reach reach) {
    return masks.hasRules() || names(mentions, reach).anyMatch(protections::concern);
  }

  /**
   * Whether its results may hold definitions, settings or others' statements, with passwords in
   * them.
   */
  public boolean mayShowPasswords(SqlStatement statement, Reach reach) {
    return Token.at(statement.tokens(), 0).is("show")
        || Stream.concat(names(statement.mentions(), reach), reach.functions().stream())
            .anyMatch(name -> protections.system().matcher(name.toString()).matches());
  }

  private Stream<TableName> names(Set<Mention> mentions, Reach reach) {
    return Stream.concat(
            mentions.stream().map(mention -> new TableName(mention.schema(), mention.name())),
            reach.tables().stream())
        .map(
            name ->
                name.schema().isEmpty()
                    ? new TableName(database.isEmpty() ? "-" : database, name.name())
                    : name);
  }

  /** {@code forPlan} says that the caller will ask for its plan. */
  public Masked mask(SqlStatement statement, boolean forPlan, Masks masks, Catalog catalog) {
    Reach reach = catalog.reach(statement.mentions());
    if (!applies(masks, statement.mentions(), reach)) {
      return new Masked(statement, Set.of());
    }
    Exposures exposures = new Exposures(syntax, protections, masks, catalog);
    String sql =
        statement.tokens().get(0).is("table")
            ? "SELECT * FROM" + statement.text().substring("table".length())
            : statement.text();
    SqlText text = exposures.read(sql, "", "");
    exposures.requireClean(reach);
    statement
        .preamble()
        .statements()
        .forEach(setting -> exposures.requireClean(setting, "", "a variable's value"));
    requireNothingHidden(text, masks);
    boolean quoted =
        protections.plansQuoteRows() && (forPlan || text.tokens.get(0).isAny(PLANNING));
    if (quoted
        && (exposures.viewsUseMasked() || text.guarded().values().stream().anyMatch(text::names))) {
      throw ToolException.refused(
          "this engine's plans can quote the values of masked columns. Explain the statement without naming one, and on tables in place of views that use one.");
    }
    if (!text.touchesMasked()) {
      return new Masked(statement, Set.of());
    }
    Set<String> columns = new TreeSet<>(MaskedUses.check(text));
    text.guarded()
        .forEach(
            (source, exposure) -> {
              if (!exposure.condition().isEmpty()) {
                columns.add(exposure.relation().name().name() + "'s values from credential stores");
              } else if (text.hasStar() || text.reachesUnnamed(source, exposure)) {
                exposure.masked().forEach(column -> columns.add(exposure.origin(column)));
              }
            });
    String rewritten = rewrite(text, quoted);
    return new Masked(
        new SqlStatement(
            rewritten,
            syntax.tokens(rewritten),
            statement.mentions(),
            statement.sortsWithoutLimit(),
            statement.preamble()),
        columns);
  }

  /** These name their table in many ways, so any name or string in them counts. */
  private static void requireNothingHidden(SqlText text, Masks masks) {
    if (text.tokens.get(0).isAny(DESCRIBING)
        && text.tokens.stream().noneMatch(token -> token.is("select"))) {
      text.tokens.stream()
          .skip(1)
          .filter(token -> masks.hides(TableName.of(token.text())))
          .findFirst()
          .ifPresent(
              token -> {
                throw Masks.absent(token.text());
              });
    }
  }

  private String rewrite(SqlText text, boolean constant) {
    List<Token> tokens = text.tokens;
    Map<Integer, Source> starts = new HashMap<>();
    Set<String> unaliased = new HashSet<>();
    Map<Source, Exposure> guarded = text.guarded();
    for (Source source : guarded.keySet()) {
      requireRewritable(text, source);
      starts.put(source.start(), source);
      if (source.alias() < source.nameEnd()) {
        unaliased.add(text.alias(source));
      }
    }
    StringBuilder sql = new StringBuilder();
    int copied = 0;
    for (int i = 0; i < tokens.size(); i++) {
      Source source = starts.get(i);
      if (source != null) {
        int end = tokens.get(source.end() - 1).end();
        Token alias = tokens.get(source.alias());
        sql.append(text.sql, copied, tokens.get(i).start())
            .append("(SELECT ")
            .append(columns(text, requireNonNull(guarded.get(source)), constant))
            .append(" FROM ")
            .append(text.sql, tokens.get(i).start(), end)
            .append(") AS ")
            .append(text.sql, alias.start(), alias.end());
        copied = end;
        i = source.end() - 1;
      } else if (!text.isInSource(i)
          && tokens.get(i).isName()
          && Token.at(tokens, i + 1).is(".")
          && unaliased.contains(Token.at(tokens, i + 2).text())
          && Token.at(tokens, i + 3).is(".")) {
        // The query that stands for the table is in no schema.
        sql.append(text.sql, copied, tokens.get(i).start());
        copied = tokens.get(i + 2).start();
      }
    }
    return sql.append(text.sql, copied, text.sql.length()).toString();
  }

  private static void requireRewritable(SqlText text, Source source) {
    String name = text.tokens.get(source.nameEnd() - 1).text();
    if (Token.at(text.tokens, source.end()).is("(") || !text.tokens.get(source.alias()).isName()) {
      throw Masks.unanalysable("the statement gives " + name + " arguments or new column names");
    }
    for (int i = 0; i < text.tokens.size(); i++) {
      if (source.nameEnd() - source.start() == 1
          && text.tokens.get(i).text().equals(name)
          && text.places.get(i).clause() == Clauses.Clause.NONE
          && Token.at(text.tokens, i + 1).is("as")) {
        throw Masks.unanalysable("a WITH query has the name of the table " + name);
      }
    }
  }

  /** A column that {@code *} leaves out is there only if the statement names it. */
  private String columns(SqlText text, Exposure exposure, boolean constant) {
    return exposure.relation().columns().stream()
        .filter(
            field ->
                field.inStar()
                    || text.tokens.stream()
                        .anyMatch(token -> token.text().equalsIgnoreCase(field.name())))
        .map(field -> exposure.select(field.name(), syntax, constant))
        .collect(joining(", "));
  }

  /**
   * Another client's statement as a diagnosis may show it: without passwords and, where there are
   * rules, without any value.
   */
  public String shown(String statement, Masks masks) {
    if (!masks.hasRules()) {
      return Passwords.mask(statement);
    }
    try {
      StringBuilder shown = new StringBuilder();
      Token last = Token.NONE;
      for (Token token : syntax.tokens(statement)) {
        boolean value =
            token.type() == Token.Type.STRING
                || token.type() == Token.Type.HINT
                || (token.type() == Token.Type.NUMBER && !last.is("$"));
        shown
            .append(token.start() > last.end() ? " " : "")
            .append(value ? "?" : statement.substring(token.start(), token.end()));
        last = token;
      }
      return shown.toString();
    } catch (ToolException e) {
      // It may have been cut short inside a value.
      return statement.replaceFirst("(?s)(['\"$#]|--|/\\*|\\b\\d).*", "…");
    }
  }
}
