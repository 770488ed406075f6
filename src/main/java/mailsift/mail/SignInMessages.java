package mailsift.mail;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Recognizes one-time codes, and links that sign in, reset a password or confirm an address. The
 * user is waiting for such a message, and a false match only leaves a message in INBOX, so the
 * criteria are broad. One regular expression for them would cost more than tokenizing the message.
 */
final class SignInMessages {
  /** A word that matches {@code first}, and at most {@code maxDistance} later, {@code second}. */
  private record Collocation(Predicate<String> first, Predicate<String> second, int maxDistance) {
    boolean occursIn(List<String> words) {
      for (int i = 0; i < words.size(); i++) {
        if (first.test(words.get(i))) {
          for (String next : words.subList(i + 1, Math.min(words.size(), i + 1 + maxDistance))) {
            if (second.test(next)) {
              return true;
            }
          }
        }
      }
      return false;
    }
  }

  /** Such a message states its purpose first. A later match is usually a footer. */
  private static final int MAX_OPENING_WORDS = 80;

  /** Includes the # that ends a conference code, which therefore is not a number. */
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\d]{1,40}+#?");

  /** Each has the spaces that surround it in an opening. */
  private static final List<String> COMPOUNDS =
      List.of(
          " sign in ",
          " log in ",
          " one time ",
          " single use ",
          " two factor ",
          " two step ",
          " e mail ",
          " is your ");

  private static final Predicate<String> CODE_NOUN = matchAny("code pin otp código codice kod");

  /** Three digits are one group of a code such as 482 913. A year is not a code. */
  private static final Pattern CODE_NUMBER = Pattern.compile("(?!(19|20)\\d\\d$)\\d{3,8}");

  private static final List<Collocation> COLLOCATIONS =
      List.of(
          new Collocation(
              matchAny(
                  """
                  verification security confirmation authentication authorization authorisation
                  activation recovery reset temporary signin login onetime singleuse twofactor
                  twostep 2fa mfa magic
                  """),
              matchAny("code passcode pin link password"),
              1),
          new Collocation(
              matchAny("verify confirm activate validate reset"),
              matchAny(
                  "email account identity subscription registration device signin login password"),
              3),
          new Collocation(
              matchAny("password email account device signin login"),
              matchAny("reset recovery verification attempt"),
              1),
          new Collocation(matchAny("link button below code"), matchAny("signin login"), 3),
          new Collocation(matchAny("your"), matchAny("otp passcode"), 2),
          new Collocation(matchAny("your"), CODE_NOUN, 1),
          new Collocation(CODE_NOUN, SignInMessages::isCodeNumber, 4),
          new Collocation(SignInMessages::isCodeNumber, matchAny("isyour"), 1));

  private static final List<String> TRANSLATED_PHRASES =
      List.of(
          """
          bestätigungscode,sicherheitscode,anmeldecode,einmalcode,verifizierungscode,anmeldelink
          einmalpasswort,passwort zurück,adresse bestätigen,code de vérification,code de sécurité
          code de confirmation,code de connexion,lien de connexion,votre mot de passe
          código de verifica,código de seguridad,código de segurança,código de confirma
          código de acces,código de acess,tu contraseña,sua senha,codice di verifica
          codice di sicurezza,codice di accesso,verificatiecode,beveiligingscode,inlogcode,inloglink
          kod weryfikacyjny,код подтверждения,код для входа,验证码,驗證碼,認証コード,確認コード
          ワンタイム,인증번호,인증 번호,인증 코드
          """
              .split("[,\n]"));

  private SignInMessages() {}

  static boolean matches(Message message) {
    String subject = normalizeOpening(message.getHeader("subject"));
    return subject.startsWith(" signin to ")
        || subject.startsWith(" login to ")
        || containsPhrase(subject)
        || containsPhrase(normalizeOpening(message.getDisplayedText()));
  }

  /** Returns the first words in lower case, each after a space, with the compounds joined. */
  private static String normalizeOpening(String text) {
    StringBuilder words = new StringBuilder(" ");
    Matcher word = WORD.matcher(text);
    for (int count = 0; count < MAX_OPENING_WORDS && word.find(); count++) {
      words.append(word.group()).append(' ');
    }
    String opening = LowerCase.toLowerCase(words.toString());
    for (String compound : COMPOUNDS) {
      if (opening.contains(compound)) {
        opening = opening.replace(compound, " " + compound.replace(" ", "") + " ");
      }
    }
    return opening;
  }

  private static boolean containsPhrase(String opening) {
    List<String> words = List.of(opening.split(" "));
    return COLLOCATIONS.stream().anyMatch(collocation -> collocation.occursIn(words))
        || TRANSLATED_PHRASES.stream().anyMatch(opening::contains);
  }

  private static boolean isCodeNumber(String word) {
    return !word.isEmpty()
        && Character.isDigit(word.charAt(0))
        && CODE_NUMBER.matcher(word).matches();
  }

  private static Predicate<String> matchAny(String words) {
    return Set.of(words.split("\\s"))::contains;
  }
}
