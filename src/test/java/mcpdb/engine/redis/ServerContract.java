package mcpdb.engine.redis;

import static mcpdb.engine.redis.RedisContract.inProcess;
import static mcpdb.engine.redis.RedisDatabase.command;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.health.Account;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Secret;
import mcpdb.testing.Answer;
import mcpdb.testing.Calls;
import mcpdb.testing.FaultyProxy;
import mcpdb.testing.LocalServer;
import mcpdb.testing.McpClient;
import mcpdb.testing.Needs;
import mcpdb.testing.Request;
import mcpdb.testing.TestAuthority;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;

/** Logins, TLS, restarts and incidents, each on a server of its own. */
interface ServerContract extends RedisContract {
  @Test
  default void aPasswordWorksInEachFormAndNoReplyShowsIt() {
    Needs.version(database().url(), "Redis 7.0", "CONFIG GET of several names");

    try (LocalServer server =
        new LocalServer(
            database().name(),
            "--requirepass",
            "s3cret-Word",
            "--masterauth",
            "other-s3cret",
            "--slowlog-log-slower-than",
            "0")) {
      for (String login : List.of(":s3cret-Word@", "s3cret-Word@", "default:s3cret-Word@")) {
        String url = server.url().replace("//", "//" + login);
        Admin.once(url, "CONFIG", "SET", "masterauth", "third-s3cret");
        Admin.once(url, "ACL", "SETUSER", "app", "on", ">fourth-s3cret");
        try (McpClient client = inProcess(url)) {
          assertThat(client.call(command("CONFIG GET *PASS*")).error(ErrorKind.REFUSED))
              .contains("secret");
          for (Request request :
              List.of(
                  command("CONFIG GET *"),
                  command("CONFIG GET re?uirep* m*"),
                  command("SLOWLOG GET 100"),
                  Request.of("diagnose", "topic", "slow_queries"),
                  Request.of("list_connections"))) {
            assertThat(client.call(request).ok()).doesNotContain("s3cret");
          }
        }
      }
      try (McpClient client = inProcess(server.url())) {
        assertThat(client.call(command("PING")).error(ErrorKind.CANNOT_CONNECT))
            .contains("login", "NOAUTH");
      }
    }
  }

  @Test
  default void theServersFlagsStopAWriteThatBearsAReadsNameAndTheirAbsenceStopsAllButCoreReads() {
    try (LocalServer server =
            new LocalServer(
                database().name(),
                "--rename-command",
                "GETDEL",
                "JSON.TYPE",
                "--rename-command",
                "HGET",
                "JSON.GET");
        Admin admin = new Admin(server.url())) {
      admin.script("SET k v", "HSET doc $.a [{\"n\":9007199254740993}]");
      try (McpClient client = inProcess(server.url());
          McpClient bare = inProcess(RedisContract.account(server, "bare", "~k +@read"))) {
        assertThat(client.call(command("JSON.TYPE k")).error(ErrorKind.REFUSED)).contains("write");
        assertThat(client.call(command("JSON.GET doc $.a")).body())
            .isEqualTo("[{\"n\":9007199254740993}]");
        assertThat(bare.call(command("JSON.TYPE k")).error(ErrorKind.REFUSED))
            .contains("+command|info");
        assertThat(bare.call(command("GET k")).body()).isEqualTo("\"v\"");
        assertThat(bare.call("sample_table", "table", "k").body()).isEqualTo("\"v\"");
        assertThat(bare.call("list_tables").ok()).contains("doc,no access");
        assertThat(bare.call("sample_table", "table", "doc").error(ErrorKind.QUERY_FAILED))
            .contains("NOPERM");
        assertThat(bare.call("diagnose").ok())
            .contains("NOT CHECKED", "+info", "+slowlog|get")
            .endsWith("not fully checked · default/0");
      }
    }
  }

  @Test
  default void anAdministratorsRightsAreNamedAndTheAdvisedAccountHasNone() {
    Needs.version(database().url(), "Redis 7.0", "ACL DRYRUN");

    Function<String, Account> account =
        url -> {
          try (RedisDriver driver = new RedisDriver(Urls.target(url), Calls.settings())) {
            return driver.account(Calls.started());
          }
        };
    assertThat(account.apply(database().url()))
        .matches(Account::superuser)
        .satisfies(
            admin -> assertThat(admin.excessRights()).contains("write keys", "empty databases"));
    String reader = database().readerUrl().orElseThrow();
    assertThat(account.apply(reader))
        .extracting(Account::superuser, Account::excessRights, Account::unchecked)
        .containsExactly(false, List.of(), "");
    assertThat(account.apply(reader).credentialStores()).isEmpty();
    assertThat(account.apply(database().url()).credentialStores())
        .containsExactly("ACL LIST", "ACL GETUSER default", "CONFIG GET requirepass");
    try (McpClient client = inProcess(reader)) {
      assertThat(client.call("diagnose").ok()).doesNotContain("NOT CHECKED");
    }
  }

  @Test
  default void tlsIsVerified() throws IOException {
    TestAuthority authority = TestAuthority.get();
    int port = LocalServer.freePort();
    try (LocalServer server = tlsServer(port)) {
      authority.assertVerifiedAt(server.url());
      try (McpClient client = inProcess("rediss://localhost:" + port)) {
        assertThat(client.call(command("PING")).error(ErrorKind.CANNOT_CONNECT)).contains("TLS");
        client.call("connect", "url", "valkeys://localhost:" + port + "?ssl_cert_reqs=none").ok();
        assertThat(client.call("connect", "url", server.url()).error(ErrorKind.CANNOT_CONNECT))
            .contains("sslmode=require");
      }
    }
  }

  @Test
  default void aRouteIsDialledWhileTlsVerifiesTheNodesOwnNameAndEachOpenAsksForOnePassword()
      throws IOException {
    TestAuthority authority = TestAuthority.get();
    int port = LocalServer.freePort();
    try (LocalServer server = tlsServer(port, "--requirepass", "s3cret")) {
      AtomicInteger asked = new AtomicInteger();
      Function<String, String> version =
          host -> {
            // Nothing listens on the URL's port, and the route's address bears the certificate's
            // name.
            ConnectionTarget direct =
                Urls.target(
                    "rediss://"
                        + host
                        + ":"
                        + (port + 1)
                        + "?sslrootcert="
                        + authority.authority());
            ConnectionTarget routed =
                new ConnectionTarget(
                    direct.engine(),
                    direct.scheme(),
                    direct.endpoints(),
                    node ->
                        Optional.of(
                            new InetSocketAddress(InetAddress.getLoopbackAddress(), server.port())),
                    "",
                    () -> {
                      asked.incrementAndGet();
                      return new Secret("s3cret");
                    },
                    direct.database(),
                    direct.tls(),
                    direct.options());
            try (RedisDriver driver = new RedisDriver(routed, Calls.settings())) {
              return driver.version(Calls.started());
            }
          };
      assertThat(version.apply("localhost")).matches("(Redis|Valkey) \\d.*");
      assertThat(asked).hasValue(1);
      assertThatThrownBy(() -> version.apply("cache.invalid"))
          .hasMessageContainingAll(
              "TLS with cache.invalid:" + (port + 1), "matching cache.invalid");
    }
  }

  private LocalServer tlsServer(int port, String... more) throws IOException {
    TestAuthority authority = TestAuthority.get();
    Stream<String> tls =
        Stream.of(
            "--port",
            "0",
            "--tls-port",
            String.valueOf(port),
            "--tls-cert-file",
            authority.certificate().toString(),
            "--tls-key-file",
            authority.key().toString(),
            "--tls-auth-clients",
            "no");
    return new LocalServer(
        database().name(), port, Stream.concat(tls, Stream.of(more)).toArray(String[]::new));
  }

  @Test
  default void aPausedServerCostsOneCallAndARestartNone() {
    try (LocalServer server = new LocalServer(database().name());
        McpClient client =
            McpClient.start(
                McpClient.Mode.IN_PROCESS,
                Map.of("DB_URL", server.url() + "/3", "DB_QUERY_TIMEOUT_MS", "1500"))) {
      Admin.once(server.url() + "/3", "SET", "k", "v");
      Admin.once(server.url(), "SAVE");
      client.call(command("GET k")).ok();
      server.restart();
      assertThat(client.call(command("GET k")).body()).isEqualTo("\"v\"");
      Admin.once(server.url(), "CLIENT", "PAUSE", 4000);
      client.call(command("GET k")).error(ErrorKind.TIMED_OUT);
      assertThat(client.call(command("GET k")).body()).isEqualTo("\"v\"");
    }
  }

  @Test
  default void aCancelledCallGivesUpItsConnection() throws IOException {
    try (FaultyProxy proxy = new FaultyProxy(Urls.target(database().fresh(11)).endpoints().get(0));
        Admin admin = new Admin(database().url());
        McpClient client =
            inProcess(
                Urls.withAddress(Urls.withDatabase(database().url(), "11"), proxy.address()))) {
      client.call(command("TYPE k")).ok();
      client.call(command("TTL k")).ok();
      proxy.stall();
      long id = client.send(command("TYPE k"));
      Callable<Boolean> sent =
          () ->
              admin
                  .run("CLIENT", "LIST")
                  .toString()
                  .lines()
                  .anyMatch(line -> line.contains(" db=11 ") && line.contains(" cmd=type "));
      await().until(sent);
      client.cancel(id);
      await().until(() -> !sent.call());
      proxy.mend();
      assertThat(client.call(command("TYPE k")).body()).isEqualTo("\"none\"");
    }
  }

  @Test
  default void aDriverTakesTwoThreadsAndReleasesThemWithItsSockets() {
    String url = database().fresh(12);
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    Callable<List<Thread>> added =
        () ->
            Thread.getAllStackTraces().keySet().stream()
                .filter(
                    thread -> !before.contains(thread) && thread.getName().startsWith("lettuce"))
                .toList();
    try (RedisDriver driver = new RedisDriver(Urls.target(url), Calls.settings())) {
      IntStream.range(0, 50).parallel().forEach(i -> driver.version(Calls.started()));
      await().until(added, threads -> threads.size() == 2);
    }
    await().until(added, List::isEmpty);
    await()
        .until(
            () -> !Admin.once(database().url(), "CLIENT", "LIST").toString().contains(" db=12 "));
  }

  @Test
  default void eachIncidentIsNamedInOneShortCall() {
    Needs.version(database().url(), "Redis 7.4", "os.clock in scripts");

    try (LocalServer server = new LocalServer(database().name());
        Admin admin = new Admin(server.url());
        Admin worker = new Admin(server.url());
        Admin watcher = new Admin(server.url());
        McpClient client = inProcess(server.url())) {
      Function<String, String> diagnose =
          topic -> {
            Answer answer = client.call("diagnose", "topic", topic);
            assertThat(answer.bytes()).isLessThan(2000);
            return answer.ok();
          };
      assertThat(diagnose.apply("overview"))
          .contains("storage: nothing found; checked memory")
          .doesNotContain("WARNING", "healthy");

      admin.script("CLIENT SETNAME billing");
      admin.run("EVAL", "local s=os.clock() while os.clock()-s<0.2 do end", 0);
      assertThat(diagnose.apply("slow_queries"))
          .containsPattern("WARNING: EVAL .*os.clock.* held up every client .* billing");

      worker.send("BLPOP", "jobs", 0);
      watcher.run("MONITOR");
      await()
          .untilAsserted(
              () ->
                  assertThat(diagnose.apply("activity"))
                      .contains(
                          "waiting: 1 × BLPOP", "runs MONITOR", "CLIENT KILL ID", "connections: "));

      try (McpClient late = inProcess(server.url())) {
        admin.script("CONFIG SET maxclients 1");
        // The server's reason can arrive before or after the first command has left.
        for (int attempt = 0; attempt < 30; attempt++) {
          assertThat(late.call("diagnose").error(ErrorKind.CANNOT_CONNECT))
              .contains("max number of clients");
        }
        admin.script("CONFIG SET maxclients 100");
      }
      assertThat(diagnose.apply("activity")).containsPattern("WARNING: \\d+ connections? rejected");

      admin.script(
          "SET doomed v EX 1000",
          "SETRANGE blob:1 60000000 x",
          "CONFIG SET maxmemory-policy volatile-lru maxmemory 50mb");
      await()
          .untilAsserted(
              () ->
                  assertThat(diagnose.apply("storage"))
                      .contains(
                          "CRITICAL: memory (volatile-lru)",
                          "1 key evicted",
                          "big key: the string blob:1"));
      assertThat(diagnose.apply("overview")).startsWith("CRITICAL: memory");

      admin.script("CONFIG SET maxmemory 0 repl-diskless-sync-delay 0", "FLUSHALL");
      try (LocalServer replica =
              new LocalServer(
                  database().name(), "--replicaof", "127.0.0.1", String.valueOf(server.port()));
          McpClient ofReplica = inProcess(replica.url())) {
        await()
            .atMost(Duration.ofSeconds(30))
            .untilAsserted(
                () ->
                    assertThat(diagnose.apply("overview"))
                        .containsPattern("replica 127.0.0.1:" + replica.port() + " .* lags by"));
        admin.script("CONFIG SET requirepass locked-out", "CLIENT KILL TYPE replica");
        await()
            .untilAsserted(
                () ->
                    assertThat(ofReplica.call("diagnose").ok())
                        .contains(
                            "CRITICAL: this replica's link to 127.0.0.1:"
                                + server.port()
                                + " is down"));
      }
    }
  }
}
