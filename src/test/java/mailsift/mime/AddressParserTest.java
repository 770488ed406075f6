package mailsift.mime;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class AddressParserTest {
  @Test
  void parsesSingleMailboxLikeAnyAddressList() {
    List<String> values =
        List.of("\"A, B\" <a.B@c.example>", "A B <a@c.example>", " a+b@c.example (A)");
    String insertions = "<>\"() .,;:@\\[]";
    Random random = new Random(1);

    for (int i = 0; i < 3000; i++) {
      StringBuilder value = new StringBuilder(values.get(i % values.size()));
      for (int count = random.nextInt(3); count > 0; count--) {
        value.insert(
            random.nextInt(value.length() + 1),
            insertions.charAt(random.nextInt(insertions.length())));
      }
      assertThat(AddressParser.parseAddresses(value.toString()))
          .as("%s", value)
          .isEqualTo(AddressParser.parseAddressList(value.toString()));
    }
  }
}
