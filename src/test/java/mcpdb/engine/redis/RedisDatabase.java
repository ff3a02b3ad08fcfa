package mcpdb.engine.redis;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import mcpdb.contract.TestDatabase;
import mcpdb.format.Results;
import mcpdb.testing.Calls;
import mcpdb.testing.LocalServer;
import mcpdb.testing.Request;
import mcpdb.testing.Servers;
import mcpdb.testing.Urls;
import mcpdb.validation.keyvalue.Command;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/** The Redis and Valkey test servers. The tests empty and fill databases 9 and up. */
public final class RedisDatabase implements TestDatabase {
  public static final RedisDatabase REDIS = new RedisDatabase("redis", "redis:8");
  public static final RedisDatabase VALKEY = new RedisDatabase("valkey", "valkey/valkey:9");

  private static final String READER = "reader_" + ProcessHandle.current().pid();

  private final String name;
  private final String image;
  private String url;

  private RedisDatabase(String name, String image) {
    this.name = name;
    this.image = image;
  }

  /** As {@link LocalServer} knows it. */
  public String name() {
    return name;
  }

  public static Request command(String line, Object... args) {
    return Request.of(
        "redis_command", "command", line, "args", Stream.of(args).map(String::valueOf).toList());
  }

  /** The URL of an emptied database. */
  public String fresh(int number) {
    String fresh =
        Urls.withDatabase(
            Servers.url(
                name,
                () ->
                    new GenericContainer<>(image)
                        .withExposedPorts(6379)
                        .waitingFor(Wait.forLogMessage(".*Ready to accept.*", 1)),
                name + "://%s"),
            String.valueOf(number));
    Admin.once(fresh, "FLUSHDB");
    return fresh;
  }

  @Override
  public synchronized String url() {
    if (url == null) {
      String fresh = fresh(9);
      try (Admin admin = new Admin(fresh)) {
        admin.script("HSET people name Ada born 1815", "SET counter 1", "SETRANGE huge 99999999 x");
        admin.repeat(
            1000,
            "local t = {} for j = 1, 1000 do t[j] = 'element-' .. (i * 1000 + j - 1001) end redis.call('RPUSH', 'big', unpack(t))");
        admin.repeat(8, "redis.call('RPUSH', 'heavy', string.rep('x', 5000000))");
        admin.script("ACL SETUSER " + READER + " reset on " + Rights.READER_RULES);
        admin.run("ACL", "SETUSER", READER, ">" + READER_PASSWORD);
      }
      url = fresh;
    }
    return url;
  }

  @Override
  public Optional<String> readerUrl() {
    return Optional.of(Urls.withLogin(url(), READER, READER_PASSWORD));
  }

  @Override
  public Request smallRead() {
    return command("HGET people name");
  }

  @Override
  public Request bigRead() {
    return command("LRANGE big 0 999999");
  }

  @Override
  public Optional<Request> slowRead() {
    return Optional.empty();
  }

  @Override
  public Optional<Integer> slowReadsRunning() {
    return Optional.empty();
  }

  @Override
  public List<Request> hugeReads() {
    return Stream.of(
            "GET huge",
            "DUMP huge",
            "GETRANGE huge 0 3999999",
            "LRANGE big 0 -1",
            "LRANGE big 1 -1",
            "LRANGE heavy 0 -1",
            "LRANGE heavy 0 7",
            "LRANGE heavy 0 1",
            "SORT_RO big ALPHA")
        .map(RedisDatabase::command)
        .toList();
  }

  static List<List<String>> writeCommands() {
    return Stream.of(
            "SET counter 2",
            "incr counter",
            "DEL people",
            "GETDEL counter",
            "GETEX counter EX 100",
            "EXPIRE people 100",
            "HSET people name Li",
            "LPOP big",
            "FLUSHDB",
            "SORT big LIMIT 0 1 BY nosort STORE copy",
            "BITFIELD counter SET u8 0 1",
            "CONFIG SET maxmemory-samples 7",
            "ACL SETUSER intruder on",
            "EVAL return(redis.call('DEL','people')) 0",
            "SCRIPT FLUSH",
            "PUBLISH channel text",
            "SLOWLOG RESET",
            "CLIENT PAUSE 1",
            "MULTI",
            "SELECT 1",
            "NO-SUCH-COMMAND")
        .map(line -> List.of(line.split(" ", -1)))
        .toList();
  }

  @Override
  public List<Request> writes() {
    return writeCommands().stream().map(words -> command(String.join(" ", words))).toList();
  }

  @Override
  public void writePastLayerOne() {
    try (Nodes nodes = new Nodes(Urls.target(url()), Calls.settings())) {
      CommandRunner runner = new CommandRunner(nodes);
      for (List<String> words : writeCommands()) {
        assertThatThrownBy(
                () ->
                    runner.run(
                        Calls.started(), new Command(words), new Results(10, 1000, "").next()))
            .as(words.toString())
            .hasMessageMatching(
                "the server does not mark .* as read-only .*|this server has no command NO-SUCH.*");
      }
    }
  }

  @Override
  public Object fingerprint() {
    try (Admin admin = new Admin(url())) {
      return List.of(
          admin.run("DBSIZE"),
          admin.run("GET", "counter"),
          admin.run("TTL", "counter"),
          admin.run("HGETALL", "people"),
          admin.run("TTL", "people"),
          admin.run("LLEN", "big"),
          admin.run("CONFIG", "GET", "maxmemory-samples"),
          admin.run("ACL", "USERS"));
    }
  }
}
