package mailsift.model;

import static mailsift.mail.SenderAuthentication.ALIGNED_PASS;
import static mailsift.mail.SenderAuthentication.FAILED;
import static mailsift.mail.SenderAuthentication.INCONCLUSIVE;
import static mailsift.mail.SenderAuthentication.UNCHECKED;

import java.time.Instant;
import java.util.List;
import mailsift.mail.SenderAuthentication;
import mailsift.mail.SenderMetadata;
import mailsift.model.ContactRepository.Contact;

/** Overrides predictions by sender, from the sender lists, sent messages and corrections. */
public final class SenderRules {
  private final SenderLists senderLists;
  private final ExampleRepository examples;
  private final Correspondents correspondents;
  private final DomainReputation domainReputation;

  SenderRules(ModelConfig modelConfig, ExampleRepository examples, ContactRepository contacts) {
    this.examples = examples;
    senderLists = modelConfig.senderLists();
    correspondents = new Correspondents(contacts, modelConfig.userAddress());
    domainReputation = new DomainReputation(examples, correspondents);
  }

  /**
   * Whether {@code sender} is verified, and the user has written to it, allowlisted it or corrected
   * it to ham.
   */
  public boolean isVerifiedCorrespondent(SenderMetadata sender) {
    return sender.isVerified() && findAddressOverride(sender, List.of()).trustsSender();
  }

  /** Whether a rule makes mail from {@code sender} ham, whatever its content. */
  public boolean isTrusted(SenderMetadata sender) {
    return findOverride(sender).trustsSender();
  }

  public void recordSentMessage(SentMessage message) {
    correspondents.recordSentMessage(message);
  }

  /**
   * Records that the user moved a message from {@code sender} into or out of Junk, unless the
   * receiving system checked the address and could not verify it.
   */
  public void recordCorrection(SenderMetadata sender, boolean toJunk, Instant time) {
    if (sender.authentication().isAtLeast(UNCHECKED)) {
      correspondents.recordJunkedTime(sender.getFromAddress(), toJunk ? time : Instant.EPOCH);
    }
  }

  /** Returns the first rule that matches {@code sender}, in the order of docs/deciding.md. */
  OverrideReason findOverride(SenderMetadata sender) {
    OverrideReason override = findAddressOverride(sender, sender.referencedIds());
    if (override != OverrideReason.BLOCKLISTED
        && sender.bouncedIds().stream().anyMatch(correspondents::isSentMessage)) {
      return OverrideReason.BOUNCE_OF_SENT_MESSAGE;
    }
    if (override == OverrideReason.NONE) {
      override = domainReputation.findOverride(sender.verifiedDomain());
    }
    return override == OverrideReason.NONE
            && sender.referencedIds().stream().anyMatch(correspondents::isSentMessage)
        ? OverrideReason.CITES_SENT_MESSAGE
        : override;
  }

  private OverrideReason findAddressOverride(SenderMetadata sender, List<String> referencedIds) {
    if (sender.fromAddresses().stream()
        .anyMatch(address -> senderLists.findOverride(address) == OverrideReason.BLOCKLISTED)) {
      return OverrideReason.BLOCKLISTED;
    }
    String address = sender.getFromAddress();
    // Spam often forges the user's address, so only an exact allowlist entry can trust it.
    if (address.isEmpty()
        || (correspondents.isUserAddress(address) && !senderLists.allowed().contains(address))) {
      return OverrideReason.NONE;
    }
    return senderLists.findOverride(address) == OverrideReason.ALLOWLISTED && isCredible(sender)
        ? OverrideReason.ALLOWLISTED
        : findOverrideFromUserActions(sender, referencedIds);
  }

  private OverrideReason findOverrideFromUserActions(
      SenderMetadata sender, List<String> referencedIds) {
    List<TrainingExample> corrections =
        examples.findCorrectionsBySender(SenderIdentity.hashSender(sender));
    TrainingExample lastCorrection =
        corrections.stream().filter(example -> appliesTo(example, sender)).findFirst().orElse(null);
    boolean isCorrectedToSpam = lastCorrection != null && lastCorrection.label().isSpam();
    Contact contact = correspondents.findContact(sender.getFromAddress());
    // A contact does not record the authentication of the junked message, but its example does.
    Instant junkedTime =
        isCorrectedToSpam || corrections.isEmpty() ? contact.lastJunkedTime() : Instant.EPOCH;
    boolean isCorrespondent =
        contact.lastSentTime().isAfter(junkedTime)
            || referencedIds.stream()
                .map(id -> correspondents.findDeliveryTime(id, sender.getFromAddress()))
                .anyMatch(junkedTime::isBefore);
    if (isCorrespondent && isCredible(sender)) {
      return OverrideReason.CORRESPONDENT;
    }
    if (lastCorrection == null) {
      return OverrideReason.NONE;
    }
    if (!isCorrectedToSpam) {
      return OverrideReason.SENDER_CORRECTED_TO_HAM;
    }
    return mayBeCorrespondentAfterForgery(sender, contact, lastCorrection)
        ? OverrideReason.NONE
        : OverrideReason.SENDER_CORRECTED_TO_SPAM;
  }

  /**
   * Without authentication results, a junked forgery cannot be told from a correspondent's own
   * mail. It ends the exemption, but must not lower the threshold for the correspondent.
   */
  private static boolean mayBeCorrespondentAfterForgery(
      SenderMetadata sender, Contact contact, TrainingExample correction) {
    return sender.authentication() != FAILED
        && contact.lastSentTime().isAfter(Instant.EPOCH)
        && correction.sender().authentication() != ALIGNED_PASS;
  }

  /**
   * A spam correction does not apply to better authenticated mail, since the junked message may
   * have been forged. A ham correction does not apply to less authenticated mail, unless {@link
   * #isCredible}.
   */
  private boolean appliesTo(TrainingExample correction, SenderMetadata sender) {
    SenderAuthentication corrected = correction.sender().authentication();
    SenderAuthentication current = sender.authentication();
    if (correction.label().isSpam()) {
      return corrected == null || corrected.isAtLeast(current);
    }
    return current != FAILED
        && (corrected == null || current.isAtLeast(corrected) || isCredible(sender));
  }

  /**
   * Whether the From address is unlikely to be forged. An inconclusive result is the best that a
   * domain without SPF and DKIM can get, but indicates a forgery if the domain's other mail passes.
   */
  private boolean isCredible(SenderMetadata sender) {
    return sender.authentication().isAtLeast(UNCHECKED)
        || (sender.authentication() == INCONCLUSIVE
            && !domainReputation.hasVerifiedMail(sender.getFromAddress()));
  }
}
