package mcpdb.domain.mask;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import mcpdb.domain.rows.ForwardingSink;
import mcpdb.domain.rows.ResultColumn;
import mcpdb.domain.rows.RowSink;
import mcpdb.domain.target.Secrets;
import org.jspecify.annotations.Nullable;

/**
 * Masks the text and binary values whose column or field is named like a credential. It guards
 * against accidents: an alias defeats it.
 */
public final class GuardedSink extends ForwardingSink {
  private final Set<String> masked = new LinkedHashSet<>();
  private List<ResultColumn> columns = List.of();
  private int[] suspects = new int[0];

  /** Judged once for a column, since an export may have millions of rows. */
  private List<Boolean> credentials = List.of();

  private GuardedSink(RowSink sink) {
    super(sink);
  }

  public static RowSink of(RowSink sink, Masks masks) {
    return masks.guardsNames() ? new GuardedSink(sink) : sink;
  }

  @Override
  public void columns(List<ResultColumn> header) {
    columns = header;
    credentials =
        header.stream().map(column -> CredentialNames.isCredential(column.name())).toList();
    suspects =
        IntStream.range(0, header.size())
            .filter(
                i ->
                    switch (header.get(i).type()) {
                      case NUMBER, BOOLEAN, TEMPORAL -> false;
                      case JSON -> true;
                      case TEXT, BINARY, OTHER -> mayBeToken(header.get(i)) || credentials.get(i);
                    })
            .toArray();
    super.columns(header);
  }

  @Override
  public boolean row(@Nullable String[] cells) {
    for (int i : suspects) {
      String cell = cells[i];
      if (cell != null
          && (credentials.get(i)
              || (mayBeToken(columns.get(i))
                  && CredentialNames.isCredential(columns.get(i).name(), cell)))) {
        cells[i] = Secrets.MASK;
        masked.add(columns.get(i).name());
      } else if (cell != null && columns.get(i).type() == ResultColumn.Type.JSON) {
        cells[i] = CredentialNames.maskMembers(cell, masked);
      }
    }
    report();
    return super.row(cells);
  }

  @Override
  public boolean item(String json) {
    String guarded = CredentialNames.maskMembers(json, masked);
    report();
    return super.item(guarded);
  }

  private static boolean mayBeToken(ResultColumn column) {
    return column.name().equalsIgnoreCase("token");
  }

  private void report() {
    if (!masked.isEmpty()) {
      masked(masked);
      masked.clear();
    }
  }
}
