package mcpdb.engine.mongodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.Stream;
import mcpdb.domain.target.Tls;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MongoEngineTest {
  @ParameterizedTest
  @CsvSource({
    "mongodb://h/shop,DISABLE",
    "mongodb://h/shop?sslmode=prefer,DISABLE",
    "mongodb://h/shop?ssl=true,VERIFY_FULL",
    "mongodb://h/?tlsCAFile=ca.pem,VERIFY_FULL",
    "mongodb://h/?tlsAllowInvalidHostnames=true&tls=true,VERIFY_CA",
    "mongodb://h/?tls=true&tlsInsecure=true,REQUIRE",
    "mongodb://h/?tls=true&tlsInsecure=false,VERIFY_FULL",
    "mongodb+srv://u:p@c.db.test/?retryWrites=true&w=majority&appName=Cluster0,VERIFY_FULL",
    "mongodb+srv://c.db.test/?tls=false,DISABLE",
    "mongodb+srv://c.db.test/?sslmode=prefer,VERIFY_FULL"
  })
  void tlsIsWhatMongoDbsOwnToolsWouldUse(String url, Tls.Mode mode) {
    assertThat(Urls.target(url).tls().mode()).isEqualTo(mode);
  }

  @ParameterizedTest
  @CsvSource({
    "mongodb://h/?authMechanism=MONGODB-AWS,authMechanism",
    "mongodb://h/?tlsCRLFile=a.pem,tlsCRLFile",
    "mongodb://h/?proxyHost=p,proxyHost",
    "mongodb://h/?tls=maybe,tls",
    "mongodb://h/?tls=true&sslmode=disable,turns TLS off",
    "mongodb+srv://c.db.test:27017/,no port"
  })
  void whatCannotBeHonouredIsRefusedByName(String url, String named) {
    assertThatThrownBy(() -> Urls.target(url)).hasMessageContaining(named);
  }

  @Test
  void aSeedListGetsTheDefaultPort() {
    assertThat(Urls.target("mongodb://a,b:27018/shop?replicaSet=rs").address())
        .isEqualTo("a:27017,b:27018");
  }

  @Test
  void adviceNamesAnyCollectionAsTheShellNeedsIt() {
    assertThat(Stream.of("orders", "stats", "fs.files", "a\"b").map(Shell::collection))
        .containsExactly(
            "db.orders",
            "db.getCollection(\"stats\")",
            "db.getCollection(\"fs.files\")",
            "db.getCollection(\"a\\\"b\")");
  }
}
