package mcpdb.calllog;

import static org.assertj.core.api.Assertions.assertThat;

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
                redactor.arguments(
                    tool, Json.map(Json.parse(arguments.replace("SECRET", "Zq-9x!"))))))
        .isEqualTo(arguments.replace("SECRET", "***"));
  }

  @Test
  void aQuotedPasswordOfAConnectionStringIsMaskedWhole() {
    assertThat(
            redactor.arguments(
                "connect",
                Map.of("url", "Server=tcp:h,1433;User Id=a@b;Password=\"p;q=r\";Database=d")))
        .containsEntry("url", "Server=tcp:h,1433;User Id=a@b;Password=***;Database=d");
  }

  @Test
  void anAccountsRulesKeepAllButItsPassword() {
    assertThat(
            redactor.arguments(
                "redis_command", Map.of("command", "ACL SETUSER app on >Zq-9x! +@all")))
        .containsEntry("command", "ACL SETUSER app on *** +@all");
  }

  @Test
  void cellsStayInPlace() {
    secrets.add("Berlin,anna");
    String reply =
        "site,city,mail,tier,password\nhttps://shop.example:8443/p,Berlin,anna@shop.example,gold,NULL\nhttps://a.example/?token=SECRET,Oslo,\"host=h password=SECRET user=\"\"x\"\"\",silver,SECRET\n\n2 rows · a/b";
    assertThat(redactor.reply(reply.replace("SECRET", "abc")))
        .isEqualTo(reply.replace("SECRET", "***"));
  }
}
