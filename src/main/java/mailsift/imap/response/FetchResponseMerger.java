package mailsift.imap.response;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.eclipse.angus.mail.iap.Protocol;
import org.eclipse.angus.mail.iap.ProtocolException;
import org.eclipse.angus.mail.imap.protocol.BODY;
import org.eclipse.angus.mail.imap.protocol.BODYSTRUCTURE;
import org.eclipse.angus.mail.imap.protocol.FLAGS;
import org.eclipse.angus.mail.imap.protocol.FetchResponse;
import org.eclipse.angus.mail.imap.protocol.IMAPResponse;
import org.eclipse.angus.mail.imap.protocol.INTERNALDATE;
import org.eclipse.angus.mail.imap.protocol.Item;
import org.eclipse.angus.mail.imap.protocol.RFC822SIZE;
import org.eclipse.angus.mail.imap.protocol.UID;
import org.jspecify.annotations.Nullable;

/**
 * Joins the FETCH responses to one command into one response per message, because a server may send
 * the items of a message separately. A response is retained only until it has every requested item.
 */
final class FetchResponseMerger {
  /** Bounds memory use when the server omits a requested item for every message. */
  private static final int MAX_INCOMPLETE_COUNT = 10_000;

  private static final Pattern ITEM_LIST = Pattern.compile("\\(([^)]*)");

  /** The items of two responses. Those of the later response take precedence. */
  private static final class MergedResponse extends FetchResponse {
    private final List<Item> items = new ArrayList<>();
    private final Map<String, Object> extensionItems = new HashMap<>();

    MergedResponse(FetchResponse earlier, FetchResponse later, Protocol protocol)
        throws IOException, ProtocolException {
      // Every constructor of FetchResponse parses a response.
      super(new IMAPResponse("* " + later.getNumber() + " FETCH (UID 0)"), null, protocol);
      for (FetchResponse response : List.of(earlier, later)) {
        for (int index = 0; index < response.getItemCount(); index++) {
          items.add(response.getItem(index));
        }
        extensionItems.putAll(Objects.requireNonNullElse(response.getExtensionItems(), Map.of()));
      }
    }

    @Override
    public int getItemCount() {
      return items.size();
    }

    @Override
    public Item getItem(int index) {
      return items.get(index);
    }

    @Override
    public <T extends Item> @Nullable T getItem(Class<T> type) {
      return items.reversed().stream()
          .filter(type::isInstance)
          .map(type::cast)
          .findFirst()
          .orElse(null);
    }

    @Override
    public @Nullable Map<String, Object> getExtensionItems() {
      return extensionItems.isEmpty() ? null : extensionItems;
    }
  }

  private final Protocol protocol;
  private final List<String> requestedItems;
  private final Consumer<IMAPResponse> consumer;
  private final TreeMap<Integer, FetchResponse> incompleteBySequenceNumber = new TreeMap<>();

  /** The first parenthesized list of {@code command} names the requested items. */
  FetchResponseMerger(Protocol protocol, String command, Consumer<IMAPResponse> consumer) {
    this.protocol = protocol;
    this.consumer = consumer;
    requestedItems =
        ITEM_LIST
            .matcher(command)
            .results()
            .limit(1)
            .map(list -> list.group(1).replaceAll("\\.PEEK|<[\\d.]+>", ""))
            .flatMap(Pattern.compile(" ")::splitAsStream)
            .toList();
  }

  /** Passes on {@code response}, unless it is a FETCH response that lacks a requested item. */
  void addResponse(IMAPResponse response) throws IOException, ProtocolException {
    if (response instanceof FetchResponse fetchResponse) {
      addFetchResponse(fetchResponse);
      return;
    }
    if (response.keyEquals("EXPUNGE")) {
      removeSequenceNumber(response.getNumber());
    }
    consumer.accept(response);
  }

  /** Passes on the incomplete responses. Call it when the command has completed. */
  void flush() {
    incompleteBySequenceNumber.values().forEach(consumer);
    incompleteBySequenceNumber.clear();
  }

  private void addFetchResponse(FetchResponse response) throws IOException, ProtocolException {
    FetchResponse earlier = incompleteBySequenceNumber.remove(response.getNumber());
    FetchResponse merged = response;
    if (earlier != null && haveDifferentUids(earlier, response)) {
      // VANISHED renumbers messages without naming their sequence numbers.
      consumer.accept(earlier);
    } else if (earlier != null) {
      merged = new MergedResponse(earlier, response, protocol);
    }
    if (getItemNames(merged).containsAll(requestedItems)) {
      consumer.accept(merged);
    } else {
      if (incompleteBySequenceNumber.size() == MAX_INCOMPLETE_COUNT) {
        consumer.accept(incompleteBySequenceNumber.pollFirstEntry().getValue());
      }
      incompleteBySequenceNumber.put(response.getNumber(), merged);
    }
  }

  private void removeSequenceNumber(int expungedNumber) {
    Map<Integer, FetchResponse> tail = incompleteBySequenceNumber.tailMap(expungedNumber);
    Map<Integer, FetchResponse> followingResponses = new HashMap<>(tail);
    followingResponses.remove(expungedNumber);
    tail.clear();
    followingResponses.forEach(
        (number, response) -> incompleteBySequenceNumber.put(number - 1, response));
  }

  private static boolean haveDifferentUids(FetchResponse first, FetchResponse second) {
    UID firstUid = first.getItem(UID.class);
    UID secondUid = second.getItem(UID.class);
    return firstUid != null && secondUid != null && firstUid.uid != secondUid.uid;
  }

  private static Set<String> getItemNames(FetchResponse response) {
    Set<String> names = new HashSet<>();
    for (int index = 0; index < response.getItemCount(); index++) {
      names.add(
          switch (response.getItem(index)) {
            case UID _ -> "UID";
            case FLAGS _ -> "FLAGS";
            case INTERNALDATE _ -> "INTERNALDATE";
            case RFC822SIZE _ -> "RFC822.SIZE";
            case BODYSTRUCTURE _ -> "BODYSTRUCTURE";
            case BODY body -> "BODY[" + body.getSection() + "]";
            default -> "";
          });
    }
    if (response.getExtensionItems() != null) {
      names.addAll(response.getExtensionItems().keySet());
    }
    return names;
  }
}
