package mailsift.imap.response;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.eclipse.angus.mail.iap.ConnectionException;
import org.eclipse.angus.mail.iap.ParsingException;
import org.eclipse.angus.mail.iap.ProtocolException;
import org.eclipse.angus.mail.iap.Response;
import org.eclipse.angus.mail.imap.protocol.FetchResponse;
import org.eclipse.angus.mail.imap.protocol.IMAPProtocol;
import org.eclipse.angus.mail.imap.protocol.IMAPResponse;

/**
 * Sends commands and reads their responses one at a time, where Angus Mail would collect them all.
 */
public final class ResponseStreams {
  private static final Pattern VALID_VANISHED =
      Pattern.compile("(?i)\\* VANISHED (\\(EARLIER\\) )?[\\d:,]+ *");

  /** Receives an untagged response. */
  public interface ResponseHandler {
    void handleResponse(IMAPResponse response) throws ProtocolException;
  }

  private ResponseStreams() {}

  /**
   * Passes each untagged response to {@code consumer} as it arrives, to bound memory use, with one
   * FETCH response per message. A malformed response fails the command after it has completed.
   */
  public static void streamResponses(
      IMAPProtocol imap, String command, Consumer<IMAPResponse> consumer) throws ProtocolException {
    FetchResponseMerger merger = new FetchResponseMerger(imap, command, consumer);
    String malformedKey = null;
    try {
      String tag = imap.writeCommand(command, null);
      while (true) {
        Response response = imap.readResponse();
        if (response.isBYE() || tag.equals(response.getTag())) {
          imap.handleResult(response);
          break;
        } else if (response instanceof IMAPResponse untagged && untagged.getKey() != null) {
          if (isMalformed(untagged)) {
            malformedKey = untagged.getKey();
          } else {
            merger.addResponse(untagged);
          }
        }
      }
    } catch (IOException e) {
      throw new ConnectionException(imap, Response.byeResponse(e));
    }
    merger.flush();
    if (malformedKey != null) {
      throw new ParsingException("a " + malformedKey + " response is malformed");
    }
  }

  private static boolean isMalformed(IMAPResponse response) {
    return response.keyEquals("FETCH")
        ? !(response instanceof FetchResponse)
        : response.keyEquals("VANISHED") && !VALID_VANISHED.matcher(response.toString()).matches();
  }

  /**
   * Sends all {@code commands} before reading any response, and passes the untagged responses to
   * {@code handler}. A command that the server rejects merely has none. The commands must fit in
   * the socket buffers, or both sides could block on writing.
   */
  public static void sendPipelined(
      IMAPProtocol imap, List<String> commands, ResponseHandler handler) throws ProtocolException {
    try {
      Set<String> pendingTags = new HashSet<>();
      for (String command : commands) {
        pendingTags.add(imap.writeCommand(command, null));
      }
      while (!pendingTags.isEmpty()) {
        Response response = imap.readResponse();
        if (response.isBYE()) {
          imap.handleResult(response);
        } else if (response.isTagged()) {
          pendingTags.remove(response.getTag());
        } else if (response instanceof IMAPResponse untagged && untagged.getKey() != null) {
          handler.handleResponse(untagged);
        }
      }
    } catch (IOException e) {
      throw new ConnectionException(imap, Response.byeResponse(e));
    }
  }
}
