package mailsift.mail;

import java.util.EnumMap;
import java.util.Map;

/**
 * Limits the encoded bytes that are read from the parts of one message, at any offset in it. Each
 * {@link PartRole} has its own budget, so that attachments cannot displace the body.
 */
public final class ReadBudget {
  /** The limit for one part, and for the header. */
  public static final int MAX_PART_BYTES = 2 * 1024 * 1024;

  private static final Map<PartRole, Integer> MAX_BYTES_BY_ROLE =
      Map.of(
          PartRole.BODY, 2 * MAX_PART_BYTES,
          PartRole.SUPPLEMENT, MAX_PART_BYTES / 2,
          PartRole.ATTACHMENT, MAX_PART_BYTES / 2);

  private final Map<PartRole, Integer> remainingBytes = new EnumMap<>(MAX_BYTES_BY_ROLE);

  /** Returns how many bytes may be read from the next part with {@code role}. */
  public int getLimit(PartRole role) {
    return Math.min(MAX_PART_BYTES, remainingBytes.getOrDefault(role, 0));
  }

  public void consume(PartRole role, int byteCount) {
    remainingBytes.computeIfPresent(role, (_, remaining) -> Math.max(0, remaining - byteCount));
  }
}
