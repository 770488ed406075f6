package mailsift.mail;

/** One header field, with its name in lower case and its value unfolded and decoded. */
public record Header(String name, String value) {}
