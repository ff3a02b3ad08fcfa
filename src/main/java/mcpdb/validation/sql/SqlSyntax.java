package mcpdb.validation.sql;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.Texts;

/**
 * One dialect's data for the lexer and the rules. Word lists are given as lower-case words between
 * spaces.
 */
public final class SqlSyntax {
  /** A rule of one dialect over one statement's tokens. It throws {@link ToolException#refused}. */
  public interface Rule {
    void check(List<Token> tokens);
  }

  /** Consecutive words or symbols that no read holds, and the refusal for them. */
  record Phrase(List<String> words, String refusal) {}

  final Set<Lexical> lexical;
  final Set<String> firstWords = new LinkedHashSet<>(words("select with"));
  final Set<String> explainWords = new HashSet<>();
  final Set<String> explainOptions = new HashSet<>();
  final Map<String, List<Phrase>> phrases = new HashMap<>();
  private final Map<String, String> deniedFunctions = new HashMap<>();
  private final Map<String, String> deniedPrefixes = new LinkedHashMap<>();
  final Map<String, String> bodyEffects = new HashMap<>();
  final List<Rule> bodyRules = new ArrayList<>();
  final Map<String, Integer> timeLimits = new HashMap<>();
  Predicate<String> settings = form -> false;
  String settingsAdvice = "Write the values into the SELECT, or name them in a WITH clause.";
  Predicate<String> undoneSettings = finding -> false;
  boolean rowSecurity = true;
  boolean declareSections;
  boolean variables;
  boolean userOperators;
  boolean tablesAfterIn;
  boolean separateProcedures;
  final Set<String> tableReaders = new HashSet<>();
  final List<Rule> rules = new ArrayList<>();
  final Set<String> reserved = new HashSet<>();
  final Set<String> builtIns = new HashSet<>();
  final Set<String> keywords = new HashSet<>();
  final Set<String> recentWords = new HashSet<>();
  BiPredicate<List<Token>, Integer> bareCalls = (tokens, index) -> false;
  boolean attributeCalls;
  boolean explainDescribes;
  boolean foldsToLowerCase;
  private char openQuote = '"';
  private char closeQuote = '"';

  public SqlSyntax(Lexical first, Lexical... rest) {
    lexical = EnumSet.of(first, rest);
  }

  /** Words besides SELECT and WITH with which a read can start. */
  public SqlSyntax firstWords(String list) {
    firstWords.addAll(words(list));
    return this;
  }

  /**
   * Words that put a statement's plan in place of its rows, and the words that may stand between.
   */
  public SqlSyntax explain(String list, String options) {
    explainWords.addAll(words(list));
    explainOptions.addAll(words(options));
    return this;
  }

  /** The explain words also describe a table, as in {@code DESCRIBE t}. */
  public SqlSyntax explainDescribes() {
    explainDescribes = true;
    return this;
  }

  /**
   * Refuses each phrase wherever it stands; the refusal is the phrase followed by {@code reason}.
   */
  public SqlSyntax refuse(String reason, String... refusedPhrases) {
    for (String phrase : refusedPhrases) {
      List<String> parts = words(phrase);
      phrases
          .computeIfAbsent(parts.get(0), first -> new ArrayList<>())
          .add(new Phrase(parts, phrase.toUpperCase(Locale.ROOT) + " " + reason));
    }
    return this;
  }

  /**
   * Refuses calls of these functions; {@code effect} completes "the function f …". A name may end
   * in {@code *}.
   */
  public SqlSyntax denyFunctions(String effect, String list) {
    for (String name : words(list)) {
      if (name.endsWith("*")) {
        deniedPrefixes.put(name.substring(0, name.length() - 1), effect);
      } else {
        deniedFunctions.put(name, effect);
      }
    }
    return this;
  }

  /** The effect that {@link #denyFunctions} gave a function. */
  Optional<String> knownEffect(Mention mention) {
    String name = mention.name().toLowerCase(Locale.ROOT);
    if (mention.kind() != Mention.Kind.CALL && mention.kind() != Mention.Kind.ON_VALUE) {
      return Optional.empty();
    }
    return Optional.ofNullable(deniedFunctions.get(name))
        .or(
            () ->
                deniedPrefixes.entrySet().stream()
                    .filter(prefix -> name.startsWith(prefix.getKey()))
                    .map(Map.Entry::getValue)
                    .findFirst());
  }

  /**
   * Words that start a statement with an effect in a function's body; {@code effect} completes "the
   * function f …". A word that is also a common name is given with the one that must follow it, as
   * in {@code comment+on}, where {@code '} stands for any string.
   */
  public SqlSyntax bodyEffect(String effect, String list) {
    words(list).forEach(word -> bodyEffects.put(word, effect));
    return this;
  }

  /** A rule over the tokens of a view's or function's whole body. */
  public SqlSyntax bodyRule(Rule rule) {
    bodyRules.add(rule);
    return this;
  }

  /**
   * The SET statements that may stand in front of a call's reads, as a pattern over their
   * lower-case tokens between single spaces.
   *
   * @param advice what the refusal of any other says
   */
  public SqlSyntax settings(String pattern, String advice) {
    settings = Pattern.compile("set (?:" + pattern + ")").asMatchPredicate();
    settingsAdvice = advice;
    return this;
  }

  /** Finds, in "function f" and its effect, a change of a setting that ends with its statement. */
  public SqlSyntax undoneSettings(String pattern) {
    undoneSettings = Pattern.compile(pattern).asPredicate();
    return this;
  }

  public SqlSyntax withoutRowSecurity() {
    rowSecurity = false;
    return this;
  }

  /** A setting by which a call may lower its own time limit, and the milliseconds in its unit. */
  public SqlSyntax timeLimit(String name, int unitMillis) {
    timeLimits.put(name, unitMillis);
    return this;
  }

  /** Scalar {@code @variables} can be declared and set in front of a call's reads. */
  public SqlSyntax variables() {
    variables = true;
    return this;
  }

  /** In a body, one DECLARE names all the variables up to BEGIN. */
  public SqlSyntax declareSections() {
    declareSections = true;
    return this;
  }

  /** Users can define operators, casts and domains, which run their functions. */
  public SqlSyntax userOperators() {
    userOperators = true;
    return this;
  }

  /** {@code x IN t} reads the table t. */
  public SqlSyntax tablesAfterIn() {
    tablesAfterIn = true;
    return this;
  }

  /** Functions that read the table which their first argument names. */
  public SqlSyntax tableReaders(String list) {
    tableReaders.addAll(words(list));
    Rule named = tokens -> Mentions.requireNamedTables(tokens, this);
    return rule(named).bodyRule(named);
  }

  /** CALL is reserved, and names a procedure, which may share its name with a function. */
  public SqlSyntax separateProcedures() {
    separateProcedures = true;
    return this;
  }

  /** {@code x.f} can be a call of {@code f(x)}. */
  public SqlSyntax attributeCalls() {
    attributeCalls = true;
    return this;
  }

  /**
   * Harmless functions that no user's function can stand in for, where the name is bare and touches
   * its parenthesis. They need no look at the catalog.
   */
  public SqlSyntax builtIns(String list) {
    builtIns.addAll(words(list));
    return this;
  }

  /** Bare words that never call a user's function, however far their parenthesis stands. */
  public SqlSyntax keywords(String list) {
    keywords.addAll(words(list));
    return this;
  }

  /** Those built-ins and keywords that an older server leaves free for users' functions. */
  public SqlSyntax recentWords(String list) {
    recentWords.addAll(words(list));
    return this;
  }

  /** Tells the names that call a function although no parenthesis follows them. */
  public SqlSyntax bareCalls(BiPredicate<List<Token>, Integer> isCallAt) {
    bareCalls = isCallAt;
    return this;
  }

  public SqlSyntax rule(Rule rule) {
    rules.add(rule);
    return this;
  }

  /** Words that must be quoted to serve as a name. */
  public SqlSyntax reserved(String list) {
    reserved.addAll(words(list));
    return this;
  }

  public SqlSyntax quotes(char open, char close) {
    openQuote = open;
    closeQuote = close;
    return this;
  }

  /** A bare name means its lower-case form, so one with capitals must be quoted. */
  public SqlSyntax foldsToLowerCase() {
    foldsToLowerCase = true;
    return this;
  }

  public List<Token> tokens(String sql) {
    return SqlLexer.tokens(sql, lexical);
  }

  public boolean isReserved(Token token) {
    return token.isAny(reserved) || token.is("select") || token.is("from");
  }

  /** The identifier, quoted only if it has to be. */
  public String quote(String name) {
    boolean plain = !name.isEmpty() && !reserved.contains(name.toLowerCase(Locale.ROOT));
    for (int i = 0; plain && i < name.length(); i++) {
      char c = name.charAt(i);
      plain =
          c == '_'
              || (c >= 'a' && c <= 'z')
              || (c >= 'A' && c <= 'Z' && !foldsToLowerCase)
              || (i > 0 && c >= '0' && c <= '9');
    }
    return plain ? name : quoteAlways(name);
  }

  public String quoteAlways(String name) {
    String escaped =
        lexical.contains(Lexical.BACKSLASH_ESCAPES_IN_NAMES) ? name.replace("\\", "\\\\") : name;
    String close = String.valueOf(closeQuote);
    return openQuote + escaped.replace(close, close + close) + close;
  }

  public static Set<String> wordSet(String list) {
    return Set.copyOf(words(list));
  }

  public static List<String> words(String list) {
    return List.of(Texts.words(list));
  }

  /** Whether the token is the name of a column that the catalog calls {@code name}. */
  public boolean spells(Token token, String name) {
    return foldsToLowerCase ? token.text().equals(name) : token.text().equalsIgnoreCase(name);
  }

  /** Whether a table's name, used as a value, stands for its whole row. */
  public boolean hasWholeRows() {
    return attributeCalls;
  }

  public boolean hasBackslashEscapes() {
    return lexical.contains(Lexical.BACKSLASH_ESCAPES);
  }
}
