package mailsift.model;

import java.time.Instant;
import java.util.List;
import mailsift.mail.Message;
import mailsift.mail.SenderMetadata;

/** The addresses and Message-ID of a message that the user sent. */
public record SentMessage(
    String fromAddress, String messageId, List<String> recipients, Instant time) {
  public static SentMessage of(Message message, Instant time) {
    SenderMetadata sender = SenderMetadata.of(message);
    return new SentMessage(
        sender.getFromAddress(), sender.messageId(), message.recipients().get(), time);
  }
}
