package mailsift.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import mailsift.mail.Fingerprint;
import mailsift.mime.MimeReader;

/** One delivery of a generated message. {@code id} appears in its topmost Received header. */
public record SyntheticMessage(String id, String text) {
  static final AtomicInteger DELIVERY_COUNTER = new AtomicInteger();
  private static final List<String> HAM_WORDS =
      List.of(
          "meeting agenda minutes draft review budget thursday room notes schedule report branch"
              .split(" "));
  private static final List<String> SPAM_WORDS =
      List.of(
          "winner prize cash free pills bonus casino claim cheap loan jackpot guaranteed"
              .split(" "));

  public static SyntheticMessage createHam() {
    return of("planning@work.example", HAM_WORDS, DELIVERY_COUNTER.get());
  }

  public static SyntheticMessage createSpam() {
    return of("OFFERS@deals.example", SPAM_WORDS, DELIVERY_COUNTER.get());
  }

  public static SyntheticMessage createReceipt() {
    return of(
        "orders@shop.example",
        List.of(
            "order invoice total paid shipped parcel tracking refund item tax card thanks"
                .split(" ")),
        DELIVERY_COUNTER.get());
  }

  public static SyntheticMessage createListPost() {
    return of(
        "dev@lists.example",
        List.of(
            "compiler thread heap patch stream record module generic lambda collector jar bytecode"
                .split(" ")),
        DELIVERY_COUNTER.get());
  }

  /**
   * Creates ham with the vocabulary of spam. Its instances are near-duplicates that differ in the
   * last line.
   */
  public static SyntheticMessage createNewsletter() {
    return of("NEWS@seeds.example", SPAM_WORDS, 0)
        .withAppendedLine("tomato tulip sowing")
        .withAppendedLine(generateLastLine(SPAM_WORDS));
  }

  /**
   * Creates spam with the vocabulary of ham. Its instances are near-duplicates that differ in the
   * last line.
   */
  public static SyntheticMessage createCampaign() {
    return of("events@pushy.example", HAM_WORDS, 0)
        .withAppendedLine("webinar synergy register")
        .withAppendedLine(generateLastLine(HAM_WORDS));
  }

  private static String generateLastLine(List<String> vocabulary) {
    return generateWords(new Random(DELIVERY_COUNTER.get()), vocabulary, 8);
  }

  public static List<SyntheticMessage> createMany(int count, Supplier<SyntheticMessage> factory) {
    return IntStream.range(0, count).mapToObj(i -> factory.get()).toList();
  }

  private static SyntheticMessage of(String sender, List<String> vocabulary, int seed) {
    Random random = new Random(seed);
    String id = "delivery" + DELIVERY_COUNTER.incrementAndGet() + "x";
    return new SyntheticMessage(
        id,
        "Received: by mx.test.example id %s\r\nFrom: %s\r\nSubject: %s\r\n\r\n%s\r\n"
            .formatted(
                id,
                sender,
                generateWords(random, vocabulary, 5),
                generateWords(random, vocabulary, 30)));
  }

  private static String generateWords(Random random, List<String> vocabulary, int count) {
    return random
        .ints(count, 0, vocabulary.size())
        .mapToObj(vocabulary::get)
        .collect(Collectors.joining(" "));
  }

  /** Inserts {@code header} after the Received header. */
  public SyntheticMessage withHeader(String header) {
    return new SyntheticMessage(id, text.replaceFirst("\r\n", "\r\n" + header + "\r\n"));
  }

  public SyntheticMessage withAppendedLine(String line) {
    return new SyntheticMessage(id, text + line + "\r\n");
  }

  public SyntheticMessage withSender(String sender) {
    return new SyntheticMessage(id, text.replaceFirst("From: .*", "From: " + sender));
  }

  public SyntheticMessage withNewDeliveryId() {
    String newId = "delivery" + DELIVERY_COUNTER.incrementAndGet() + "x";
    return new SyntheticMessage(newId, text.replace(id, newId));
  }

  public String getBody() {
    return text.substring(text.indexOf("\r\n\r\n") + 4);
  }

  public byte[] getBytes() {
    return text.getBytes(UTF_8);
  }

  public long computeFingerprint() {
    return Fingerprint.compute(MimeReader.read(getBytes()));
  }

  @Override
  public String toString() {
    return id;
  }
}
