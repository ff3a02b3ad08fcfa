package mcpdb.domain.rows;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hands everything on, so that a sink which changes one thing need override only that. */
public class ForwardingSink implements RowSink {
  private final RowSink next;

  public ForwardingSink(RowSink next) {
    this.next = next;
  }

  @Override
  public int maxRows() {
    return next.maxRows();
  }

  @Override
  public void columns(List<ResultColumn> columns) {
    next.columns(columns);
  }

  @Override
  public boolean row(@Nullable String[] cells) {
    return next.row(cells);
  }

  @Override
  public boolean item(String json) {
    return next.item(json);
  }

  @Override
  public void masked(Collection<String> names) {
    next.masked(names);
  }

  @Override
  public boolean isCut() {
    return next.isCut();
  }

  @Override
  public void more() {
    next.more();
  }

  @Override
  public void note(String text) {
    next.note(text);
  }
}
