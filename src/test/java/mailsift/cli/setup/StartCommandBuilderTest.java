package mailsift.cli.setup;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StartCommandBuilderTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          /usr       | /etc       | true  | false | sudo systemctl enable --now mailsift
          /usr/local | /etc       | true  | true  | sudo mailsift reload
          /usr       | /etc       | false | false | sudo mailsift run
          /usr       | /h/.config | true  | false | systemctl --user enable --now mailsift && loginctl enable-linger
          /opt/m     | /h/.config | true  | true  | /opt/m/bin/mailsift reload --config /h/.config/mailsift/mailsift.properties
          /h/.local  | /h/.config | true  | false | systemctl --user enable --now /h/.local/lib/systemd/user/mailsift.service && loginctl enable-linger
          /opt/m     | /h/.config | true  | false | mkdir -p ~/.local/bin && ln -sf /opt/m/bin/mailsift ~/.local/bin/ && systemctl --user enable --now /opt/m/lib/systemd/user/mailsift.service && loginctl enable-linger
          /usr       | /h/.config | false | false | mailsift run --config /h/.config/mailsift/mailsift.properties
          /usr       | /etc       | false | true  | sudo mailsift reload
          /opt/m     | /etc       | true  | true  | /opt/m/bin/mailsift reload --config /etc/mailsift/mailsift.properties
          /opt/m     | /etc       | true  | false | /opt/m/bin/mailsift run --config /etc/mailsift/mailsift.properties
          /opt/a b   | /it's      | true  | false | '/opt/a b/bin/mailsift' run --config '/it'\\''s/mailsift/mailsift.properties'
          """)
  void buildsCommandForEachInstallationLayout(
      Path installDirectory,
      Path configDirectory,
      boolean hasSystemd,
      boolean isDaemonRunning,
      String expected) {
    Path configFile = configDirectory.resolve("mailsift/mailsift.properties");

    assertThat(
            new StartCommandBuilder(installDirectory, Path.of("/h"), hasSystemd, isDaemonRunning)
                .buildCommand(configFile))
        .isEqualTo(expected);
  }
}
