package mcpdb.validation.sql;

import static mcpdb.validation.sql.PlaceholderLexer.isMark;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.text.BoundValues;

/** Makes up values for placeholders, for an engine that plans only with values. */
record StandIns(String sql, List<Token> tokens, Collection<Table> tables) {
  private static final Set<String> COMPARING =
      SqlSyntax.wordSet("= < > ! ( ) in not like between and");

  String statement() {
    StringBuilder out = new StringBuilder();
    int copied = 0;
    String value = "";
    for (int i = 0; i < tokens.size(); i++) {
      if (isMark(at(i))) {
        boolean likeTheLast =
            isMark(at(i - 2))
                && at(i - 1).isAny(Set.of(",", "and"))
                && !at(i + 1).isAny(Set.of("=", "<", ">"));
        value = likeTheLast ? value : standIn(i);
        out.append(sql, copied, at(i).start()).append(value);
        copied = at(i).end();
      }
    }
    return out.append(sql, copied, sql.length()).toString();
  }

  private String standIn(int i) {
    if (PlaceholderLexer.isJsonPath(tokens, i)
        || (at(i - 1).is(",")
            && Stream.of(at(i - 4), at(i - 6)).anyMatch(call -> call.text().startsWith("json_")))) {
      return "'$.a'";
    }
    if (at(i - 1).is("like")) {
      return "'a%'";
    }
    int left = i - 1;
    while (at(left).isAny(COMPARING) && !at(left).is(")")) {
      left--;
    }
    int right = i + 1;
    while (at(right).isAny(Set.of("=", "<", ">")) || at(right + 1).is(".") || at(right).is(".")) {
      right++;
    }
    boolean compared = IntStream.range(left + 1, i).anyMatch(between -> !at(between).is("("));
    return Stream.of(at(left), at(right))
        .filter(Token::isName)
        .flatMap(name -> tables.stream().flatMap(table -> table.column(name.text()).stream()))
        .findFirst()
        .map(StandIns::suiting)
        // It reads as a date, a number and a text alike.
        .orElse(compared || at(left).is("cast") ? "'20000101'" : "1");
  }

  private static String suiting(Column column) {
    String type = column.type().toLowerCase(Locale.ROOT);
    Optional<String> label =
        Column.labelsIn(column.type()).stream().filter(text -> !text.contains("\\")).findFirst();
    if (label.isPresent()) {
      return BoundValues.literal(label.get());
    }
    if (type.contains("date") || type.contains("timestamp")) {
      return "'2000-01-01'";
    }
    if (type.contains("uuid") || type.contains("uniqueidentifier")) {
      return "'00000000-0000-0000-0000-000000000001'";
    }
    return type.matches(".*(int|dec|numeric|float|double|real|bit|bool|money).*") ? "1" : "'1'";
  }

  private Token at(int index) {
    return Token.at(tokens, index);
  }
}
