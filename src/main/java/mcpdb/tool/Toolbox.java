package mcpdb.tool;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import mcpdb.domain.Call;
import mcpdb.domain.CallObserver;
import mcpdb.domain.CloseNames;
import mcpdb.domain.Texts;
import mcpdb.domain.ToolException;
import org.jspecify.annotations.Nullable;

/** The tools, and the one way to call them: under the watchdog, redacted, and observed. */
public final class Toolbox {
  /** A call that can be cancelled from the moment it is accepted. */
  public final class Invocation {
    private final BaseTool tool;
    private final Map<String, Object> arguments;
    private final CallObserver.Observation observation;
    private final Call call;

    private Invocation(
        BaseTool tool, Map<String, Object> arguments, CallObserver.Observation observation) {
      this.tool = tool;
      this.arguments = arguments;
      this.observation = observation;
      this.call = new Call(observation, watchdog);
    }

    /** Never throws. {@code heartbeat} runs once a second meanwhile. */
    public Reply run(@Nullable Runnable heartbeat) {
      return call.supervised(
          heartbeat,
          running -> {
            Reply reply = tool.call(arguments, running, redact);
            observation.finished(reply.blocks(), reply.error());
            return reply;
          });
    }

    public void cancel() {
      call.cancel();
    }
  }

  private final Map<String, BaseTool> tools = new LinkedHashMap<>();
  private final UnaryOperator<String> redact;
  private final CallObserver observer;
  private final Watchdog watchdog;

  public Toolbox(List<BaseTool> all, UnaryOperator<String> redact, CallObserver observer) {
    this(all, redact, observer, new Watchdog());
  }

  private Toolbox(
      List<BaseTool> all, UnaryOperator<String> redact, CallObserver observer, Watchdog watchdog) {
    this.watchdog = watchdog;
    for (BaseTool tool : all) {
      tools.put(tool.spec().name(), tool);
    }
    this.redact = redact;
    this.observer = observer;
  }

  public List<ToolSpec> specs() {
    List<ToolSpec> specs = new ArrayList<>();
    for (BaseTool tool : tools.values()) {
      specs.add(tool.spec());
    }
    return specs;
  }

  /** Throws if there is no such tool. */
  public Invocation prepare(String client, String name, Map<String, Object> arguments) {
    BaseTool tool = tools.get(name);
    if (tool == null) {
      throw ToolException.notFound(
          "no tool is named "
              + Texts.shorten(name, 80)
              + ". "
              + CloseNames.hintOrAll(name, tools.keySet()));
    }
    return new Invocation(tool, arguments, observer.started(client, name, arguments));
  }

  /** The same tools, for calls that are no client's and so stay out of the log. */
  public Toolbox unobserved() {
    return new Toolbox(List.copyOf(tools.values()), redact, CallObserver.NONE, watchdog);
  }

  /** Runs work that is no tool call under the same watch. */
  public <T> T supervise(Function<Call, T> work) {
    return new Call(Call.Tracer.NONE, watchdog).supervised(null, work);
  }

  /** Ends every running call at its engine. */
  public void stopAll() {
    watchdog.stopAll();
  }
}
