package mcpdb.validation.mask;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.validation.sql.SqlSyntax;
import mcpdb.validation.sql.Token;

/** A statement or body, with the tables that it reads and what of them is masked. */
final class SqlText {
  /** Names for a row's key, or ways to pick columns without naming them. */
  private static final Set<String> ROW_KEYS =
      Set.of(
          "rowid",
          "oid",
          "_rowid",
          "_rowid_",
          "$identity",
          "$rowguid",
          "_part",
          "_partition_id",
          "_partition_value");

  private static final Set<String> PICKERS = Set.of("columns", "natural");
  private static final Pattern SELECT_OPTION =
      Pattern.compile(
          "sql_(no_cache|cache|calc_found_rows|(small|big|buffer)_result)|high_priority|straight_join");
  private static final int LONGEST_NAME = 63;

  final String sql;
  final List<Token> tokens;
  final List<Clauses.Place> places;
  final SqlSyntax syntax;

  /**
   * Every source, with each relation that its name may stand for; none for a WITH query or a
   * function.
   */
  final Map<Source, List<Exposure>> sources = new LinkedHashMap<>();

  private final BitSet inSource = new BitSet();

  SqlText(String sql, List<Token> tokens, SqlSyntax syntax) {
    this.sql = sql;
    this.tokens = tokens;
    this.places = Clauses.of(tokens);
    this.syntax = syntax;
  }

  void add(Source source, List<Exposure> exposures) {
    sources.put(source, exposures);
    inSource.set(source.start(), source.end());
  }

  /** Whether the token is part of a table's name, alias or hints. */
  boolean isInSource(int index) {
    return inSource.get(index);
  }

  /** The sources that have masked columns. */
  Map<Source, Exposure> guarded() {
    Map<Source, Exposure> guarded = new LinkedHashMap<>();
    sources.forEach(
        (source, exposures) ->
            exposures.stream()
                .filter(exposure -> !exposure.masked().isEmpty())
                .forEach(
                    exposure ->
                        guarded.merge(
                            source,
                            exposure,
                            (first, second) ->
                                new Exposure(
                                    first.relation(),
                                    Stream.concat(first.masked().stream(), second.masked().stream())
                                        .collect(Collectors.toSet()),
                                    ""))));
    return guarded;
  }

  String alias(Source source) {
    return tokens.get(source.alias()).text();
  }

  /** Whether any token could name a masked column. SQLite takes even a string for a name. */
  boolean names(Exposure exposure) {
    return IntStream.range(0, tokens.size()).anyMatch(i -> names(exposure, i));
  }

  /**
   * ClickHouse reads a part of the column a as {@code `a.b`}, and the column {@code `a.b`} as a.b
   * or in a.
   */
  boolean names(Exposure exposure, int index) {
    Token token = tokens.get(index);
    Token member = Token.at(tokens, index + 1).is(".") ? Token.at(tokens, index + 2) : Token.NONE;
    return exposure.masks(token.text())
        || (token.isName()
            && (exposure.masksPartOf(token.folded())
                || exposure.masksBelow(
                    member.isName() ? token.folded() + "." + member.folded() : token.folded())));
  }

  /**
   * Whether a name that is masked in one table plainly means another table's column here.
   *
   * @param mayBeAlias whether the statement also gives that name to a masked item, which a bare
   *     name may then mean
   */
  boolean belongsToPlainTable(int index, boolean mayBeAlias) {
    String column = tokens.get(index).text();
    boolean qualified = Token.at(tokens, index - 1).is(".");
    Predicate<Source> named =
        source -> alias(source).equalsIgnoreCase(Token.at(tokens, index - 2).text());
    List<Source> near =
        sources.keySet().stream()
            .filter(source -> places.get(source.start()).select() == places.get(index).select())
            .filter(source -> !qualified || named.test(source))
            .toList();
    List<Source> candidates =
        near.isEmpty() && qualified ? sources.keySet().stream().filter(named).toList() : near;
    List<Exposure> holders =
        candidates.stream()
            .flatMap(source -> sources.getOrDefault(source, List.of()).stream())
            .filter(exposure -> exposure.relation().has(column))
            .toList();
    return !holders.isEmpty()
        && holders.stream().noneMatch(exposure -> exposure.masks(column))
        && (qualified || !mayBeAlias || places.get(index).clause() != Clauses.Clause.SORT);
  }

  boolean hasStar() {
    return IntStream.range(0, tokens.size()).anyMatch(this::isStar);
  }

  /** In doubt, a multiplication counts as one. */
  boolean isStar(int index) {
    Token before = Token.at(tokens, index - 1);
    Token after = Token.at(tokens, index + 1);
    if (!tokens.get(index).is("*")
        || (before.is("(") && Token.at(tokens, index - 2).is("count") && after.is(")"))) {
      return false;
    }
    boolean afterValue =
        before.is(")")
            || before.is("]")
            || before.is("end")
            || (before.type() != Token.Type.SYMBOL
                && before.type() != Token.Type.HINT
                && !before.is("select")
                && !syntax.isReserved(before));
    boolean beforeValue =
        after.is("(")
            || after.is("-")
            || (after.type() != Token.Type.SYMBOL
                && !after.is("apply")
                && !after.is("replace")
                && !syntax.isReserved(after));
    return !(afterValue && beforeValue);
  }

  /**
   * Whether a source's columns could be reached otherwise than by their plain names or a star: as a
   * whole row, say. In doubt it says yes.
   */
  boolean reachesUnnamed(Source source, Exposure exposure) {
    Relation relation = exposure.relation();
    boolean maskedKey =
        relation.columns().stream().anyMatch(field -> field.key() && exposure.masks(field.name()));
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      Token member = Token.at(tokens, i + 2);
      if (token.isName() && !isInSource(i)) {
        // A bare name means a column before it means the row.
        boolean row =
            token.text().equalsIgnoreCase(alias(source))
                && !Token.at(tokens, i - 1).is("as")
                && !(Token.at(tokens, i + 1).is(".")
                    ? member.is("*") || (member.isName() && relation.has(member.text()))
                    : relation.columns().stream()
                        .anyMatch(field -> syntax.spells(token, field.name())));
        if (row
            || token.isAny(PICKERS)
            || (maskedKey && ROW_KEYS.contains(token.folded()))
            || mayBeFolded(token)) {
          return true;
        }
      }
    }
    return !source.clear() || isInAliasedJoin(source);
  }

  /** An engine may cut a long name short, or take an accented letter for the plain one. */
  private boolean mayBeFolded(Token name) {
    return (name.text().length() > LONGEST_NAME || name.text().chars().anyMatch(c -> c > '~'))
        && sources.values().stream()
            .flatMap(List::stream)
            .noneMatch(
                exposure ->
                    exposure.relation().has(name.text())
                        || exposure.relation().name().name().equals(name.text()));
  }

  /** {@code (a JOIN b) j} gives the joined rows a name of their own. */
  private boolean isInAliasedJoin(Source source) {
    for (Clauses.Place place = places.get(source.start());
        !place.direct();
        place = places.get(place.opening())) {
      Token after = Token.at(tokens, closing(place.opening()) + 1);
      if (after.isName() && !(after.isAny(Source.ENDS) && syntax.isReserved(after))) {
        return true;
      }
    }
    return false;
  }

  int closing(int opening) {
    return Token.closing(tokens, opening);
  }

  /** Whether anything masked could show, or be used, if the text ran as it is. */
  boolean touchesMasked() {
    Map<Source, Exposure> guarded = guarded();
    return !guarded.isEmpty()
        && (hasStar()
            || guarded.entrySet().stream()
                .anyMatch(
                    each ->
                        names(each.getValue()) || reachesUnnamed(each.getKey(), each.getValue())));
  }

  /** The first and past-the-last token of each item of a SELECT's list. */
  List<Map.Entry<Integer, Integer>> items(int select) {
    List<Map.Entry<Integer, Integer>> items = new ArrayList<>();
    int start = select + 1;
    for (int i = start; ; i++) {
      Clauses.Place place =
          i < tokens.size() && tokens.get(i).depth() >= tokens.get(select).depth()
              ? places.get(i)
              : null;
      boolean own = place != null && place.select() == select && place.direct();
      boolean over = place == null || (own && place.clause() != Clauses.Clause.LIST);
      if (over || (own && tokens.get(i).is(",") && brackets(start, i) == 0)) {
        items.add(Map.entry(start, i));
        start = i + 1;
      }
      if (over) {
        return items;
      }
    }
  }

  private long brackets(int from, int to) {
    return tokens.subList(from, to).stream()
        .mapToInt(token -> token.is("[") ? 1 : token.is("]") ? -1 : 0)
        .sum();
  }

  /** Whether it is a hint, or one of MySQL's words that may stand on either side of DISTINCT. */
  boolean isSelectOption(int index) {
    Token token = Token.at(tokens, index);
    return token.type() == Token.Type.HINT
        || (token.type() == Token.Type.WORD && SELECT_OPTION.matcher(token.text()).matches());
  }

  /** Whether a SELECT compares its whole rows, which DISTINCT ON does not. */
  boolean isDistinct(int select) {
    int next = select + 1;
    while (isSelectOption(next)) {
      next++;
    }
    return Token.at(tokens, next).isAny(Set.of("distinct", "distinctrow"))
        && !Token.at(tokens, next + 1).is("on");
  }

  /** The GROUP or ORDER that starts a token's clause. */
  Token beforeBy(int index) {
    int by = index;
    while (by > 0 && !(tokens.get(by).is("by") && places.get(by).equals(places.get(index)))) {
      by--;
    }
    return Token.at(tokens, by - 1);
  }
}
