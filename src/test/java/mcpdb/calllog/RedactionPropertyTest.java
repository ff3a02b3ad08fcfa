package mcpdb.calllog;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.domain.call.CallObserver;
import mcpdb.domain.rows.RowSink;
import mcpdb.domain.target.Secret;
import mcpdb.domain.target.Secrets;
import mcpdb.domain.text.BoundValues;
import mcpdb.format.Results;
import mcpdb.json.Json;
import mcpdb.testing.Choices;
import mcpdb.testing.Passwords;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Builds statements and replies from parts that come close to a secret's place, with or without one
 * that holds a secret, and logs them. What is expected is the same text built around {@code ***}.
 */
class RedactionPropertyTest {
  private static final int CASES = 5000;
  private static final String HOLE = "HOLE";
  private static final String KNOWN = "kn0wn,\"pw\"";

  private static final List<String> HARMLESS =
      List.of(
          "password",
          "password=",
          "password ",
          "token",
          "secret:",
          "identified by",
          "api_key",
          "it's",
          "say \"pwd\"",
          "; delete from t",
          "--",
          "/*",
          "$$",
          "a,b",
          "NULL",
          "",
          " ",
          "用户",
          "😀",
          "line\nbreak",
          "https://shop.example:8443/p",
          "https://shop.example:8443/p?to=anna@shop.example",
          "anna@shop.example",
          "redis://h:6379",
          "请访问http://a.cn:8080，联系li@a.cn",
          "%password=%",
          "C:\\temp\\new",
          "?token=",
          "[x",
          "{\"token_count\":\"3\"}",
          "kn0wn",
          "\"pw\"");
  private static final List<String> SECRET_VALUES =
      List.of(
          "host=h password=HOLE port=1",
          "host=h password='HOLE'",
          "postgres://app:HOLE@h:5432/db",
          "https://h/p?a=1&token=HOLE&b=2",
          "https://h/p?api_key=HOLE",
          "Server=h;Pwd=HOLE;Database=d",
          "{\"user\":\"a\",\"password\":\"HOLE\"}",
          "Authorization: Bearer HOLE",
          "X-Api-Key: HOLE",
          "Cookie: session=HOLE; a=b",
          "u:HOLE@tcp(h:3306)/d",
          "jdbc:oracle:thin:scott/HOLE@h:1521/x",
          "AccountName=a;AccountKey=HOLE",
          "alter role r password 'HOLE'");
  private static final List<String> CLAUSES =
      List.of(
          "select %s, password from t",
          "select * from t where name = %s",
          "delete from t where s = %s",
          "select 1 from a join b on a.token=b.token where c in (%s, 'token')",
          "update t set password=null, note = %s -- don't\n",
          "select /* it's a password */ %s as \"secret\"",
          "select * from u where password = $1 or pwd=? or x like %s");
  private static final List<String> SECRET_CLAUSES =
      List.of(
          "alter role r password %s",
          "create user u identified by %s",
          "select 1 from u where %s = password",
          "select 1 from u where lower(pwd) = md5(%s)",
          "insert into u(name,password) values('ada',%s)",
          "select 1 from u where password = %s and a = 'b'",
          "set password for 'a'@'h' = %s");

  private final Random random = new Random(1);
  @TempDir Path folder;

  private <T> T any(List<T> choices) {
    return Choices.pick(choices, random);
  }

  private List<String> values(int count, boolean secret) {
    List<String> values =
        Stream.generate(() -> any(HARMLESS))
            .limit(count)
            .collect(Collectors.toCollection(ArrayList::new));
    if (secret) {
      values.set(random.nextInt(count), any(SECRET_VALUES));
    }
    return values;
  }

  private String statement(boolean secret) {
    UnaryOperator<String> literal =
        any(
            List.of(
                BoundValues::literal,
                BoundValues::backslashLiteral,
                value -> "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'",
                value -> "$q$" + value + " $q$"));
    boolean inClause = secret && random.nextBoolean();
    List<String> parts =
        values(1 + random.nextInt(4), secret && !inClause).stream()
            .map(value -> any(CLAUSES).replace("%s", literal.apply(value)))
            .collect(Collectors.toCollection(ArrayList::new));
    if (inClause) {
      parts.add(random.nextInt(parts.size() + 1), any(SECRET_CLAUSES).replace("%s", "'HOLE'"));
    }
    return String.join(any(List.of(";", "; ", "\n;")), parts);
  }

  /** Written by the product's own formatter, as CSV or as JSON lines. */
  private String reply(boolean secret) {
    Results results = new Results(100, 100_000, "");
    List<List<String>> rows =
        IntStream.range(0, 3).mapToObj(row -> values(3, secret && row == 1)).toList();
    if (random.nextBoolean()) {
      results.table(List.of("[x", "site", "token_count"), rows.stream());
    } else {
      RowSink sink = results.next();
      rows.forEach(
          row -> sink.item(Json.write(Json.object("a", row.get(0), "b", row.subList(1, 3)))));
    }
    return results.render("a/b").get(0);
  }

  private String secret() {
    return "Zq"
        + IntStream.range(0, 1 + random.nextInt(3))
            .mapToObj(i -> any(List.of("-", "_", "/", "+", ".", "~")) + random.nextInt(1000))
            .collect(joining());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCallIsLoggedByteForByteButForItsSecret(boolean withSecret) throws IOException {
    Secrets secrets = new Secrets();
    secrets.add(KNOWN);
    CallLogger logger =
        new CallLogger(
            new LogSettings(
                false, Optional.empty(), true, Optional.of(folder), Optional.empty(), Secret.NONE),
            new Redactor(secrets));
    List<List<String>> expected = new ArrayList<>();
    for (int i = 0; i < CASES; i++) {
      String statement = statement(withSecret);
      String reply = reply(withSecret);
      String secret = secret();
      assertThat(List.of(statement, reply)).allMatch(text -> text.contains(HOLE) == withSecret);
      CallObserver.Observation call =
          logger.started("test", "run_query", Map.of("query", statement.replace(HOLE, secret)));
      call.sent(statement.replace(HOLE, secret), 0);
      call.finished(List.of(reply.replace(HOLE, secret)), Optional.empty());
      expected.add(
          Stream.of(statement, statement, reply).map(text -> text.replace(HOLE, "***")).toList());
    }
    List<LogEntry> logged = FolderLogTest.newestFirst(folder);
    assertThat(logged).hasSize(CASES);
    for (int i = 0; i < CASES; i++) {
      LogEntry entry = logged.get(CASES - 1 - i);
      assertThat(
              List.of(
                  Json.text(entry.arguments().get("query")),
                  entry.statements().get(0).text(),
                  entry.reply().get(0)))
          .isEqualTo(expected.get(i));
    }
  }

  @Test
  void aPasswordInQuotesIsMaskedWholeWhateverItHolds() {
    Redactor redactor = new Redactor(new Secrets());
    for (int i = 0; i < CASES; i++) {
      String password = Passwords.random(random);
      String clause = any(SECRET_CLAUSES) + "; delete from t where s = 'paid'";
      assertThat(redactor.redact(clause.replace("%s", BoundValues.literal(password))))
          .isEqualTo(clause.replace("%s", "'***'"));
      assertThat(redactor.redact(Json.write(Json.object("pwd", password, "n", "x"))))
          .isEqualTo("{\"pwd\":\"***\",\"n\":\"x\"}");
    }
  }
}
