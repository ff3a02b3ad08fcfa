package mcpdb.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;
import mcpdb.config.TestEnvironment;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.target.Endpoint;
import mcpdb.json.Json;
import mcpdb.testing.Answer;
import mcpdb.testing.FaultyProxy;
import mcpdb.testing.LocalServer;
import mcpdb.testing.McpClient;
import mcpdb.testing.Request;
import mcpdb.testing.Urls;
import org.bson.Document;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Certificates, sockets, password files and rotating passwords, on real servers that are set up for
 * them.
 */
class OwnServersIT {
  @TempDir static Path folder;
  private static Bastion bastion;
  private static Certificates certificates;
  @TempDir Path home;

  @BeforeAll
  static void start() throws IOException {
    bastion = new Bastion(folder);
    certificates = Certificates.in(folder);
    // The servers make their sockets here, as another user.
    Files.setPosixFilePermissions(
        Files.createDirectory(folder.resolve("sockets")),
        PosixFilePermissions.fromString("rwxrwxrwx"));
  }

  @AfterAll
  static void stop() {
    if (bastion != null) {
      bastion.close();
    }
  }

  private static void execute(String jdbcUrl, String... statements) {
    try (Connection connection =
            (jdbcUrl.contains("mysql")
                    ? new com.mysql.cj.jdbc.NonRegisteringDriver()
                    : new org.postgresql.Driver())
                .connect(jdbcUrl, new Properties());
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  private Answer once(Request request, String... namesAndValues) {
    Map<String, String> settings =
        TestEnvironment.of(Map.of("HOME", home.toString()), namesAndValues);
    try (McpClient client = McpClient.start(McpClient.Mode.IN_PROCESS, settings)) {
      return client.call(request);
    }
  }

  private Path privateFile(String name, String text) throws IOException {
    return Files.setPosixFilePermissions(
        Files.writeString(home.resolve(name), text), PosixFilePermissions.fromString("rw-------"));
  }

  /**
   * Through the bastion, the certificate logs in, its lack does not, and the server's real name is
   * verified.
   */
  private static void assertCertificateLogsIn(
      String url, String identity, Request request, String expected) {
    Map<String, Object> profiles = new HashMap<>();
    Map.of(
            "right",
            Bastion.named(url, Bastion.NAME) + certificates.verifying() + identity,
            "wrong",
            Bastion.named(url, Bastion.OTHER_NAME) + certificates.verifying() + identity,
            "none",
            Bastion.named(url, Bastion.NAME) + certificates.verifying())
        .forEach((name, each) -> profiles.put(name, Map.of("url", each, "ssh", "bastion")));
    try (McpClient client = bastion.client(Map.of("DB_PROFILES", Json.write(profiles)))) {
      assertThat(client.call(request.with("connection", "right")).ok()).contains(expected);
      assertThat(client.call(request.with("connection", "wrong")).error(ErrorKind.CANNOT_CONNECT))
          .contains("TLS with " + Bastion.OTHER_NAME);
      client.call(request.with("connection", "none")).error(ErrorKind.CANNOT_CONNECT);
    }
  }

  /**
   * {@code rotate} sets the account's password, and ends its sessions where they would outlive it.
   */
  private void assertRotationCostsNoCall(String url, Request request, Consumer<String> rotate)
      throws IOException {
    Path runs = home.resolve("runs");
    try (McpClient client =
        McpClient.start(
            McpClient.Mode.IN_PROCESS,
            Map.of(
                "HOME",
                home.toString(),
                "DB_URL",
                url,
                "DB_PASSWORD_COMMAND",
                "echo >>\"$HOME/runs\"; cat \"$HOME/token\""))) {
      for (String token : List.of("ZQ1-first", "ZQ2 second/@", "ZQ3-third")) {
        rotate.accept(token);
        Files.writeString(home.resolve("token"), token + "\n");
        client.call(request).ok();
        client.call(request).ok();
      }
      assertThat(Files.readAllLines(runs)).hasSize(3);
      rotate.accept("ZQ4-unknown");
      assertThat(client.call(request).error(ErrorKind.CANNOT_CONNECT))
          .contains("rejected", "DB_PASSWORD_COMMAND")
          .doesNotContain("ZQ");
    }
  }

  @Test
  void postgres() throws IOException {
    Path rules =
        Files.writeString(
            folder.resolve("hba"),
            """
  local all all trust
  host all postgres 127.0.0.1/32 trust
  hostssl all reader 127.0.0.1/32 cert
  host all cloud 127.0.0.1/32 password
  host all app 127.0.0.1/32 scram-sha-256
  """);
    try (LocalServer server =
        new LocalServer(
            "postgres",
            "-c",
            "hba_file=" + rules,
            "-c",
            "ssl=on",
            "-c",
            "ssl_cert_file=" + certificates.file("server.pem"),
            "-c",
            "ssl_key_file=" + certificates.file("server.key"),
            "-c",
            "ssl_ca_file=" + certificates.authority(),
            "-k",
            certificates.file("sockets"))) {
      String port = String.valueOf(server.port());
      String address = "127.0.0.1:" + port;
      String admin = "jdbc:postgresql://" + address + "/postgres?user=postgres";
      execute(
          admin,
          "CREATE ROLE reader LOGIN",
          "CREATE ROLE cloud LOGIN PASSWORD 'ZQ-token'",
          "CREATE ROLE app LOGIN PASSWORD 'p:w\\d'",
          "CREATE DATABASE other");
      Request who = Request.query("select current_user || '@' || current_database()");
      String reader = "postgres://reader@" + address + "/postgres";
      assertCertificateLogsIn(reader, certificates.identity(), who, "reader@postgres");
      assertThat(once(who, "DB_URL", reader).error(ErrorKind.CANNOT_CONNECT))
          .contains("as sslcert and sslkey")
          .doesNotContain("password", "pgpass");
      assertThat(once(who, "DB_URL", reader + "?sslmode=disable").error(ErrorKind.CANNOT_CONNECT))
          .contains("No password was checked");
      assertThat(
              once(Request.of(
                      "connect",
                      "url",
                      "postgres://app@" + address + "/postgres",
                      "password",
                      "ZQ-wrong"))
                  .error(ErrorKind.CANNOT_CONNECT))
          .contains("password argument")
          .doesNotContain("DB_PASSWORD");
      for (String key :
          List.of(
              "rsa.pkcs1",
              "rsa.locked1",
              "rsa.locked8",
              "rsa.windows",
              "ec.key",
              "ec.sec1",
              "ed.key")) {
        assertThat(
                once(
                        who,
                        "DB_URL",
                        reader
                            + "?sslcert="
                            + certificates.file(key.replaceFirst("\\..*", ".pem"))
                            + "&sslkey="
                            + certificates.file(key)
                            + "&sslpassword="
                            + Certificates.PASSPHRASE)
                    .cell())
            .as(key)
            .isEqualTo("reader@postgres");
      }
      assertThat(once(who, "DB_URL", reader, "PGSSLCERT", certificates.file("rsa.both")).cell())
          .isEqualTo("reader@postgres");
      Map.of(
              "rsa.locked8",
              "sslpassword is missing or wrong",
              "rsa.locked1",
              "sslpassword is missing or wrong",
              "rsa.pem",
              "holds no PEM private key",
              "server.key",
              "is not the key of",
              "ec.key",
              "is not the key of",
              "ed.key",
              "is not the key of",
              "gone",
              "not a readable PEM file")
          .forEach(
              (key, cause) ->
                  assertThat(
                          once(
                                  who,
                                  "DB_URL",
                                  reader
                                      + "?sslcert="
                                      + certificates.file("rsa.pem")
                                      + "&sslkey="
                                      + certificates.file(key))
                              .error(ErrorKind.CANNOT_CONNECT))
                      .contains(cause));
      assertThat(
              once(
                      who,
                      "DB_URL",
                      "host="
                          + Bastion.NAME
                          + " hostaddr=127.0.0.1 port="
                          + port
                          + " user=postgres sslmode=verify-full sslrootcert="
                          + certificates.authority())
                  .cell())
          .isEqualTo("postgres@postgres");

      Request local = Request.query("select inet_client_addr() is null");
      assertThat(
              once(
                      local,
                      "DB_URL",
                      "postgresql:///other?user=app&host="
                          + certificates.file("sockets")
                          + "&port="
                          + port)
                  .cell())
          .startsWith("t");
      assertThat(
              once(
                      local,
                      "PGHOST",
                      certificates.file("sockets"),
                      "PGPORT",
                      port,
                      "PGUSER",
                      "postgres")
                  .cell())
          .startsWith("t");
      assertThat(once(local, "PGHOST", home.toString()).error(ErrorKind.CANNOT_CONNECT))
          .contains("the socket " + home + "/.s.PGSQL.5432 cannot be opened");

      String cloud = "postgres://cloud@" + address + "/postgres";
      assertThat(once(who, "DB_URL", cloud, "DB_PASSWORD_COMMAND", "echo ZQ-token").cell())
          .isEqualTo("cloud@postgres");
      assertThat(
              once(
                      who,
                      "DB_URL",
                      cloud + "?sslmode=disable",
                      "DB_PASSWORD_COMMAND",
                      "echo ZQ-token")
                  .error(ErrorKind.CANNOT_CONNECT))
          .contains("clear text", "was not sent");

      String app = "postgres://app@" + address + "/postgres";
      assertThat(once(who, "DB_URL", app, "PGPASSWORD", "p:w\\d").cell()).isEqualTo("app@postgres");
      Path passwords =
          privateFile(
              ".pgpass",
              "# mine\r\n127.0.0.1:"
                  + port
                  + ":postgres:app:wrong\r\n*:*:other:app:p\\:w\\\\d\r\n*:*:*:*:later\r\n");
      assertThat(once(who.with("database", "other"), "DB_URL", app).cell()).isEqualTo("app@other");
      assertThat(once(who, "DB_URL", app).error(ErrorKind.CANNOT_CONNECT))
          .contains(passwords + " has the right line");
      privateFile(
          ".pg_service.conf",
          "[test]\nport=1\n\n[shop]\nport=" + port + "\nhost=127.0.0.1\nuser=app\ndbname=other\n");
      assertThat(once(who, "DB_URL", "service=shop", "PGUSER", "overruled").cell())
          .isEqualTo("app@other");
      assertThat(
              once(
                      Request.of("connect", "url", Urls.withDatabase(app, "other")),
                      "PGPASSWORD",
                      "p:w\\d")
                  .error(ErrorKind.CANNOT_CONNECT))
          .contains("rejected");
      Files.setPosixFilePermissions(passwords, PosixFilePermissions.fromString("rw-r-----"));
      assertThat(once(who, "PGSERVICE", "shop").error(ErrorKind.CANNOT_CONNECT))
          .contains("chmod 600");

      assertThat(
              once(
                      Request.query("select current_setting('TimeZone')"),
                      "DB_URL",
                      server.url() + "?TimeZone=Asia/Tokyo&pgbouncer=true&gssencmode=disable")
                  .cell())
          .isEqualTo("Asia/Tokyo");
      assertThat(
              once(
                      Request.query(
                          "select count(*) from generate_series(1, 100000) a, generate_series(1, 100000) b"),
                      "DB_URL",
                      server.url() + "?statement_timeout=1s")
                  .error(ErrorKind.TIMED_OUT))
          .contains("1000 ms", "statement_timeout");
      assertRotationCostsNoCall(
          app,
          who,
          token ->
              execute(
                  admin,
                  "ALTER ROLE app PASSWORD '" + token + "'",
                  "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE usename = 'app'"));
    }
  }

  @Test
  void mysql() throws IOException {
    String socket = certificates.file("sockets/mysql");
    try (LocalServer server =
        new LocalServer(
            "mysql",
            "--socket=" + socket,
            "--ssl-cert=" + certificates.file("server.pem"),
            "--ssl-key=" + certificates.file("server.key"),
            "--ssl-ca=" + certificates.authority())) {
      String port = String.valueOf(server.port());
      String address = "127.0.0.1:" + port;
      String admin = "jdbc:mysql://" + address + "/?user=root";
      execute(
          admin,
          "CREATE USER reader REQUIRE SUBJECT '/CN=reader'",
          "CREATE USER app IDENTIFIED BY 'p #w\"d'",
          "CREATE DATABASE shop",
          "GRANT SELECT ON shop.* TO app");
      Request who = Request.query("select concat(current_user(), ' ', coalesce(database(), ''))");
      assertCertificateLogsIn(
          "mysql://reader@" + address, certificates.identity(), who, "reader@%");
      Request peer =
          Request.query(
              "select host from information_schema.processlist where id = connection_id()");
      assertThat(once(peer, "DB_URL", "root@unix(" + socket + ")/").cell()).isEqualTo("localhost");
      assertThat(
              once(
                      peer,
                      "MYSQL_HOST",
                      "127.0.0.1",
                      "MYSQL_USER",
                      "root",
                      "MYSQL_SOCKET_PATH",
                      socket)
                  .cell())
          .isEqualTo("localhost");
      assertThat(
              once(
                      who,
                      "MYSQL_HOST",
                      "127.0.0.1",
                      "MYSQL_PORT",
                      port,
                      "MYSQL_USER",
                      "app",
                      "MYSQL_PASS",
                      "p #w\"d",
                      "MYSQL_DB",
                      "shop")
                  .cell())
          .isEqualTo("app@% shop");
      assertThat(
              once(
                      who,
                      "MYSQL_HOST",
                      address,
                      "MYSQL_USER",
                      "root",
                      "MYSQL_SSL_MODE",
                      "VERIFY_IDENTITY")
                  .error(ErrorKind.CANNOT_CONNECT))
          .contains("TLS");
      privateFile(
          ".my.cnf",
          "[mysqld]\nuser=mysql\n[client]\nuser = app # mine\npassword = \"p #w\\\"d\"\nsocket="
              + socket
              + "\n[mysql]\ndatabase=shop\n");
      assertThat(once(who, "DB_URL", "mysql://" + address).cell()).isEqualTo("app@% shop");
      assertThat(once(peer, "DB_URL", "mysql://").cell()).isEqualTo("localhost");
      assertRotationCostsNoCall(
          "mysql://app@" + address,
          who,
          token -> {
            execute(admin, "ALTER USER app IDENTIFIED BY '" + token + "'");
            await()
                .until(
                    () -> {
                      List<List<String>> sessions =
                          once(
                                  Request.query(
                                      "select id from information_schema.processlist where user = 'app'"),
                                  "DB_URL",
                                  server.url(),
                                  "HOME",
                                  "")
                              .rows();
                      sessions.forEach(id -> execute(admin, "KILL " + id.get(0)));
                      return sessions.isEmpty();
                    });
          });
    }
  }

  @Test
  void redis() throws IOException {
    String socket = certificates.file("sockets/redis");
    int secure = LocalServer.freePort();
    try (LocalServer server =
        new LocalServer(
            "redis",
            "--unixsocket",
            socket,
            "--unixsocketperm",
            "777",
            "--tls-port",
            String.valueOf(secure),
            "--tls-cert-file",
            certificates.file("server.pem"),
            "--tls-key-file",
            certificates.file("server.key"),
            "--tls-ca-cert-file",
            certificates.authority().toString())) {
      Resp.send(server.port(), "SET name Ada", "SELECT 2", "SET name Grace");
      Request name = Request.of("redis_command", "command", "GET name");
      assertCertificateLogsIn("redis://127.0.0.1:" + secure, certificates.identity(), name, "Ada");
      assertThat(once(name, "DB_URL", "unix://" + socket + "?db=2").ok()).contains("Grace");
      assertThat(
              once(Request.of("connect", "url", "unix://" + socket), "DB_CONNECT_ALLOW", "*")
                  .error(ErrorKind.REFUSED))
          .contains("never uses a Unix socket");
      assertRotationCostsNoCall(
          "redis://app@127.0.0.1:" + server.port(),
          name,
          token ->
              Resp.send(
                  server.port(),
                  "ACL SETUSER app on resetpass \">" + token + "\" ~* +@all",
                  "CLIENT KILL USER app"));
    }
  }

  @Test
  void mongodb() throws IOException {
    try (LocalServer server =
            new LocalServer(
                "mongodb",
                "--auth",
                "--tlsMode",
                "allowTLS",
                "--tlsCertificateKeyFile",
                certificates.file("server.both"),
                "--tlsCAFile",
                certificates.authority().toString());
        MongoClient first = MongoClients.create(server.url());
        MongoClient admin = MongoClients.create(Urls.withLogin(server.url(), "root", "root-pw"))) {
      first
          .getDatabase("admin")
          .runCommand(Document.parse("{createUser: 'root', pwd: 'root-pw', roles: ['root']}"));
      admin
          .getDatabase("$external")
          .runCommand(
              Document.parse("{createUser: 'CN=reader', roles: [{role: 'read', db: 'shop'}]}"));
      admin
          .getDatabase("shop")
          .runCommand(Document.parse("{createUser: 'app', pwd: 'old', roles: ['read']}"));
      admin.getDatabase("shop").getCollection("people").insertOne(new Document("name", "Ada"));
      Request people = Request.of("find_documents", "collection", "people");
      assertCertificateLogsIn(
          server.url() + "/shop",
          "&authMechanism=MONGODB-X509&tlsCertificateKeyFile=" + certificates.file("rsa.both"),
          people,
          "Ada");
      try (FaultyProxy proxy = new FaultyProxy(new Endpoint("127.0.0.1", server.port()))) {
        assertRotationCostsNoCall(
            "mongodb://app@" + proxy.address() + "/shop",
            people,
            token -> {
              admin
                  .getDatabase("shop")
                  .runCommand(new Document("updateUser", "app").append("pwd", token));
              proxy.dropConnections();
            });
      }
    }
  }

  @Test
  void sentinelsLeadToThePrimaryAndToItsSuccessor() {
    try (LocalServer primary = new LocalServer("redis", "--repl-diskless-sync-delay", "0");
        LocalServer replica =
            new LocalServer("redis", "--replicaof", "127.0.0.1", String.valueOf(primary.port()))) {
      Resp.send(primary.port(), "SELECT 3", "SET name Ada");
      await()
          .atMost(Duration.ofSeconds(30))
          .until(() -> Resp.send(replica.port(), "SELECT 3", "EXISTS name").equals(":1"));
      try (LocalServer sentinel =
          new LocalServer(
              "sentinel",
              "requirepass ZQ-watch",
              "sentinel monitor shop 127.0.0.1 " + primary.port() + " 1")) {
        String hosts =
            "redis+sentinel://127.0.0.1:"
                + LocalServer.freePort()
                + ",127.0.0.1:"
                + sentinel.port();
        String url = hosts + "/shop/3?sentinel_password=ZQ-watch";
        Request name = Request.of("redis_command", "command", "GET name");
        Request server = Request.of("redis_command", "command", "INFO server");
        assertThat(
                once(name, "DB_URL", "redis+sentinel://127.0.0.1:" + sentinel.port() + "/shop")
                    .error(ErrorKind.CANNOT_CONNECT))
            .contains("sentinel_password");
        assertThat(
                once(
                        name,
                        "DB_URL",
                        "redis-sentinel://:ZQ-watch@127.0.0.1:" + sentinel.port() + "/0#other")
                    .error(ErrorKind.CANNOT_CONNECT))
            .contains("watches no primary named other");
        try (McpClient client =
            bastion.client(
                Map.of(
                    "DB_URL",
                    url,
                    "DB_URL_FAR",
                    url.replace("127.0.0.1", Bastion.NAME),
                    "DB_SSH_FAR",
                    "bastion"))) {
          assertThat(client.call(name).ok()).contains("Ada");
          assertThat(client.call(name.with("connection", "far")).ok()).contains("Ada");
          assertThat(client.call(server).ok()).contains("tcp_port:" + primary.port());
          await()
              .atMost(Duration.ofSeconds(60))
              .until(
                  () ->
                      Resp.send(sentinel.port(), "AUTH ZQ-watch", "SENTINEL FAILOVER shop")
                          .equals("+OK"));
          await()
              .atMost(Duration.ofSeconds(60))
              .until(() -> once(server, "DB_URL", url).ok().contains("tcp_port:" + replica.port()));
          // The Sentinel would do this itself, some seconds later.
          Resp.send(primary.port(), "CLIENT KILL TYPE normal");
          assertThat(client.call(server).ok()).contains("tcp_port:" + replica.port());
          assertThat(client.call(name).ok()).contains("Ada");
        }
      }
    }
  }
}
