package mcpdb.server;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import mcpdb.json.Json;

/** Writes one JSON message a line, each with a single write. */
final class MessageWriter {
  private final OutputStream out;

  MessageWriter(OutputStream out) {
    this.out = new BufferedOutputStream(out, 1 << 16);
  }

  synchronized void send(Object message) {
    try (JsonGenerator json = Json.FACTORY.createGenerator(out)) {
      json.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
      Json.write(json, message);
      json.writeRaw('\n');
    } catch (IOException e) {
      // The client has gone, and the end of its input will stop the server.
    }
  }
}
