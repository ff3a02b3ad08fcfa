package mcpdb.calllog;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import mcpdb.domain.target.Secrets;
import mcpdb.json.Json;
import mcpdb.testing.Passwords;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedactorTest {
  private final Secrets secrets = new Secrets();
  private final Redactor redactor = new Redactor(secrets);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "No suitable driver for jdbc:mysql://app:ZQ11111X/ZQ22222X@ZQ33333X@host:3306/db",
            "redis://:ZQ11111X@host", "jdbc:postgresql://host/db?user=a&password=ZQ11111X&ssl=true",
        "jdbc:sqlserver://host;user=sa;Password={ZQ11111X;ZQ22222X}",
            "elasticsearch://host?api_key=ZQ11111X", "Authorization: ApiKey ZQ11111X",
        "ALTER ROLE a PASSWORD 'ZQ11111X''ZQ22222X'",
            "create user a identified with mysql_native_password by 'ZQ11111X'",
            "{\"createUser\":\"a\",\"pwd\":\"ZQ11111X\\\"ZQ22222X\"}"
      })
  void aSecretThatNobodyAnnouncedIsMaskedByItsPlace(String text) {
    Passwords.assertNoneIn(redactor.redact(text));
  }

  @Test
  void aKnownSecretIsMaskedWhereverADriverEchoesItAndOrdinaryTextStays() {
    secrets.add("s3cret \"pw\"");
    secrets.add("ab");
    assertThat(
            redactor.redact(
                "bad s3cret \"pw\", s3cret+%22pw%22, s3cret \\\"pw\\\", ab; table about http://host:80/a"))
        .isEqualTo("bad ***, ***, ***, ***; table about http://host:80/a");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
"""
redis_command | {"command":"config","args":["SET","requirepass","SECRET","maxmemory","0"],"connection":"a"}
redis_command | {"command":"AUTH SECRET"}
redis_command | {"command":"auth","args":"[\\"SECRET\\"]"}
redis_command | {"command":"HELLO 3 AUTH app SECRET SETNAME n"}
redis_command | {"command":"MIGRATE h 6379 k 0 5000 AUTH2 app SECRET"}
redis_command | {"command":"hset u name Ada password SECRET"}
redis_command | {"command":"CONFIG SET maxmemory 0"}
redis_command | {"command":"HMGET u password email"}
connect | {"url":"sqlite:/x.db","name":"x"}
connect | {"url":"/data/a@b:c.db"}
connect | {"url":"postgres://app@h:5432/db?sslmode=require","password":"SECRET"}
connect | {"url":"postgres://app:SECRET@h:5432/db?sslmode=require","pass":"SECRET"}
connect | {"url":"postgres://h:5432/db?user=a@b&password=SECRET&ssl=true"}
connect | {"url":"redis://SECRET@h"}
connect | {"url":"postgres://app:SECRET"}
connect | {"url":"host=h password=SECRET dbname=d"}
connect | {"url":"SECRET"}
find_documents | {"filter":{"password":"SECRET","api_key":{"$in":["SECRET","SECRET"]},"n":9007199254740993},"projection":{"password":0}}
find_documents | {"filter":"{password: 'SECRET', name: 'Ada'}"}
aggregate | {"pipeline":[{"$project":{"pwd":"$password","price":1.10}}]}
search | {"body":{"query":{"term":{"token_count":"3","token":"the"}}}}
run_query | {"query":"select * from t where name = 'password'; delete from t where s = 'paid'"}
""")
  void ofTheArgumentsOnlyTheSecretIsReplaced(String tool, String arguments) {
    assertThat(
            Json.write(
                arguments(tool, Json.map(Json.parse(arguments.replace("SECRET", "Zq-9x!"))))))
        .isEqualTo(arguments.replace("SECRET", "***"));
  }

  @Test
  void aQuotedPasswordOfAConnectionStringIsMaskedWhole() {
    assertThat(
            arguments(
                "connect",
                Map.of("url", "Server=tcp:h,1433;User Id=a@b;Password=\"p;q=r\";Database=d")))
        .containsEntry("url", "Server=tcp:h,1433;User Id=a@b;Password=***;Database=d");
  }

  @Test
  void anAccountsRulesKeepAllButItsPassword() {
    assertThat(arguments("redis_command", Map.of("command", "ACL SETUSER app on >Zq-9x! +@all")))
        .containsEntry("command", "ACL SETUSER app on *** +@all");
  }

  @Test
  void cellsStayInPlace() {
    secrets.add("Berlin,anna");
    String reply =
        "site,city,mail,tier,password\nhttps://shop.example:8443/p,Berlin,anna@shop.example,gold,NULL\nhttps://a.example/?token=SECRET,Oslo,\"host=h password=SECRET user=\"\"x\"\"\",silver,SECRET\n\n2 rows · a/b";
    assertThat(
            logged("run_query", Map.of(), "", "ok", reply.replace("SECRET", "abc")).reply().get(0))
        .isEqualTo(reply.replace("SECRET", "***"));
  }

  private LogEntry logged(
      String tool, Map<String, Object> arguments, String sent, String outcome, String reply) {
    return redactor.entry(
        new LogEntry(
            Instant.EPOCH,
            "test",
            tool,
            "a/b",
            arguments,
            List.of(new LogEntry.Sent(sent, BigDecimal.ONE)),
            BigDecimal.ONE,
            outcome,
            List.of(reply)));
  }

  private Map<String, Object> arguments(String tool, Map<String, Object> arguments) {
    return logged(tool, arguments, "", "ok", "").arguments();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
    {"query":"select 1 from u where api_key='SECRET'"} | error | invalid input syntax for type uuid: "SECRET" [22P02]
    {"query":"select 1 from u where password='SECRET'"} | ok | QUERY PLAN⏎"  Filter: (f(password) > 'SECRET'::text)"⏎⏎1 row · a/b
    {"query":"select password p, 1 n from u where password='SECRET'"} | ok | p,n⏎SECRET,1⏎⏎1 row · a/b
    {"filter":{"password":"SECRET"}} | ok | {"p":"SECRET","n":1}⏎⏎1 row · a/b
    {"command":"CONFIG","args":"SET requirepass SECRET"} | refused | Refused: CONFIG SET REQUIREPASS UPPER is not a known read command
    {"command":"CONFIG","args":["SET","requirepass SECRET"]} | refused | Refused: CONFIG SET is not a known read command
    {"command":"HSET","args":["u password SECRET"]} | refused | Refused: HSET is not a known read command
    {"command":"SETEX apiKey 60 SECRET"} | refused | Refused: SETEX is not a known read command
    {"command":"GET","args":["api_key"]} | ok | "SECRET"⏎⏎1 row · r/0
    {"command":"MGET name user:1:accessToken pwd"} | ok | "ada"⏎"SECRET"⏎null⏎⏎3 rows · r/0
    {"command":"GET token_count"} | ok | "3"⏎⏎1 row · r/0
    {"command":"TYPE api_key"} | ok | "string"⏎⏎1 row · r/0
    """)
  void whatIsSecretInTheArgumentsIsSecretInTheReply(
      String arguments, String outcome, String lines) {
    String reply = lines.replace("⏎", "\n");
    for (String secret : List.of("Zq-9x!", "hunter")) {
      LogEntry entry =
          logged(
              "tool",
              Json.map(Json.parse(arguments.replace("SECRET", secret))),
              "",
              outcome,
              reply.replace("SECRET", secret).replace("UPPER", secret.toUpperCase(Locale.ROOT)));
      assertThat(Json.write(entry.arguments())).isEqualTo(arguments.replace("SECRET", "***"));
      assertThat(entry.reply()).containsExactly(reply.replaceAll("SECRET|UPPER", "***"));
    }
  }

  @Test
  void anAccountsRulesInOneTextAreMaskedInTheRefusalToo() {
    LogEntry entry =
        logged(
            "redis_command",
            Map.of("command", "ACL", "args", "SETUSER u on >hunter"),
            "",
            "refused",
            "Refused: ACL SETUSER U ON >HUNTER is not known");
    assertThat(entry.arguments()).containsEntry("args", "SETUSER u on ***");
    assertThat(entry.reply()).containsExactly("Refused: ACL SETUSER U ON >*** is not known");
  }

  @Test
  void aSecretOfTheReplyIsMaskedInTheStatement() {
    LogEntry entry =
        logged(
            "run_query",
            Map.of("query", "select f('Zq-9x!')"),
            "select f('Zq-9x!')",
            "ok",
            "dsn\npostgres://u:Zq-9x!@h\npostgres://u:postgres@h\n\n2 rows · a/b");
    assertThat(entry.arguments()).containsEntry("query", "select f('***')");
    assertThat(entry.statements().get(0).text()).isEqualTo("select f('***')");
    assertThat(entry.reply())
        .containsExactly("dsn\npostgres://u:***@h\npostgres://u:***@h\n\n2 rows · a/b");
  }

  @ParameterizedTest
  @ValueSource(strings = {"delete", "orders", "orders_2024", "delete from t", "1"})
  void aChosenPasswordHidesNoOtherPartOfTheRecord(String password) {
    String sql =
        "select 1 from u where password = '%s'; delete from \"orders\", orders_2024; select dblink('delete from t')";
    String reply = "n,note\n1,kept\n\n1 row · a/b";
    LogEntry entry =
        logged(
            "run_query",
            Map.of("query", sql.replace("%s", password)),
            sql.replace("%s", password),
            "ok",
            reply);
    assertThat(List.of(entry.arguments().get("query"), entry.statements().get(0).text()))
        .containsOnly(sql.replace("%s", "***"));
    assertThat(entry.reply()).containsExactly(reply);
  }
}
