package mcpdb.engine.sqlserver;

import static java.nio.charset.StandardCharsets.UTF_16LE;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;

/** Builds a TDS 7.4 response. Every column is an {@code nvarchar(max)}. */
final class TdsTokens {
  private static final int MORE = 0x01;
  private static final int FAILED = 0x02;
  private static final int ATTENTION = 0x20;
  private static final int SELECT = 0xC1;
  private static final byte[] COLLATION = {0x09, 0x04, (byte) 0xD0, 0x00, 0x34};

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  /** A result of one column. */
  TdsTokens result(String column, String... cells) {
    return result(List.of(column), Arrays.stream(cells).map(List::of).toList());
  }

  TdsTokens result(List<String> columns, List<List<String>> rows) {
    number(0x81, 1).number(columns.size(), 2);
    for (String column : columns) {
      number(0, 4).number(1, 2).number(0xE7, 1).number(0xFFFF, 2).raw(COLLATION).text(column, 1);
    }
    for (List<String> row : rows) {
      number(0xD1, 1);
      for (String cell : row) {
        byte[] bytes = cell.getBytes(UTF_16LE);
        number(bytes.length, 8);
        if (bytes.length > 0) {
          number(bytes.length, 4).raw(bytes);
        }
        number(0, 4);
      }
    }
    return done(MORE, SELECT);
  }

  /** Below severity 11 it is a warning. */
  TdsTokens message(int code, int severity, String text) {
    sized(
        severity > 10 ? 0xAA : 0xAB,
        new TdsTokens()
            .number(code, 4)
            .number(1, 1)
            .number(severity, 1)
            .text(text, 2)
            .text("", 1)
            .text("", 1)
            .number(2, 4));
    return severity > 10 ? done(MORE | FAILED, 0) : this;
  }

  static TdsTokens loginAccepted() {
    return new TdsTokens()
        .sized(
            0xE3,
            new TdsTokens().number(7, 1).number(COLLATION.length, 1).raw(COLLATION).number(0, 1))
        .sized(0xE3, new TdsTokens().number(4, 1).text("8000", 1).text("8000", 1))
        .sized(
            0xAD,
            new TdsTokens()
                .number(1, 1)
                .raw(new byte[] {0x74, 0, 0, 4})
                .text("stand-in", 1)
                .raw(new byte[] {16, 0, 0, 0}));
  }

  static byte[] attentionAcknowledged() {
    return new TdsTokens().done(ATTENTION, 0).out.toByteArray();
  }

  byte[] finish() {
    return done(0, 0).out.toByteArray();
  }

  private TdsTokens done(int status, int command) {
    return number(0xFD, 1).number(status, 2).number(command, 2).number(0, 8);
  }

  private TdsTokens sized(int token, TdsTokens body) {
    return number(token, 1).number(body.out.size(), 2).raw(body.out.toByteArray());
  }

  private TdsTokens text(String text, int lengthBytes) {
    return number(text.length(), lengthBytes).raw(text.getBytes(UTF_16LE));
  }

  private TdsTokens number(long value, int bytes) {
    for (int i = 0; i < bytes; i++) {
      out.write((int) (value >> (8 * i)));
    }
    return this;
  }

  private TdsTokens raw(byte[] bytes) {
    out.writeBytes(bytes);
    return this;
  }
}
