package mcpdb.validation.sql;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import mcpdb.domain.error.ToolException;
import mcpdb.json.Json;

/** A Jazzer target, and the property that it checks. */
public final class LexerFuzzer {
  private LexerFuzzer() {}

  public static void fuzzerTestOneInput(FuzzedDataProvider data) {
    Set<Lexical> dialect =
        Arrays.stream(Lexical.values())
            .filter(feature -> data.consumeBoolean())
            .collect(Collectors.toSet());
    check(data.consumeRemainingAsString(), dialect);
  }

  /**
   * Text is refused, or its tokens are in order; and from the first to the last, which is what gets
   * sent, it lexes to the same tokens.
   */
  static void check(String sql, Set<Lexical> dialect) {
    List<Token> tokens;
    try {
      tokens = SqlLexer.tokens(sql, dialect);
    } catch (ToolException e) {
      return;
    }
    int end = 0;
    for (Token token : tokens) {
      if (token.start() < end || token.end() <= token.start() || token.end() > sql.length()) {
        throw new AssertionError(Json.write(sql) + ": " + token);
      }
      end = token.end();
    }
    String sent = tokens.isEmpty() ? "" : sql.substring(tokens.get(0).start(), end);
    // A trailing -- that was two minus signs only because no space followed is a comment once the
    // rest is cut off.
    if (!sent.endsWith("--") && !texts(SqlLexer.tokens(sent, dialect)).equals(texts(tokens))) {
      throw new AssertionError(Json.write(sql) + " in " + dialect);
    }
  }

  private static List<String> texts(List<Token> tokens) {
    return tokens.stream().map(Token::text).toList();
  }
}
