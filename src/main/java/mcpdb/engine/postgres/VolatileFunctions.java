package mcpdb.engine.postgres;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.error.ToolException;
import mcpdb.engine.jdbc.JdbcSession;
import mcpdb.engine.sql.Read;
import mcpdb.engine.sql.SqlResources;
import mcpdb.validation.sql.FunctionUse;
import mcpdb.validation.sql.SqlSyntax;

/**
 * Refuses functions that the catalog marks as volatile. The check is a statement that fails if it
 * finds one: sent ahead of the user's in the same batch, it is never stale and costs no round trip.
 */
final class VolatileFunctions {
  private static final String NAME = "mcp_function_check";
  private static final String EXECUTE = "EXECUTE " + NAME + "(";
  private static final Pattern PARAMETER = Pattern.compile("\\$(\\d)");
  private static final Pattern FOUND =
      Pattern.compile("mcp-db-server refused the function <(.*)>", Pattern.DOTALL);

  /**
   * Volatile only because their result changes. This vouches for built-in and C functions, not for
   * a user's of the same name.
   */
  private static final Set<String> HARMLESS =
      Set.copyOf(
          SqlSyntax.words(
              """
      random random_normal array_shuffle array_sample clock_timestamp timeofday gen_random_uuid uuidv4 uuidv7 gen_random_bytes gen_salt
      uuid_generate_v1 uuid_generate_v1mc uuid_generate_v4 normal_rand pg_sleep pg_sleep_for pg_sleep_until currval lastval current_query
      pg_relation_size pg_total_relation_size pg_table_size pg_indexes_size pg_database_size pg_tablespace_size
      pg_partition_tree pg_partition_ancestors pg_sequence_last_value pg_get_sequence_data pg_blocking_pids pg_safe_snapshot_blocking_pids
      pg_lock_status pg_prepared_xact pg_is_in_recovery pg_is_wal_replay_paused pg_get_wal_replay_pause_state
      pg_current_wal_lsn pg_current_wal_insert_lsn pg_current_wal_flush_lsn pg_last_wal_receive_lsn pg_last_wal_replay_lsn
      pg_last_xact_replay_timestamp pg_xact_commit_timestamp pg_xact_commit_timestamp_origin pg_last_committed_xact pg_xact_status txid_status
      pg_get_multixact_members pg_notification_queue_usage pg_jit_available pg_collation_actual_version pg_database_collation_actual_version
      pg_control_system pg_control_checkpoint pg_control_recovery pg_control_init pg_get_backend_memory_contexts pg_get_shmem_allocations
      pg_get_wait_events pg_get_wal_resource_managers pg_ls_waldir pg_ls_tmpdir pg_ls_archive_statusdir pg_current_logfile
      pg_stat_get_io pg_stat_get_backend_io pg_stat_get_backend_wal pg_stat_get_recovery_prefetch pg_stat_have_stats
      pg_stat_statements pg_stat_statements_info pg_buffercache_pages pg_buffercache_summary pg_buffercache_usage_counts
      pgstattuple pgstattuple_approx pgstatindex pgstatginindex pg_relpages pg_freespace lo_get amvalidate"""));

  private final String query;
  private final String allowed;
  private boolean prepared;

  VolatileFunctions(SqlResources resources, Set<String> allowed) {
    this.query = resources.get("volatile_functions");
    this.allowed = array(allowed.stream());
  }

  /**
   * Planning the check takes longer than most reads, so a session that is ours alone keeps it
   * prepared.
   */
  Read check(Set<FunctionUse> uses, JdbcSession session, boolean ownSession) throws SQLException {
    if (ownSession && !prepared) {
      session.execute("PREPARE " + NAME + " AS " + query);
      prepared = true;
    }
    List<String> arguments =
        List.of(
            names(uses, use -> true),
            names(uses, use -> HARMLESS.contains(use.name())),
            names(uses, use -> use.form() == FunctionUse.Form.CALL),
            names(uses, use -> use.form() == FunctionUse.Form.ON_VALUE),
            allowed,
            String.valueOf(uses.stream().anyMatch(use -> !use.schema().isEmpty())));
    String sql =
        ownSession
            ? EXECUTE + String.join(",", arguments) + ")"
            : PARAMETER
                .matcher(query)
                .replaceAll(
                    parameter ->
                        Matcher.quoteReplacement(
                            arguments.get(Integer.parseInt(parameter.group(1)) - 1)));
    return Read.catalog(sql, List.of(), rows -> {});
  }

  /** The refusal, if this is the message with which the check fails. */
  static Optional<ToolException> refusal(String serverMessage) {
    Matcher found = FOUND.matcher(serverMessage);
    return found.find()
        ? Optional.of(
            FunctionUse.refusal(
                found.group(1),
                "is marked VOLATILE, so it may have effects that a read-only transaction does not stop"))
        : Optional.empty();
  }

  private static String names(Set<FunctionUse> uses, Predicate<FunctionUse> wanted) {
    return array(uses.stream().filter(wanted).map(FunctionUse::name));
  }

  private static String array(Stream<String> texts) {
    return PostgresSyntax.literal(
        texts
            .map(text -> '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"')
            .collect(joining(",", "{", "}")));
  }
}
