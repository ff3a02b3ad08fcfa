package mcpdb.validation.sql;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.statement.Statements;
import org.jspecify.annotations.Nullable;

/**
 * Hands statements to JSqlParser. Its lexer differs from every engine's, so it never sees the text
 * itself: it sees an outline made of our tokens, without comments and with literals blanked.
 */
final class SqlParsing {
  /**
   * The parser's time grows much faster than its input. Past these bounds the token verdict stands
   * alone.
   */
  private static final int MAX_OUTLINE = 20_000;

  private static final int MAX_DEPTH = 12;
  private static final Executor AFTER_TIME_LIMIT =
      CompletableFuture.delayedExecutor(500, TimeUnit.MILLISECONDS, Runnable::run);

  private SqlParsing() {}

  /**
   * The same for statements that differ only in literals and in the length of lists of them. Empty
   * if out of bounds.
   */
  static String outline(List<Token> tokens) {
    return outline(
        tokens,
        i ->
            switch (tokens.get(i).type()) {
              case STRING -> "'…'";
              case NUMBER -> "0";
              default -> tokens.get(i).text();
            });
  }

  /** {@code value} words the literal or variable at an index. */
  static String outline(List<Token> tokens, IntFunction<String> value) {
    StringBuilder outline = new StringBuilder();

    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      Token before = Token.at(tokens, i - 1);
      if (token.is(",")
          && isLiteral(before)
          && isLiteral(Token.at(tokens, i + 1))
          && Token.at(tokens, i + 2).is(",")) {
        i++;
        continue;
      }

      if (token.depth() > MAX_DEPTH || outline.length() > MAX_OUTLINE) {
        return "";
      }
      if (before.end() != token.start()
          || (token.is("-") && !(before.is("<") && Token.at(tokens, i + 1).is(">")))
          || before.is("/")) {
        outline.append(' ');
      }
      outline.append(
          switch (token.type()) {
            case STRING, NUMBER, VARIABLE -> value.apply(i);
            case QUOTED -> '"' + token.text().replace('"', '_').replace('\n', '_') + '"';
            case HINT -> " ";
            case WORD, SYMBOL -> token.text();
          });
    }
    return outline.toString();
  }

  /** Empty where the parser cannot read the outline, as happens with much valid SQL. */
  static Optional<Statements> parse(String outline) {
    if (outline.isEmpty()) {
      return Optional.empty();
    }
    CCJSqlParser parser = CCJSqlParserUtil.newParser(outline).withAllowComplexParsing(false);
    AtomicReference<@Nullable CCJSqlParser> running = new AtomicReference<>(parser);
    AFTER_TIME_LIMIT.execute(
        () -> Optional.ofNullable(running.get()).ifPresent(slow -> slow.interrupted = true));
    try {
      return Optional.of(parser.Statements());
    } catch (ParseException | RuntimeException | StackOverflowError e) {
      return Optional.empty();
    } finally {
      running.set(null);
    }
  }

  private static boolean isLiteral(Token token) {
    return token.type() == Token.Type.NUMBER || token.type() == Token.Type.STRING;
  }
}
