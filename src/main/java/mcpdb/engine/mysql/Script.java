package mcpdb.engine.mysql;

import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import mcpdb.engine.jdbc.JdbcSession;
import mcpdb.engine.sql.Read;
import org.jspecify.annotations.Nullable;

/**
 * The statements that a session has yet to send. They share a round trip where the server takes a
 * {@link Pipeline}.
 */
final class Script {
  /** A statement. One without a read sets the session up. */
  record Step(String sql, List<String> binds, @Nullable Read read, JdbcSession.Results results) {}

  private final List<Step> steps = new ArrayList<>();
  private final MysqlSession session;
  private @Nullable Pipeline pipeline;

  Script(MysqlSession session) {
    this.session = session;
  }

  boolean isPipelined() {
    return pipeline != null;
  }

  void sendThrough(Pipeline chosen) {
    pipeline = chosen;
  }

  void add(String setting) {
    add(new Step(setting, List.of(), null, statement -> {}));
  }

  void add(Step step) {
    steps.add(step);
  }

  /** Whether later statements are at the server already. */
  boolean isAhead() {
    return pipeline != null && pipeline.isAhead();
  }

  /**
   * Throws the first failure. Statements that were sent ahead of it still run, and hand their rows
   * on.
   */
  void flush() throws SQLException {
    Queue<Step> due = new ArrayDeque<>(steps);
    steps.clear();
    if (pipeline != null && due.size() > 1) {
      session.lease().checkActive();
      pipeline.sendAhead(List.copyOf(due));
    }
    try {
      run(due);
    } finally {
      // A setting that was left out, or an answer that was not read, would mislead the next use.
      if (isAhead() || due.stream().anyMatch(step -> step.read() == null)) {
        session.cut();
      }
    }
  }

  private void run(Queue<Step> due) throws SQLException {
    SQLException first = null;
    Read failed = null;
    while (!due.isEmpty() && (first == null || isAhead())) {
      Step step = due.remove();
      try {
        session.send(step);
      } catch (SQLException e) {
        if (step.read() == null || session.isBroken(e) || MysqlFailures.isTooLarge(e)) {
          session.cut();
          throw e;
        }
        if (first == null) {
          first = e;
          failed = step.read();
        }
      }
    }
    if (first != null) {
      session.blame(failed);
      throw first;
    }
  }
}
