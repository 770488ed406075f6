package mailsift.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One connection through the proxy. Fault injection assumes that the client does not pipeline
 * commands.
 */
public final class ProxyConnection {
  interface SocketAction {
    void run() throws IOException;
  }

  interface ThreadBody {
    void run() throws Exception;
  }

  private static final Pattern COMMAND = Pattern.compile("([A-Z]+\\d+) (.*)\r\n");
  private static final Pattern LITERAL = Pattern.compile("\\{(\\d+)}\r\n\\z");

  private final FaultInjectingProxy proxy;
  private final Socket client;
  private final Socket server = new Socket();
  private final FaultInjectingProxy.Observer observer;

  /**
   * Response data not yet sent. One write per line would slow large responses. Guarded by {@code
   * this}.
   */
  private final StringBuilder responseBuffer = new StringBuilder();

  private volatile String tag = "*";
  private volatile String command = FaultInjectingProxy.CONNECT;
  private volatile boolean answered;
  private volatile boolean droppingData;

  ProxyConnection(FaultInjectingProxy proxy, Socket client, FaultInjectingProxy.Observer observer) {
    this.observer = observer;
    this.proxy = proxy;
    this.client = client;
  }

  /** Returns the current command without its tag. */
  public String getCommand() {
    return command;
  }

  /** Forwards {@code replacement} to the server instead of the current command. */
  public void replaceCommand(String replacement) {
    command = replacement;
  }

  /** Responds to the current command without forwarding it to the server. */
  public void sendResponse(String response) throws IOException {
    answered = true;
    bufferResponse(tag + " " + response + "\r\n");
    flushResponses();
  }

  public void sendBye(String responseText) throws IOException {
    bufferResponse("* BYE " + responseText + "\r\n");
    flushResponses();
    disconnect();
  }

  /**
   * Drops all further data in both directions, and hides a disconnect of the server from the
   * client.
   */
  public void dropAllTraffic() {
    droppingData = true;
  }

  public void disconnect() {
    try (server;
        client) {
      droppingData = false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  boolean isOpen() {
    return !client.isClosed();
  }

  boolean isFullyClosed() {
    return client.isClosed() && server.isClosed();
  }

  void start(int serverPort) {
    startDaemonThread(() -> {
      try (server) {
        client.setTcpNoDelay(true);
        server.setTcpNoDelay(true);
        proxy.onCommand(this, FaultInjectingProxy.CONNECT);
        server.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), serverPort));
        startDaemonThread(this::relayCommands);
        relayResponses();
      } finally {
        if (!droppingData) {
          proxy.runAfterDelay(this::disconnect);
        }
      }
    });
  }

  private void relayCommands() throws Exception {
    try (client) {
      InputStream in = openInput(client, () -> {}, observer::onClientData);
      while (true) {
        String line = readLine(in);
        Matcher commandMatcher = COMMAND.matcher(line);
        answered = false;
        if (commandMatcher.matches() && !droppingData) {
          tag = commandMatcher.group(1);
          command = commandMatcher.group(2);
          proxy.onCommand(this, command);
          line = tag + " " + command + "\r\n";
        }
        if (!answered) {
          sendData(server, line);
        }
      }
    } finally {
      // A half-close lets the server finish the commands of a client that was killed.
      proxy.runAfterDelay(server::shutdownOutput);
    }
  }

  private void relayResponses() throws Exception {
    InputStream in = openInput(server, this::flushResponses, observer::onServerData);
    try {
      while (true) {
        String line = readLine(in);
        if (!tag.equals("*") && line.startsWith(tag + " ")) {
          // The untagged responses reach the client even if a fault drops the tagged one.
          flushResponses();
          proxy.onTaggedResponse(this, command);
        }
        bufferResponse(proxy.filterResponse(command, line));
        Matcher literal = LITERAL.matcher(line);
        if (literal.find()) {
          bufferResponse(new String(in.readNBytes(Integer.parseInt(literal.group(1))), ISO_8859_1));
        }
      }
    } catch (IOException disconnected) {
      server.getInputStream().transferTo(OutputStream.nullOutputStream());
    }
  }

  private synchronized void bufferResponse(String data) {
    responseBuffer.append(data);
  }

  private synchronized void flushResponses() throws IOException {
    if (!responseBuffer.isEmpty()) {
      String data = responseBuffer.toString();
      responseBuffer.setLength(0);
      sendData(client, data);
    }
  }

  private void sendData(Socket destination, String data) throws IOException {
    if (!droppingData) {
      proxy.runAfterDelay(() -> destination.getOutputStream().write(data.getBytes(ISO_8859_1)));
    }
  }

  /** Returns a buffered stream that runs {@code beforeRead} before each read that may block. */
  private static InputStream openInput(
      Socket socket, SocketAction beforeRead, Consumer<String> chunkConsumer) throws IOException {
    InputStream observed =
        new FilterInputStream(socket.getInputStream()) {
          @Override
          public int read(byte[] buffer, int offset, int length) throws IOException {
            beforeRead.run();
            int byteCount = super.read(buffer, offset, length);
            if (byteCount > 0) {
              chunkConsumer.accept(new String(buffer, offset, byteCount, ISO_8859_1));
            }
            return byteCount;
          }
        };
    return new BufferedInputStream(observed, 1 << 16);
  }

  private static String readLine(InputStream in) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int nextByte = 0; nextByte != '\n'; line.append((char) nextByte)) {
      nextByte = in.read();
      if (nextByte < 0) {
        throw new EOFException();
      }
    }
    return line.toString();
  }

  static void startDaemonThread(ThreadBody body) {
    Thread thread =
        new Thread(() -> {
          try {
            body.run();
          } catch (IOException closed) {
            // Every connection ends with an IOException.
          } catch (Exception e) {
            throw new AssertionError(e);
          }
        });
    thread.setDaemon(true);
    thread.start();
  }
}
