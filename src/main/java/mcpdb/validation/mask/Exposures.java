package mcpdb.validation.mask;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.text.Words;
import mcpdb.validation.sql.Mention;
import mcpdb.validation.sql.Mentions;
import mcpdb.validation.sql.Reach;
import mcpdb.validation.sql.SqlSyntax;
import mcpdb.validation.sql.TableSources;
import mcpdb.validation.sql.Token;

/**
 * Works out, for one call, what is masked or hidden in the tables that texts read, through their
 * views.
 */
final class Exposures {
  private final SqlSyntax syntax;
  private final Protections protections;
  private final Masks masks;
  private final SqlMasker.Catalog catalog;
  private final Map<Mention, List<Relation>> relations = new HashMap<>();
  private final Map<TableName, Exposure> exposures = new HashMap<>();

  private boolean viewsUseMasked;

  Exposures(SqlSyntax syntax, Protections protections, Masks masks, SqlMasker.Catalog catalog) {
    this.syntax = syntax;
    this.protections = protections;
    this.masks = masks;
    this.catalog = catalog;
  }

  /**
   * {@code holder} is the view or function whose body this is, as replies name it; empty for a
   * user's statement.
   */
  SqlText read(String sql, String scope, String holder) {
    String subject = subject(holder);
    List<Token> tokens;
    try {
      tokens = syntax.tokens(sql);
    } catch (ToolException e) {
      throw Masks.unanalysable(subject + " cannot be read with certainty");
    }
    SqlText text = new SqlText(sql, tokens, syntax);
    Mentions names = new Mentions(sql, tokens, syntax, scope);
    Set<Mention> mentions = names.all();
    refuseSideDoors(text, mentions, subject);
    List<Mention> tables =
        mentions.stream().filter(mention -> mention.kind() == Mention.Kind.TABLE).toList();
    List<Mention> missing =
        tables.stream().filter(mention -> !relations.containsKey(mention)).toList();
    Map<Mention, List<Relation>> found = catalog.relations(missing);
    missing.forEach(mention -> relations.put(mention, found.getOrDefault(mention, List.of())));
    for (int start : TableSources.in(tokens)) {
      Source source = Source.at(tokens, start, syntax);
      // A name that no SELECT reads, as in SHOW COLUMNS FROM t, gives no rows.
      List<Exposure> named = of(names.tableAt(start), holder);
      text.add(
          source, tokens.get(0).is("show") && tokens.get(start).depth() == 0 ? List.of() : named);
    }
    List<Mention> unrewritable = new ArrayList<>(names.tablesInStrings());
    for (int start : TableSources.outsideFrom(tokens, syntax)) {
      Mention mention = names.tableAt(start);
      if (tokens.get(start).depth() == 0
          && tokens.get(0).isAny(Set.of("show", "describe", "desc", "exists"))) {
        of(mention, holder);
      } else {
        unrewritable.add(mention);
      }
    }
    for (Mention mention : unrewritable) {
      if (of(mention, holder).stream().anyMatch(exposure -> !exposure.masked().isEmpty())) {
        throw Masks.unanalysable(subject + " reads " + mention.name() + " outside a FROM clause");
      }
    }
    return text;
  }

  private static String subject(String holder) {
    return holder.isEmpty() ? "the statement" : holder;
  }

  /** Whether a view behind any text so far uses a masked column. */
  boolean viewsUseMasked() {
    return viewsUseMasked;
  }

  /** Throws unless a function's or preamble's text leaves everything protected alone. */
  void requireClean(String sql, String scope, String holder) {
    if (read(sql, scope, holder).touchesMasked()) {
      throw Masks.unanalysable(holder + " reads masked columns");
    }
  }

  void requireClean(Reach reach) {
    if (reach.unread() && masks.hasRules()) {
      throw Masks.unanalysable(
          "the statement reaches a view or function whose body is hidden from this account or runs unchecked code");
    }
    reach
        .code()
        .forEach(
            code ->
                code.body()
                    .ifPresent(
                        body ->
                            requireClean(
                                body, code.scope(), "the " + code.kind() + " " + code.name())));
  }

  private void refuseSideDoors(SqlText text, Set<Mention> mentions, String subject) {
    List<Token> tokens = text.tokens;
    Stream.concat(
            mentions.stream()
                .filter(mention -> mention.kind() != Mention.Kind.TYPE)
                .map(Mention::name),
            tokens.stream().limit(3).map(token -> tokens.get(0).text() + " " + token.text()))
        .filter(name -> masks.hasRules() && protections.readers().matcher(name).matches())
        .findFirst()
        .ifPresent(
            name -> {
              throw Masks.unanalysable(
                  subject
                      + " uses "
                      + name
                      + ", which reads tables that it does not name in a FROM clause");
            });
    List<Token> asNames =
        tokens.stream()
            .map(
                token ->
                    token.type() == Token.Type.STRING
                        ? new Token(
                            Token.Type.QUOTED,
                            token.text(),
                            token.start(),
                            token.end(),
                            token.depth())
                        : token)
            .toList();
    for (int start :
        Stream.concat(
                TableSources.in(asNames).stream(),
                TableSources.outsideFrom(asNames, syntax).stream()
                    .filter(index -> !tokens.get(index - 1).is("(")))
            .toList()) {
      if (tokens.subList(start, Source.at(asNames, start, syntax).nameEnd()).stream()
          .anyMatch(token -> token.type() == Token.Type.STRING)) {
        throw Masks.unanalysable(subject + " names a table in single quotes");
      }
    }
  }

  private List<Exposure> of(Mention mention, String holder) {
    List<Relation> found = relations.getOrDefault(mention, List.of());
    TableName written = new TableName(String.join(".", mention.qualifiers()), mention.name());
    String subject = subject(holder);
    if (found.isEmpty()
        && !mention.qualifiers().isEmpty()
        && (!holder.isEmpty() || mention.qualifiers().size() > 1)
        && (masks.hasRules() || protections.concern(written))) {
      throw Masks.unanalysable(
          subject + " reads a table of another database, or one that this account cannot describe");
    }
    boolean hidden =
        found.isEmpty()
            ? masks.hides(written)
            : found.stream().map(Relation::name).anyMatch(masks::hides);
    if (hidden && holder.isEmpty()) {
      throw Masks.absent(written.toString());
    }
    if (hidden
        || found.stream()
            .flatMap(relation -> relation.relatives().stream())
            .anyMatch(masks::hides)) {
      throw ToolException.refused(
          subject + " reads data that the operator has hidden. Use other tables.");
    }
    return found.stream().map(this::of).toList();
  }

  private Exposure of(Relation relation) {
    Exposure known = exposures.get(relation.name());
    if (known != null) {
      return known;
    }
    String condition =
        masks.hasRules() ? "" : protections.conditions().getOrDefault(relation.name().name(), "");
    Masks rules =
        masks
            .and(protections.credentials())
            .and(masks.hasRules() || !condition.isEmpty() ? protections.copies() : Masks.DEFAULT);
    Set<String> masked = new HashSet<>();
    Exposure exposure = new Exposure(relation, masked, condition);
    // Set first, since a view may name itself.
    exposures.put(relation.name(), exposure);
    for (Relation.Field field : relation.columns()) {
      if (Stream.concat(Stream.of(relation.name()), relation.relatives().stream())
          .anyMatch(
              name ->
                  rules.masked().stream().anyMatch(rule -> rule.masksAnyOf(name, field.name())))) {
        masked.add(field.name().toLowerCase(Locale.ROOT));
      }
    }
    if (!protections.concern(relation.name())) {
      masked.addAll(inherited(relation));
    }
    for (int count = 0; count != masked.size(); ) {
      count = masked.size();
      relation.columns().stream()
          .filter(field -> masked.stream().anyMatch(name -> mentions(field.expression(), name)))
          .map(field -> field.name().toLowerCase(Locale.ROOT))
          .toList()
          .forEach(masked::add);
    }
    return exposure;
  }

  private static boolean mentions(String expression, String column) {
    return !expression.isEmpty() && Words.whole(column).matcher(expression).find();
  }

  /** The columns that it takes from masked ones of other tables. */
  private Set<String> inherited(Relation relation) {
    String holder = "the view " + relation.name();
    if (relation.opaque() && masks.hasRules()) {
      throw Masks.unanalysable(
          relation.name() + " takes its rows from a source that cannot be followed");
    }
    if (relation.query().isEmpty()) {
      return Set.of();
    }
    SqlText query = read(relation.query().get(), relation.scope(), holder);
    if (relation.stored()) {
      requireClean(
          catalog.reach(new Mentions(query.sql, query.tokens, syntax, relation.scope()).all()));
    }
    viewsUseMasked |= query.touchesMasked();
    return !query.touchesMasked()
        ? Set.of()
        : ViewLineage.maskedColumns(query, relation)
            .orElseThrow(
                () ->
                    Masks.unanalysable(
                        holder + " uses masked columns in a way that cannot be followed"));
  }
}
