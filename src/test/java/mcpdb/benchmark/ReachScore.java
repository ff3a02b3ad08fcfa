package mcpdb.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import mcpdb.domain.error.ErrorKind;
import mcpdb.engine.mysql.MysqlDatabase;
import mcpdb.engine.postgres.PostgresDatabase;
import mcpdb.testing.Answer;
import mcpdb.testing.McpClient;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Judges every view and callable function of databases that are already loaded, and prints each
 * verdict and the totals. The property {@code reach.urls} holds an administrator's URLs between
 * commas; with {@code reach.system}, PostgreSQL's own views count too. Whether a refusal is right
 * is for the reader of the body to say.
 */
@EnabledIfSystemProperty(named = "reach.urls", matches = ".+")
class ReachScore {
  private static final String POSTGRES =
      """
      select kind, format('%I.%I', nspname, name), arguments, o.oid from (
        select 'view', oid, relnamespace, relname, 0 from pg_class where relkind = 'v'
        union all
        select 'function', oid, pronamespace, proname, pronargs from pg_proc
        where prokind <> 'p' and oid >= 16384 and 'internal'::regtype <> all (proargtypes)
          and prorettype::regtype::text !~ '^(trigger|event_trigger|internal|\\w+_handler)$'
      ) o(kind, oid, namespace, name, arguments) join pg_namespace n on n.oid = namespace
      where o.oid >= 16384 or {system} order by 1, 2, 3""";

  private static final String MYSQL =
      """
      select 'view', concat('`', table_name, '`'), 0, '' from information_schema.views where table_schema = database()
      union all
      select 'function', concat('`', routine_schema, '`.`', routine_name, '`'),
        (select count(*) from information_schema.parameters p where p.specific_schema = r.routine_schema
          and p.specific_name = r.specific_name and p.routine_type = 'FUNCTION' and ordinal_position > 0), ''
      from information_schema.routines r where routine_schema = database() and routine_type = 'FUNCTION' order by 1, 2""";

  @Test
  void printsWhatIsRefusedAndWhy() {
    for (String url : System.getProperty("reach.urls").split(",", -1)) {
      String database = Urls.target(url).database();
      List<String> cells =
          url.startsWith("postgres")
              ? PostgresDatabase.INSTANCE.cells(
                  url, POSTGRES.replace("{system}", "" + Boolean.getBoolean("reach.system")))
              : MysqlDatabase.MYSQL.cells(url, MYSQL);
      assertThat(cells).as("views and functions in " + database).isNotEmpty();
      Map<String, Integer> totals = new TreeMap<>();
      try (McpClient client = McpClient.start(McpClient.Mode.IN_PROCESS, Map.of("DB_URL", url))) {
        for (int i = 0; i < cells.size(); i += 4) {
          String kind = cells.get(i);
          String name = cells.get(i + 1);
          Answer answer = ask(client, kind, name, Integer.parseInt(cells.get(i + 2)));
          String verdict = verdict(answer);
          totals.merge(kind + "s " + verdict, 1, Integer::sum);
          String reason = answer.isError() ? answer.text().lines().findFirst().orElse("") : "";
          System.out.println(
              String.join("\t", database, kind, name, cells.get(i + 3), verdict, reason));
        }
      }
      System.out.println(database + ": " + totals);
    }
  }

  private static Answer ask(McpClient client, String kind, String name, int arguments) {
    String nulls = String.join(", ", Collections.nCopies(arguments, "null"));
    return kind.equals("view")
        ? client.call("sample_table", "table", name)
        : client.call("explain_query", "query", "select " + name + "(" + nulls + ")");
  }

  /** A statement that fails, as on an ambiguous NULL, was let through to the engine. */
  private static String verdict(Answer answer) {
    if (!answer.isError()) {
      return "passed";
    }
    return answer.text().startsWith(ErrorKind.REFUSED.label()) ? "refused" : "failed";
  }
}
