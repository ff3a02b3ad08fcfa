package mcpdb.validation.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import mcpdb.engine.postgres.PostgresSyntax;
import mcpdb.engine.sqlite.SqliteSyntax;
import org.junit.jupiter.api.Test;

class SqlLexerTest {
  private static final List<SqlSyntax> SYNTAXES =
      List.of(PostgresSyntax.SYNTAX, SqliteSyntax.SYNTAX);
  private static final String ALPHABET = "'\"`[]\\$;-/*# \n()aE1.中😀";

  private static String random(Random random, int length) {
    int[] alphabet = ALPHABET.codePoints().toArray();
    return random
        .ints(length, 0, alphabet.length)
        .mapToObj(i -> Character.toString(alphabet[i]))
        .collect(joining());
  }

  @Test
  void anyTextInQuotesIsOneTokenWithThatText() {
    Random random = new Random(1);
    for (int i = 0; i < 5000; i++) {
      String text = random(random, 1 + random.nextInt(12)) + " ";
      for (SqlSyntax syntax : SYNTAXES) {
        assertThat(syntax.tokens(syntax.quote(text) + " '" + text.replace("'", "''") + "'"))
            .extracting(Token::text)
            .containsExactly(text, text);
      }
    }
  }

  @Test
  void anyTextIsRefusedOrSplitIntoOrderedTokens() {
    Random random = new Random(2);
    for (int i = 0; i < 20_000; i++) {
      Set<Lexical> dialect =
          Arrays.stream(Lexical.values())
              .filter(feature -> random.nextBoolean())
              .collect(Collectors.toSet());
      LexerFuzzer.check(random(random, random.nextInt(20)), dialect);
    }
  }

  @Test
  void depthCountsOnlyTheBareParenthesesOfOneStatement() {
    assertThat(SqlLexer.tokens("a ( '(' ( \")\" ) /* ) */ b ; c ) d", Set.of()))
        .map(Token::depth)
        .containsExactly(0, 1, 1, 2, 2, 1, 1, 0, 0, -1, -1);
  }
}
