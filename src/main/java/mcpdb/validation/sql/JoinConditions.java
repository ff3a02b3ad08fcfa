package mcpdb.validation.sql;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import mcpdb.domain.catalog.JoinUse;
import mcpdb.domain.catalog.TableName;
import org.jspecify.annotations.Nullable;

/**
 * Finds the joins in a statement's tokens. It needs no parser, because recorded statements are many
 * and often cut.
 */
public final class JoinConditions {
  private static final Set<String> NO_ALIAS =
      SqlSyntax.wordSet(
          "where group order having limit union select set window returning "
              + "on using join inner left right full cross natural straight_join with final use force ignore any all semi anti global");
  private static final Set<String> ARITHMETIC = SqlSyntax.wordSet("+ - * / % || -> ->> [");

  private record Operand(String alias, String column, int next) {}

  private final List<Token> tokens;

  /** An alias that stands for two tables, or for a subquery, stands for none here. */
  private final Map<String, Optional<TableName>> tables = new HashMap<>();

  private final Map<List<String>, Set<List<String>>> pairs = new LinkedHashMap<>();

  private JoinConditions(List<Token> tokens) {
    this.tokens = tokens;
  }

  /** The equalities between each two tables make one join. */
  public static List<JoinUse> of(List<Token> tokens, JoinUse.Kind kind, String source, long times) {
    JoinConditions found = new JoinConditions(tokens);
    found.readTables();
    found.readEqualities();
    List<JoinUse> uses = new ArrayList<>();
    found.pairs.forEach(
        (aliases, columns) ->
            found
                .side(aliases, columns, 0)
                .ifPresent(
                    left ->
                        found
                            .side(aliases, columns, 1)
                            .ifPresent(
                                right -> uses.add(new JoinUse(kind, source, times, left, right)))));
    return uses;
  }

  private Optional<JoinUse.Side> side(List<String> aliases, Set<List<String>> columns, int which) {
    return tables
        .getOrDefault(aliases.get(which), Optional.empty())
        .map(
            table ->
                new JoinUse.Side(table, columns.stream().map(pair -> pair.get(which)).toList()));
  }

  private Token at(int index) {
    return Token.at(tokens, index);
  }

  private void readTables() {
    Set<Integer> sources = TableSources.in(tokens);
    String previous = "";
    String latest = "";
    for (int i = 0; i < tokens.size(); i++) {
      if (at(i).is("using") && at(i + 1).is("(")) {
        for (int name = i + 2; at(name).isName(); name += 2) {
          pair(previous, at(name).text(), latest, at(name).text());
          if (!at(name + 1).is(",")) {
            break;
          }
        }
      } else if (sources.contains(i) && !sources.contains(i + 1)) {
        // Of two in a row, the first is a word such as ONLY.
        int end = lastPart(i);
        Token alias = at(end + 1).is("as") ? at(end + 2) : at(end + 1);
        previous = latest;
        latest = (alias.isName() && !alias.isAny(NO_ALIAS) ? alias : at(end)).text();
        tables.merge(
            latest,
            Optional.of(new TableName(end > i ? at(end - 2).text() : "", at(end).text())),
            (a, b) -> a.equals(b) ? a : Optional.empty());
      }
    }
  }

  private void readEqualities() {
    for (int i = 0; i < tokens.size(); i++) {
      Operand left = at(i - 1).is(".") || at(i - 1).isAny(ARITHMETIC) ? null : operand(i);
      Operand right =
          left != null && at(left.next()).is("=")
              ? operand(
                  Token.pastParentheses(
                      tokens, left.next() + (at(left.next() + 1).is("any") ? 2 : 1)))
              : null;
      if (left != null && right != null && !at(right.next()).isAny(ARITHMETIC)) {
        pair(left.alias(), left.column(), right.alias(), right.column());
      }
    }
  }

  /** A qualified column, past the parentheses and cast that PostgreSQL prints around it. */
  private @Nullable Operand operand(int start) {
    int end = lastPart(start);
    int next = at(end + 1).is(":") && at(end + 2).is(":") ? end + 4 : end + 1;
    return end == start || at(end + 1).is("(")
        ? null
        : new Operand(at(end - 2).text(), at(end).text(), next);
  }

  private int lastPart(int start) {
    int end = start;
    while (at(end).isName() && at(end + 1).is(".") && at(end + 2).isName()) {
      end += 2;
    }
    return end;
  }

  private void pair(String a, String aColumn, String b, String bColumn) {
    if (a.compareTo(b) > 0) {
      pair(b, bColumn, a, aColumn);
    } else if (!a.equals(b)) {
      pairs
          .computeIfAbsent(List.of(a, b), both -> new LinkedHashSet<>())
          .add(List.of(aColumn, bColumn));
    }
  }
}
