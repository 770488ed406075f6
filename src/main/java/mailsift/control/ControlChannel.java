package mailsift.control;

import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import com.google.gson.JsonIOException;
import com.google.gson.JsonParseException;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Type;
import java.net.ProtocolException;
import java.nio.channels.ByteChannel;
import java.util.function.Function;
import mailsift.util.MailsiftException;

/**
 * The protocol of the control socket, which only its owner can open.
 *
 * <p>A frame is a line with a JSON object of one member, whose name determines the type of its
 * value. A {@code byte[]} appears in the JSON as its length, and its bytes follow the newline as a
 * payload, in order of appearance. Payloads count towards the size limit of the frame.
 *
 * <p>The client sends {@code version} and the daemon replies with its own. Then each request, under
 * its {@link RequestName}, gets a {@code result} or a {@code failure}. Frames are streamed, so
 * their text is never in memory as a whole. On the socket of the daemon itself, the only request is
 * {@code reload}.
 *
 * <p>While it executes a request, the daemon sends spaces as a heartbeat, which JSON ignores.
 *
 * <p>A malformed frame throws {@link ProtocolException}, after which the connection is unusable.
 * Any other {@link IOException} means that the peer disconnected.
 */
final class ControlChannel {
  static final int MAX_VERSION_BYTES = 1 << 10;

  /** The largest request is a batch of files: 16 MiB, plus the message that reaches that limit. */
  static final int MAX_REQUEST_BYTES = 64 << 20;

  /** About 800,000 history events, which is more than fit in the heap of a command. */
  private static final int MAX_RESPONSE_BYTES = 256 << 20;

  private static final String VERSION = "version";
  private static final String RELOAD = "reload";
  private static final String RESULT = "result";
  private static final String FAILURE = "failure";
  private static final byte JAVA_SERIALIZATION_FIRST_BYTE = (byte) 0xac;
  private static final int MAX_REASON_LENGTH = 200;

  /** The response to a request that failed. */
  record Failure(MailsiftException.Kind kind, String message) {
    Failure {
      requireNonNull(kind);
      requireNonNull(message);
    }

    static Failure fromException(RuntimeException exception) {
      return new Failure(
          exception instanceof MailsiftException mailsiftException
              ? mailsiftException.getKind()
              : MailsiftException.Kind.OTHER,
          MailsiftException.describe(exception));
    }

    MailsiftException toException() {
      return new MailsiftException(kind, message, null);
    }
  }

  private final FrameReader reader;
  private final FrameWriter writer;
  private final Gson gson;

  ControlChannel(ByteChannel channel) {
    reader = new FrameReader(channel);
    writer = new FrameWriter(channel);
    gson = JsonCodec.createGson(reader, writer);
  }

  void sendVersion(ProtocolVersion version) throws IOException {
    send(VERSION, version, ProtocolVersion.class);
  }

  ProtocolVersion receiveVersion() throws IOException {
    if (reader.peekByte() == JAVA_SERIALIZATION_FIRST_BYTE) {
      return ProtocolVersion.JAVA_SERIALIZATION;
    }
    return (ProtocolVersion)
        receive(MAX_VERSION_BYTES, name -> requireName(name, VERSION, ProtocolVersion.class));
  }

  void sendRequest(Request<?> request) throws IOException {
    send(JsonCodec.getRequestName(request.getClass()), request, request.getClass());
  }

  Request<?> receiveRequest() throws IOException {
    return (Request<?>) receiveCompleteRequest(JsonCodec::findRequestType);
  }

  void sendReload(Reload reload) throws IOException {
    send(RELOAD, reload, Reload.class);
  }

  Reload receiveReload() throws IOException {
    return (Reload) receiveCompleteRequest(name -> requireName(name, RELOAD, Reload.class));
  }

  private Object receiveCompleteRequest(Function<String, Type> typeByName) throws IOException {
    Object request = receive(MAX_REQUEST_BYTES, typeByName);
    try {
      JsonCodec.requireNoNulls(request, "request");
    } catch (JsonParseException e) {
      throw toProtocolException(e);
    }
    return request;
  }

  void sendHeartbeat() throws IOException {
    writer.write(' ');
    writer.flush();
  }

  void sendReloadResult(Reload.Result result) throws IOException {
    send(RESULT, result, Reload.Result.class);
  }

  Reload.Result receiveReloadResult() throws IOException {
    return (Reload.Result) receiveResponse(Reload.Result.class);
  }

  <A> void sendResult(Request<A> request, A result) throws IOException {
    send(RESULT, result, JsonCodec.getResponseType(request.getClass()));
  }

  void sendFailure(Failure failure) throws IOException {
    send(FAILURE, failure, Failure.class);
  }

  /**
   * Returns the result of {@code request}, or throws its failure as a {@link MailsiftException}.
   */
  @SuppressWarnings("unchecked") // Gson decodes the value as the type that the request gives for A.
  <A> A receiveResult(Request<A> request) throws IOException {
    return (A) receiveResponse(JsonCodec.getResponseType(request.getClass()));
  }

  private Object receiveResponse(Type resultType) throws IOException {
    Object response =
        receive(
            MAX_RESPONSE_BYTES,
            name -> name.equals(FAILURE) ? Failure.class : requireName(name, RESULT, resultType));
    if (response instanceof Failure failure) {
      throw failure.toException();
    }
    return response;
  }

  private void send(String name, Object value, Type type) throws IOException {
    JsonWriter json = gson.newJsonWriter(writer);
    json.beginObject().name(name);
    try {
      gson.toJson(value, type, json);
    } catch (JsonIOException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
    }
    json.endObject();
    writer.endFrame();
  }

  /**
   * Reads one frame of at most {@code maxBytes}. {@code typeByName} maps its member name to the
   * value type.
   */
  private Object receive(int maxBytes, Function<String, Type> typeByName) throws IOException {
    reader.beginFrame(maxBytes);
    Object value = readJsonLine(typeByName);
    reader.endFrame();
    return value;
  }

  private Object readJsonLine(Function<String, Type> typeByName) throws IOException {
    try {
      JsonReader json = gson.newJsonReader(reader);
      json.beginObject();
      String name = json.nextName();
      Object value = gson.fromJson(json, typeByName.apply(name));
      json.endObject();
      if (json.peek() != JsonToken.END_DOCUMENT || value == null) {
        throw new JsonParseException("\"%s\" must have one non-null value".formatted(name));
      }
      return value;
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    } catch (IOException | RuntimeException e) {
      throw toProtocolException(e);
    }
  }

  private static Type requireName(String name, String expectedName, Type type) {
    if (!name.equals(expectedName)) {
      throw new JsonParseException(
          "expected a \"%s\" frame, but received \"%s\"".formatted(expectedName, name));
    }
    return type;
  }

  /** Gson's messages may quote the input at any length, and add a URL on a second line. */
  private static ProtocolException toProtocolException(Exception cause) {
    String reason = String.valueOf(cause.getMessage());
    return new ProtocolException(
        reason.substring(0, Math.min(reason.length(), MAX_REASON_LENGTH)).split("\n", 2)[0]);
  }
}
