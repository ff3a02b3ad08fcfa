package mcpdb.tool;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import mcpdb.domain.call.Call;
import mcpdb.domain.call.CallObserver;
import mcpdb.domain.call.Limits;
import mcpdb.domain.call.Threads;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.CloseNames;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;
import org.jspecify.annotations.Nullable;

/** The tools, and the one way to call them: cancellable, redacted, and observed. */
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
      this.call = new Call(observation);
    }

    /** Never throws. */
    public Reply run() {
      return track(
          call,
          running -> {
            Reply reply = reply(tool, arguments, running);
            observation.finished(reply.blocks(), reply.error());
            return reply;
          });
    }

    public void cancel() {
      call.cancel();
    }

    /** See {@link Call#progress}. */
    public String progress() {
      return call.progress();
    }
  }

  private final Map<String, BaseTool> tools = new LinkedHashMap<>();
  private final UnaryOperator<String> redact;
  private final UnaryOperator<String> explain;
  private final CallObserver observer;
  private final int longestError;
  private final Set<Call> calls = ConcurrentHashMap.newKeySet();

  /** {@code explain} may extend the text of an error. */
  public Toolbox(
      List<BaseTool> all,
      UnaryOperator<String> redact,
      UnaryOperator<String> explain,
      CallObserver observer,
      Limits limits) {
    for (BaseTool tool : all) {
      tools.put(tool.spec().name(), tool);
    }
    this.redact = redact;
    this.explain = explain;
    this.observer = observer;
    this.longestError = Math.min(4000, limits.maxReplyBytes() / 3);
  }

  public List<ToolSpec> specs() {
    return tools.values().stream().map(BaseTool::spec).toList();
  }

  /** Throws if there is no such tool, and logs that call too. */
  public Invocation prepare(String client, String name, Map<String, Object> arguments) {
    try {
      return new Invocation(named(name), arguments, observer.started(client, name, arguments));
    } catch (ToolException e) {
      rejected(client, name, arguments, e.reply());
      throw e;
    }
  }

  /** Logs a call that never reached a tool. Its arguments may be any JSON value. */
  public void rejected(String client, String name, @Nullable Object arguments, String answer) {
    observer
        .started(
            client,
            name,
            arguments instanceof Map<?, ?>
                ? Json.map(arguments)
                : Json.object("arguments", arguments))
        .finished(List.of(answer), Optional.of(ErrorKind.INVALID_ARGUMENT));
  }

  /** Throws, with the closest names, if there is no such tool. */
  public BaseTool named(String name) {
    BaseTool tool = tools.get(name);
    if (tool == null) {
      throw ToolException.notFound(
          "no tool is named "
              + Texts.shorten(name, 80)
              + ". "
              + CloseNames.hintOrAll(name, tools.keySet()));
    }
    return tool;
  }

  /** Makes a call that is no client's, and so stays out of the log. */
  public Reply unobserved(String name, Map<String, Object> arguments) {
    return supervise(call -> reply(named(name), arguments, call));
  }

  /** Runs work that is no tool call, so that it too ends with the process. */
  public <T> T supervise(Function<Call, T> work) {
    return track(new Call(Call.Tracer.NONE), work);
  }

  private <T> T track(Call call, Function<Call, T> work) {
    calls.add(call);
    try {
      return work.apply(call);
    } finally {
      calls.remove(call);
    }
  }

  private Reply reply(BaseTool tool, Map<String, Object> arguments, Call call) {
    Reply reply = tool.call(arguments, call);
    if (reply.error().isPresent()) {
      return new Reply(
          List.of(
              Texts.shorten(
                  explain.apply(CloseNames.aroundHints(reply.text(), redact)), longestError)),
          reply.error());
    }
    return tool.echoesOthers() ? Reply.of(reply.blocks().stream().map(redact).toList()) : reply;
  }

  /** Ends every running call at its engine, and waits briefly for that. */
  public void stopAll() {
    calls.forEach(Call::cancel);
    Threads.await(1000, calls::isEmpty);
  }
}
