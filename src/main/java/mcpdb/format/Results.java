package mcpdb.format;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import mcpdb.domain.rows.ResultColumn;
import mcpdb.domain.rows.RowSink;
import mcpdb.domain.text.Texts;

/** The results of one call, which share its byte cap. Each becomes a content block. */
public final class Results {
  /** Words the start of a status line. */
  public interface Summary {
    String of(int rowsShown, String label);
  }

  private final int maxRows;
  private final int budget;
  private final String howToGetMore;
  private final List<ResultBlock> blocks = new ArrayList<>();

  /** {@code howToGetMore} follows "more rows exist:" when the row cap is reached. */
  public Results(int maxRows, int budget, String howToGetMore) {
    this.maxRows = maxRows;
    this.budget = budget;
    this.howToGetMore = howToGetMore;
  }

  /** A new result. */
  public RowSink next() {
    return add(Optional.empty());
  }

  /** A new result that shows only the first of the rows that went elsewhere. */
  public RowSink excerpt(Summary summary) {
    return add(Optional.of(summary));
  }

  private RowSink add(Optional<Summary> summary) {
    ResultBlock block = new ResultBlock(maxRows, budget, howToGetMore, summary);
    blocks.add(block);
    return block;
  }

  /** A new result from rows that are at hand. */
  public RowSink table(List<String> header, Stream<List<String>> rows) {
    RowSink sink = next();
    sink.columns(ResultColumn.texts(header));
    Iterator<List<String>> each = rows.iterator();
    boolean room = true;
    while (room && each.hasNext()) {
      room = sink.row(each.next().toArray(String[]::new));
    }
    return sink;
  }

  /** Small results are rendered first, and leave what they do not need to the large ones. */
  public List<String> render(String label) {
    String[] texts = new String[blocks.size()];
    int bytesLeft = budget;
    int blocksLeft = texts.length;
    for (ResultBlock block :
        blocks.stream().sorted(Comparator.comparingLong(ResultBlock::demand)).toList()) {
      String text = block.render(label, bytesLeft / blocksLeft--);
      texts[blocks.indexOf(block)] = text;
      bytesLeft -= Texts.utf8Length(text);
    }
    return List.of(texts);
  }
}
