package mcpdb.benchmark;

import static java.util.stream.Collectors.joining;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import mcpdb.contract.SqlDatabase;
import mcpdb.contract.SqlIncidents;
import mcpdb.testing.Incidents;
import mcpdb.testing.Request;
import mcpdb.testing.Urls;

/**
 * The jobs on PostgreSQL and MySQL. A peer uses the tool that it has for a step, and SQL where it
 * has none.
 */
final class SqlJobs {
  /**
   * The quicker peer once more, for a model that ignores its tools and writes the shortest catalog
   * SQL. No target is held against it.
   */
  static final Contestant SQL_ALONE =
      new Contestant("Toolbox, SQL alone", Contestant.TOOLBOX.command());

  private static final List<String> TABLES =
      List.of("customer_account", "sales_order", "sales_order_line");
  private static final String QUOTED_TABLES = TABLES.stream().collect(joining("', '", "('", "')"));

  private final SqlDatabase database;
  private final String url;
  private final boolean postgres;
  private final String schema;

  private SqlJobs(Subject subject) {
    database = subject.database();
    url = Shop.create(subject);
    postgres = subject.equals(Subject.POSTGRES);
    schema = postgres ? "public" : Urls.target(url).database();
  }

  static Job.Workplace stage(Subject subject, Incidents.Scene scene) throws SQLException {
    SqlJobs shop = new SqlJobs(subject);
    if (shop.postgres) {
      shop.database.execute(shop.url, "create extension pg_stat_statements");
    }
    String reader = subject.reader(shop.url);
    return new Job.Workplace(
        subject.name(),
        reader,
        Job.namesIn(Shop.TABLES),
        List.of(Contestant.ours(reader), Contestant.DBHUB, Contestant.TOOLBOX, SQL_ALONE),
        List.of(shop.question(), shop.typo(), shop.tuning(), shop.incident(scene)));
  }

  private Job question() {
    String query =
        "select c.home_country, sum(l.unit_count * l.unit_price) as spent from customer_account c join sales_order o on o.account_id = c.id join sales_order_line l on l.order_id = o.id group by c.home_country order by spent desc limit 3";
    String answer =
        database.cells(url, query).stream()
            .map(cell -> cell.replace(".00", ""))
            .collect(joining(".*", "(?s)", ""));
    // DBHub's search_objects shows no foreign keys, and takes one table at a call.
    Request columnsAndKeys =
        sql(
            postgres
                ? """
    select attrelid::regclass::text as tbl, string_agg(attname || ' ' || format_type(atttypid, atttypmod), ', ' order by attnum) as def
    from pg_attribute where attrelid::regclass::text in %1$s and attnum > 0 and not attisdropped group by 1
    union all select conrelid::regclass::text, pg_get_constraintdef(oid) from pg_constraint
    where contype = 'f' and conrelid::regclass::text in %1$s"""
                    .formatted(QUOTED_TABLES)
                : """
    select table_name as tbl, group_concat(column_name, ' ', column_type order by ordinal_position) as def
    from information_schema.columns where table_schema = database() and table_name in %1$s group by 1
    union all select table_name, concat(column_name, ' references ', referenced_table_name, '.', referenced_column_name)
    from information_schema.key_column_usage
    where table_schema = database() and table_name in %1$s and referenced_table_name is not null"""
                    .formatted(QUOTED_TABLES));
    return new Job(
        Job.QUESTION,
        "In which three countries have customers spent the most on orders?",
        List.of(answer),
        List.of(
            List.of(
                Request.of("search_schema", "text", "customer country order"),
                Request.of("describe_table", "tables", TABLES),
                Request.query(query)),
            List.of(
                Request.of("search_objects", "object_type", "table", "schema", schema),
                columnsAndKeys,
                sql(query)),
            List.of(
                Request.of("list_tables", "output_format", "simple"),
                Request.of("list_tables", "table_names", String.join(",", TABLES)),
                sql(query)),
            List.of(
                sql(
                    "select table_name as name from information_schema.tables where table_schema = '"
                        + schema
                        + "'"),
                columnsAndKeys,
                sql(query))));
  }

  private Job typo() {
    String wrong = "select full_name, last_login from customer_account where id = 42";
    String right = wrong.replace("last_login", "last_login_at");
    return new Job(
        Job.TYPO,
        wrong,
        database.cells(url, right),
        List.of(
            List.of(Request.query(wrong), Request.query(right)),
            List.of(
                sql(wrong),
                Request.of(
                    "search_objects",
                    "object_type",
                    "column",
                    "schema",
                    schema,
                    "table",
                    "customer_account",
                    "pattern",
                    "%login%"),
                sql(right)),
            List.of(
                sql(wrong),
                Request.of("list_tables", "table_names", "customer_account"),
                sql(right)),
            List.of(sql(wrong), sql("select * from customer_account where id = 42"))));
  }

  /** An index can be advised once the plan and the table's present indexes are known. */
  private Job tuning() {
    String query = "select id, order_status from sales_order where tracking_code = 'TR31337'";
    Request indexes =
        sql(
            postgres
                ? "select indexdef from pg_indexes where tablename = 'sales_order'"
                : "select index_name, column_name from information_schema.statistics where table_schema = database() and table_name = 'sales_order' order by index_name, seq_in_index");
    return new Job(
        Job.TUNING,
        "Why is this slow? " + query,
        List.of("Seq Scan|[Tt]able scan|full scan|\"ALL\\b", "by_account"),
        List.of(
            List.of(Request.of("explain_query", "query", query)),
            List.of(
                Request.of("explain_sql", "sql", query),
                Request.of(
                    "search_objects",
                    "object_type",
                    "index",
                    "schema",
                    schema,
                    "table",
                    "sales_order",
                    "detail_level",
                    "summary")),
            postgres
                ? List.of(
                    Request.of("get_query_plan", "query", query),
                    Request.of("list_indexes", "table_name", "sales_order"))
                : List.of(
                    Request.of("get_query_plan", "sql_statement", query),
                    Request.of("list_tables", "table_names", "sales_order")),
            List.of(sql("explain " + query), indexes)));
  }

  /**
   * Three sessions wait for a row that an idle transaction holds. The answer is that session's
   * number.
   */
  private Job incident(Incidents.Scene scene) throws SQLException {
    SqlIncidents staging = new SqlIncidents(database, url);
    String update = "update catalog_product set list_price = list_price + 1 where id = 7";
    ResultSet row =
        staging
            .session(scene)
            .executeQuery(postgres ? "select pg_backend_pid()" : "select connection_id()");
    row.next();
    String blocker = row.getString(1);
    row.getStatement().execute("begin; " + update);
    for (int i = 0; i < 3; i++) {
      Statement waiter =
          staging.session(
              scene, postgres ? "set lock_timeout = 0" : "set innodb_lock_wait_timeout = 3600");
      scene.inBackground(() -> waiter.execute(update));
    }
    // DBHub's health_check gives only counts, so it is of no help here.
    List<Request> bySql =
        postgres
            ? List.of(
                sql(
                    "select pid, state, wait_event_type, pg_blocking_pids(pid) as blocked_by, (now() - xact_start)::text as age, query from pg_stat_activity where state <> 'idle' and pid <> pg_backend_pid()"))
            : List.of(
                sql(
                    "select id, command, time, state, info from information_schema.processlist where command <> 'Sleep' and id <> connection_id()"),
                sql(
                    "select waiting_pid, blocking_pid, blocking_trx_age, locked_table from sys.innodb_lock_waits"));
    return new Job(
        Job.INCIDENT,
        "The shop hangs. Why?",
        List.of(
            "(?i)(root blocker|pid|process_?id|connection_?id)\\W+" + blocker + "\\b",
            "catalog_product"),
        List.of(
            List.of(Request.of("diagnose")),
            bySql,
            postgres
                ? List.of(
                    Request.of("list_active_queries", "min_duration", "1 second"),
                    Request.of("list_locks"))
                : List.of(Request.of("list_active_queries"), Request.of("list_all_locks")),
            bySql));
  }

  private static Request sql(String statement) {
    return Contestant.sql(statement);
  }
}
