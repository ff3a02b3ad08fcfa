package mcpdb.format.export;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Locale;

/** The kinds of file, each named after its extension. */
enum FileFormat {
  CSV,
  JSONL,
  XLSX;

  String extension() {
    return "." + name().toLowerCase(Locale.ROOT);
  }

  TableWriter writer(OutputStream out) throws IOException {
    return switch (this) {
      case CSV -> new CsvWriter(out);
      case JSONL -> new JsonLinesWriter(out);
      case XLSX -> new WorkbookWriter(out);
    };
  }
}
