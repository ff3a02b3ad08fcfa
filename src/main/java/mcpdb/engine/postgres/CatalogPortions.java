package mcpdb.engine.postgres;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import mcpdb.domain.rows.ResultColumn;
import mcpdb.domain.rows.RowCursor;
import mcpdb.engine.sql.Batch;
import mcpdb.engine.sql.Read;
import mcpdb.engine.sql.UncheckedSqlException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a large catalog from being held whole. The driver's limit counts only the bytes that were
 * sent, which for short cells is a tenth of their memory.
 */
final class CatalogPortions {
  /** A statement with more rows is sent again, to be streamed. */
  static final int MOST_BUFFERED_ROWS = 100_000;

  private static final int CHARACTERS_IN_A_PORTION = 2_000_000;

  private CatalogPortions() {}

  /**
   * The same read, which gives up if it is buffered and too long, and otherwise asks for as many
   * rows at once as are safe.
   */
  static Read of(Read read, ResultSet result) {
    return Read.whole(
        read.purpose(),
        read.sql(),
        rows ->
            read.handler()
                .take(
                    new RowCursor() {
                      private long count;
                      private long characters;

                      @Override
                      public List<ResultColumn> columns() {
                        return rows.columns();
                      }

                      @Override
                      public @Nullable String @Nullable [] next() {
                        @Nullable String[] cells = rows.next();
                        if (cells != null) {
                          count++;
                          for (String cell : cells) {
                            characters += cell == null ? 1 : cell.length() + 1;
                          }
                          adapt();
                        }
                        return cells;
                      }

                      private void adapt() {
                        try {
                          if (result.getFetchSize() > 0) {
                            result.setFetchSize(
                                (int)
                                    Math.max(
                                        100,
                                        Math.min(
                                            MOST_BUFFERED_ROWS / 2,
                                            CHARACTERS_IN_A_PORTION * count / characters)));
                          } else if (count > MOST_BUFFERED_ROWS) {
                            throw new Batch.TooLarge();
                          }
                        } catch (SQLException e) {
                          throw new UncheckedSqlException(e);
                        }
                      }
                    }));
  }
}
