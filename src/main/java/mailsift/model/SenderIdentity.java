package mailsift.model;

import com.dynatrace.hash4j.hashing.Hashing;
import mailsift.mail.DomainNames;
import mailsift.mail.MailCategory;
import mailsift.mail.SenderAuthentication;
import mailsift.mail.SenderMetadata;
import org.jspecify.annotations.Nullable;

/**
 * What a training example stores about its sender.
 *
 * @param keyHash the hash of the sender key. It differs if authentication failed, so that a
 *     correction of a forgery does not affect the real sender.
 * @param domainHash the hash of the registrable domain if it has an aligned pass, even if it is
 *     shared; otherwise {@link #NO_DOMAIN_HASH}
 * @param authentication null if the example is from format 1 and has not been fetched again
 * @param listHash the hash of the key of the mailing list, or {@link #NO_LIST_HASH}
 */
public record SenderIdentity(
    long keyHash,
    long domainHash,
    @Nullable SenderAuthentication authentication,
    MailCategory category,
    long listHash) {
  private static final long NO_DOMAIN_HASH = 0;

  private static final long NO_LIST_HASH = 0;

  /** The key hash of a message that has no single author. */
  static final long NO_SENDER_HASH = hashKey("");

  public static final SenderIdentity UNKNOWN =
      new SenderIdentity(NO_SENDER_HASH, NO_DOMAIN_HASH, null, MailCategory.NONE, NO_LIST_HASH);

  static SenderIdentity of(SenderMetadata sender) {
    String listKey = sender.mailing().listKey();
    return new SenderIdentity(
        hashSender(sender),
        sender.authentication() == SenderAuthentication.ALIGNED_PASS
            ? hashKey(DomainNames.findRegistrableDomain(sender.getFromAddress()))
            : NO_DOMAIN_HASH,
        sender.authentication(),
        sender.mailing().category(),
        listKey.isEmpty() ? NO_LIST_HASH : hashKey(listKey));
  }

  boolean hasSameList(SenderIdentity other) {
    return listHash != NO_LIST_HASH && listHash == other.listHash;
  }

  /** Whether both messages have one sender, and neither is a post of that sender to a list. */
  boolean hasSameDirectSender(SenderIdentity other) {
    return keyHash == other.keyHash
        && keyHash != NO_SENDER_HASH
        && category != MailCategory.LIST
        && other.category != MailCategory.LIST;
  }

  static long hashSender(SenderMetadata sender) {
    boolean forged =
        sender.authentication() == SenderAuthentication.FAILED && !sender.senderKey().isEmpty();
    return hashKey(forged ? "forged " + sender.senderKey() : sender.senderKey());
  }

  /** The hashes are stored, so the function must never change. */
  static long hashKey(String key) {
    return Hashing.komihash5_0().hashCharsToLong(key);
  }
}
