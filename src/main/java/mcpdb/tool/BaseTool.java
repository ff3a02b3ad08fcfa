package mcpdb.tool;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import mcpdb.domain.call.Call;
import mcpdb.domain.error.ToolException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A tool. It reads the arguments, and turns whatever is thrown into a tool error. */
public abstract class BaseTool {
  private static final Logger LOG = LoggerFactory.getLogger(BaseTool.class);

  private final ToolSpec spec;

  protected BaseTool(ToolSpec spec) {
    this.spec = spec;
  }

  public final ToolSpec spec() {
    return spec;
  }

  protected abstract Reply run(Arguments arguments, Call call);

  /** Whether a successful reply can repeat what others sent to a server, passwords included. */
  protected boolean echoesOthers() {
    return false;
  }

  final Reply call(Map<String, Object> arguments, Call call) {
    long start = System.nanoTime();
    try {
      call.checkActive();
      Reply reply = run(new Arguments(spec, arguments), call);
      LOG.debug("{} answered in {} ms", spec.name(), (System.nanoTime() - start) / 1_000_000);
      return reply;
    } catch (RuntimeException | Error e) {
      LOG.debug("{} failed", spec.name(), e);
      ToolException failure =
          e instanceof ToolException worded
              ? worded
              : ToolException.failed(
                  e instanceof OutOfMemoryError
                      ? "the result does not fit in memory. Select fewer or shorter values."
                      : "unexpected "
                          + e
                          + ". Try a simpler call, and report this if it recurs; DB_DEBUG=true logs its stack trace.");
      return new Reply(List.of(failure.reply()), Optional.of(failure.kind()));
    }
  }
}
