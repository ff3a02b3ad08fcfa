package mcpdb.tool;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import mcpdb.domain.Call;
import mcpdb.domain.Texts;
import mcpdb.domain.ToolException;

/** A tool. It reads the arguments, and turns whatever is thrown into a tool error. */
public abstract class BaseTool {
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

  final Reply call(Map<String, Object> arguments, Call call, UnaryOperator<String> redact) {
    ToolException failure;
    try {
      call.checkActive();
      Reply reply = run(new Arguments(spec, arguments), call);
      return echoesOthers() ? Reply.of(reply.blocks().stream().map(redact).toList()) : reply;
    } catch (ToolException e) {
      failure = e;
    } catch (OutOfMemoryError e) {
      failure =
          ToolException.failed(
              "the result does not fit in memory. Select fewer or shorter values.");
    } catch (RuntimeException | Error e) {
      failure =
          ToolException.failed(
              "unexpected " + e + ". Try a simpler call, and report this if it recurs.");
    }
    String text =
        Texts.shorten(
            redact.apply(failure.reply()), Math.min(4000, call.limits().maxReplyBytes() / 3));
    return new Reply(List.of(text), Optional.of(failure.kind()));
  }
}
