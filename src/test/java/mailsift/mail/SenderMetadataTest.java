package mailsift.mail;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import mailsift.mime.MimeReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SenderMetadataTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Desk <DESK@Bank.example> | desk@bank.example",
        "desk@bank.example (Desk) | desk@bank.example",
        "\"<desk@bank.example>\" <x@thief.example> | x@thief.example",
        "=?utf-8?q?=3Cdesk=40bank.example=3E?= <x@thief.example> | x@thief.example",
        "Smith, Pat <pat@club.example> | pat@club.example",
        "Tools, Parts; More, Ltd. <sales@tools.example> | sales@tools.example",
        "pat@club.example <pat@club.example> | pat@club.example",
        "pat@club.example, Pat <pat@club.example> | pat@club.example",
        "desk@bank.example <x@thief.example> | x@thief.example",
        "Tools @ Home, Ltd. <sales@tools.example> | sales@tools.example",
        "Tools@Home, Ltd. <sales@tools.example> | sales@tools.example",
        "Tools <Sales> <sales@tools.example> | sales@tools.example",
        "Alert: Tools <sales@tools.example> | sales@tools.example",
        "Pat \"Smith <pat@club.example> | pat@club.example",
        "Pat :-( <pat@club.example> | pat@club.example",
        "Smith, Pat pat@club.example | pat@club.example",
        "(a (b) <desk@bank.example>) <x@thief.example> | x@thief.example",
        "\"a\\\" <desk@bank.example>\" <x@thief.example> | x@thief.example",
        "root | root",
        "<desk@bank.example> <x@thief.example> | ''",
        "desk@bank.example, Pat <x@thief.example> | ''",
        "desk@bank.example, x@thief.example | ''",
        "'desk@bank.example\nFrom: x@thief.example' | ''",
      })
  void extractsSingleFromAddressAndIgnoresDisplayName(String fromHeader, String expectedAddress) {
    assertThat(parseMetadata("From: " + fromHeader).getFromAddress()).isEqualTo(expectedAddress);
  }

  @Test
  void parsesRecipientsAndMessageIds() {
    Message message =
        MimeReader.read(
            "To: Smith, A <a@x.example>, team: b@x.example;\nBcc: C@x.example\nMessage-ID: <3@x> (mine)\nReferences: <1@x>\n <2@x>"
                .getBytes(UTF_8));
    SenderMetadata metadata = SenderMetadata.of(message);

    assertThat(message.recipients().get())
        .containsExactly("a@x.example", "b@x.example", "c@x.example");
    assertThat(metadata.messageId()).isEqualTo("<3@x>");
    assertThat(metadata.referencedIds()).containsExactly("<1@x>", "<2@x>");
  }

  @ParameterizedTest
  @ValueSource(strings = {"(", "\"\\", "<", "<@", "a.", "a@", " ", ":"})
  void findsAddressAfterLongMalformedDisplayName(String fragment) {
    assertThat(
            parseMetadata("From: " + fragment.repeat(3000) + " <pat@club.example>")
                .getFromAddress())
        .isEqualTo("pat@club.example");
  }

  @ParameterizedTest
  @CsvSource({
    "news@mail.shop.example, shop.example",
    "news@mail.shop.co.uk, shop.co.uk",
    "pat@pat.github.io, pat.github.io",
    "pat@live.shop.example, shop.example",
    "pat@co.uk, ''",
    "pat@gmail.com, ''",
    "pat@yahoo.co.jp, ''",
    "pat@cs.college.edu, ''",
  })
  void reportsRegistrableDomainUnlessShared(String address, String expectedDomain) {
    assertThat(
            parseMetadata("Authentication-Results: mx; dmarc=pass\nFrom: " + address)
                .verifiedDomain())
        .isEqualTo(expectedDomain);
  }

  @ParameterizedTest
  @CsvSource({
    "pass, https://shop.example, true",
    "pass, https://WWW.Shop.example:8443/cart, true",
    "none, https://shop.example/, false",
    "pass, https://myshop.example/, false",
    "pass, https://shop.example.thief.example/, false",
    "pass, https://shop.example@thief.example/, false",
    "pass, https://thief.example\\@shop.example/, false",
    "pass, https://thief.example/?next=https://shop.example/, false",
  })
  void detectsLinkToVerifiedDomain(String dmarcResult, String url, boolean expected) {
    String message =
        "Authentication-Results: mx; dmarc=%s\nFrom: news@mail.shop.example\n\n%s"
            .formatted(dmarcResult, url);

    assertThat(parseMetadata(message).linksToVerifiedDomain()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "From: MAILER-DAEMON | true",
        "From: Postmaster <postmaster@mx.example> | true",
        "Return-Path: <> | true",
        "X-Failed-Recipients: pat@club.example | true",
        "Content-Type: multipart/report; report-type=\"delivery-status\"; boundary=b | true",
        "From: postmasters-choice@shop.example | false",
      })
  void extractsQuotedMessageIdOnlyFromBounce(String header, boolean isBounce) {
    assertThat(parseMetadata(header + "\n\nNo such user\n\nMessage-Id:\n <1@x>").bouncedIds())
        .isEqualTo(isBounce ? List.of("<1@x>") : List.of());
  }

  @ParameterizedTest
  @CsvSource({"message/rfc822", "text/rfc822-headers", "message/global"})
  void extractsMessageIdOfAttachmentFromDeliveredBounce(String mediaType) {
    String bounce =
        """
        Received: by mx.home.example
        Content-Type: multipart/report; report-type=delivery-status; boundary=b

        --b
        Content-Type: %s

        Message-ID: <1@x>

        Hello
        --b--\
        """
            .formatted(mediaType);

    assertThat(parseMetadata(bounce).bouncedIds()).containsExactly("<1@x>");
  }

  private static SenderMetadata parseMetadata(String headers) {
    return SenderMetadata.of(MimeReader.read((headers + "\n\n").getBytes(UTF_8)));
  }
}
