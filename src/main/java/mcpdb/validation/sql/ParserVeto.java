package mcpdb.validation.sql;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import mcpdb.domain.error.ToolException;
import net.sf.jsqlparser.statement.ExplainStatement;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SetOperationList;
import org.jspecify.annotations.Nullable;

/** JSqlParser's second opinion. It can refuse what the token rules passed, never the reverse. */
final class ParserVeto {
  private static final int REMEMBERED = 500;

  /** The parser keeps each kind of statement in a package of that name. */
  private static final Set<String> WRITE_PACKAGES =
      SqlSyntax.wordSet(
          "insert update delete merge upsert create drop alter truncate grant execute refresh comment lock");

  private static final Set<String> LIMITING =
      Set.of("limit", "offset", "fetch", "top", "for", "settings", "format", "option");

  private enum Verdict {
    WRITE,
    SORTED_SELECT,
    NO_OBJECTION
  }

  private final Map<String, Verdict> verdicts = new ConcurrentHashMap<>();

  /** Throws if the parser sees a write. Returns {@link SqlStatement#sortsWithoutLimit}. */
  boolean review(List<Token> tokens) {
    String outline = SqlParsing.outline(tokens);
    Verdict verdict = verdicts.get(outline);
    if (verdict == null) {
      verdict =
          SqlParsing.parse(outline)
              .map(parsed -> judge(parsed, tokens))
              .orElse(Verdict.NO_OBJECTION);
      if (verdicts.size() >= REMEMBERED) {
        verdicts.clear();
      }
      verdicts.put(outline, verdict);
    }
    if (verdict == Verdict.WRITE) {
      throw ToolException.refused(
          "the statement parses as one that writes or locks. Rewrite it as a plain SELECT.");
    }
    return verdict == Verdict.SORTED_SELECT;
  }

  private static Verdict judge(List<Statement> statements, List<Token> tokens) {
    if (statements.stream().anyMatch(ParserVeto::writes)) {
      return Verdict.WRITE;
    }
    boolean sorted =
        statements.size() == 1
            && (statements.get(0) instanceof PlainSelect
                || statements.get(0) instanceof SetOperationList)
            && ((Select) statements.get(0)).getOrderByElements() != null;
    return sorted && !limitsItself(tokens) ? Verdict.SORTED_SELECT : Verdict.NO_OBJECTION;
  }

  /** Whether a clause outside all parentheses limits the rows, or must come last. */
  private static boolean limitsItself(List<Token> tokens) {
    return tokens.stream().anyMatch(token -> token.depth() == 0 && token.isAny(LIMITING));
  }

  private static boolean writes(@Nullable Object statement) {
    if (statement instanceof ExplainStatement explain) {
      return writes(explain.getStatement());
    }
    if (statement instanceof Select select) {
      return select.getForMode() != null
          || (select.getWithItemsList() != null
              && select.getWithItemsList().stream()
                  .anyMatch(item -> writes(item.getParenthesedStatement())))
          || (select instanceof PlainSelect plain
              && (plain.getIntoTables() != null || plain.getMySqlSelectIntoClause() != null))
          || (select instanceof ParenthesedSelect inner && writes(inner.getSelect()))
          || (select instanceof SetOperationList set
              && set.getSelects().stream().anyMatch(ParserVeto::writes));
    }
    return statement != null
        && Arrays.stream(statement.getClass().getPackageName().split("\\.", -1))
            .anyMatch(WRITE_PACKAGES::contains);
  }
}
