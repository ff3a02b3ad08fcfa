package mcpdb.cli;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import mcpdb.config.MaskReader;
import mcpdb.connection.Profile;
import mcpdb.domain.call.Threads;
import mcpdb.driver.Family;
import mcpdb.json.Json;
import mcpdb.server.McpDbServer;

/**
 * A model takes seconds over its first call, which is time enough to connect, and to load, link and
 * compile the code. The tools are run on the built-in sample, so that costs the user's database
 * nothing.
 */
final class WarmUp {

  record Step(String tool, Map<String, Object> arguments) {
    Step(String tool, Object... namesAndValues) {
      this(tool, Json.object(namesAndValues));
    }
  }

  /** Enough for the JIT to compile a query's way. */
  private static final int QUERIES = 60;

  /** Lets a call that follows the tool list at once go first. */
  private static final int HEAD_START_MILLIS = 20;

  private static final int LONGEST_PAUSE_MILLIS = 10_000;

  private static final List<String> SHAPES =
      List.of(
          "select * from orders where id = %d",
          "SELECT nickname, city AS c%d FROM user_info WHERE id IN (1, 2) AND tier <> 'gold' LIMIT 5",
          "select o.status, count(*), sum(i.quantity * 1.5) as s%d from orders o left join order_item i on i.order_id = o.id where o.id between 1 and 4 and o.status like 'd%%' group by 1 order by 2 desc");

  private final Application application;
  private final Cli.Wiring wiring;

  WarmUp(Application application, Cli.Wiring wiring) {
    this.application = application;
    this.wiring = wiring;
  }

  /** Connects and rehearses side by side, since the first mostly waits. */
  void run(McpDbServer server) {
    Threads.run(() -> connect(application));
    var unused = Threads.after(HEAD_START_MILLIS, () -> rehearse(server));
  }

  /** Returns whether the active connection works. */
  static boolean connect(Application application) {
    try {
      return application.read(
          application.drivers().resolve("", ""),
          db -> {
            db.driver().warmUp(db.lease());
            return true;
          });
    } catch (RuntimeException e) {
      // The first real call meets the same failure, and has someone to tell.
      return false;
    }
  }

  void rehearse(McpDbServer server) {
    // The diagnostic log would be full of calls that nobody made.
    if (application.settings().debug() || !awaitTurn(server)) {
      return;
    }
    try (Application sample = wiring.create(sampleSettings(), Optional.empty(), Optional.empty())) {
      if (!connect(sample)) {
        return;
      }
      BiConsumer<String, Map<String, Object>> twin = server.twin(sample.toolbox());
      for (Step step : steps(isSql())) {
        if (!awaitTurn(server)) {
          return;
        }
        twin.accept(step.tool(), step.arguments());
      }
    }
  }

  /** Real calls have the processor to themselves. False if one runs for long. */
  private static boolean awaitTurn(McpDbServer server) {
    return Threads.await(LONGEST_PAUSE_MILLIS, server::isIdle);
  }

  /** In the order in which a conversation is likely to need them. */
  static List<Step> steps(boolean withSql) {
    List<Step> steps = new ArrayList<>();
    steps.add(new Step("search_schema", "text", "active customer orders"));
    steps.add(new Step("describe_table", "tables", List.of("orders", "user_info")));
    steps.add(new Step("list_tables", "pattern", "*r*"));
    if (withSql) {
      steps.add(query(2));
      steps.add(new Step("find_joins", "tables", List.of("user_info", "product")));

      steps.add(
          new Step(
              "explain_query",
              "query",
              "select * from order_item i join orders o on o.id = i.order_id where i.price_cents = 350 order by i.quantity limit 9"));
      steps.add(new Step("run_query", "query", "select statsu from orders"));
    }
    steps.add(new Step("diagnose"));
    steps.add(new Step("sample_table", "table", "product"));
    for (int i = 0; i < QUERIES; i++) {
      steps.add(withSql ? query(i) : new Step("list_connections"));
    }
    return steps;
  }

  /** A new alias makes a new shape, which takes the statement through the parser. */
  private static Step query(int number) {
    return new Step("run_query", "query", SHAPES.get(number % SHAPES.size()).formatted(number));
  }

  /** The SQL parser is large, and is worth its memory only where it will be used. */
  private boolean isSql() {
    Profile active = application.settings().initial();
    return active.target() != null
        && application.drivers().engine(active.destination()).family() == Family.SQL;
  }

  /**
   * A mask and a call log where the user has them. This log stays in memory: only serving opens its
   * port.
   */
  private Map<String, String> sampleSettings() {
    Map<String, String> settings = new HashMap<>();
    if (application.settings().initial().limits().masks().hasRules()) {
      settings.put(MaskReader.MASK, "user_info.city");
    }
    if (application.log().isPresent()) {
      settings.put("DB_LOG_PORT", "0");
    }
    return settings;
  }
}
