package mailsift.imap;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import mailsift.config.FolderNameSyntax;

/**
 * What a folder's name implies. The lists assign roles. The patterns are broader, because they only
 * prevent training; they apply to one hierarchy level in the form of {@link #extractWords}.
 */
final class ConventionalFolderNames {
  /** In order of preference as the destination of spam. */
  static final List<String> JUNK_NAMES =
      splitNames(
          "Junk|Spam|Junk Email|Junk E-mail|Junk Mail|Junk-E-Mail|Spamverdacht|Courrier indésirable",
          "Correo no deseado|Posta indesiderata|Ongewenste e-mail|Lixo Eletrônico|Спам|垃圾邮件|迷惑メール",
          "Spam Mail|JunkMail|Spambox|Unerwünscht|Indésirables|Pourriel|Pourriels|No deseado",
          "Indesiderata|Ongewenst|Ongewenste post|E-mail de Lixo|Lixo Eletrónico|Correu brossa",
          "Skräppost|Søppelpost|Uønsket e-post|Uønsket mail|Uønsket post|Roskaposti|Rämpspost",
          "Wiadomości-śmieci|Niechciane|Nevyžádaná pošta|Nevyžiadaná pošta|Levélszemét|E-mail nedorit",
          "Gereksiz E-posta|İstenmeyen|İstenmeyen E-posta|Ανεπιθύμητη αλληλογραφία|Ανεπιθύμητα",
          "Нежелательная почта|Небажана пошта|דואר זבל|البريد الإلكتروني غير الهام|Thư rác|อีเมลขยะ",
          "垃圾郵件|정크 메일|스팸메일함|스팸편지함");

  /**
   * The junk folder of Yahoo, AOL and others. Users also give these names to folders of
   * newsletters, so they count only if the account has no other junk folder.
   */
  static final List<String> BULK_NAMES = List.of("Bulk Mail", "Bulk");

  static final List<String> ARCHIVE_NAMES =
      splitNames(
          "Archive|Archives|Archiv|Archivo|Archivio|Archief|Архив|Archived|Archivados|Arquivo",
          "Arquivo Morto|Arxiu|Arkiv|Arkisto|Arhiiv|Archiwum|Archív|Archívum|Arhivă|Arhiva|Arşiv",
          "Архів|Αρχειοθέτηση|ארכיון|الأرشيف|Lưu trữ|存档|归档|封存|アーカイブ|보관|보관함");
  static final List<String> TRASH_NAMES =
      List.of(
          "Trash",
          "Deleted",
          "Deleted Items",
          "Deleted Messages",
          "Bin",
          "Papierkorb",
          "Gelöscht",
          "Gelöschte Elemente",
          "Corbeille",
          "Papelera",
          "Cestino",
          "Prullenbak",
          "Корзина");

  static final List<String> SENT_NAMES =
      List.of(
          "Sent",
          "Sent Items",
          "Sent Messages",
          "Sent Mail",
          "Gesendet",
          "Gesendete Elemente",
          "Envoyés",
          "Enviados",
          "Posta inviata",
          "Verzonden",
          "Отправленные");
  static final List<String> DRAFTS_NAMES =
      List.of("Drafts", "Entwürfe", "Brouillons", "Borradores", "Bozze", "Concepten", "Черновики");

  private static final Pattern SPAM =
      compileAlternatives(
          "spam|phish|quarant|karant|cuarentena|quarentena|kwarant|indesirable|pourriel",
          "no deseado|indesiderat|ongewenst|unerwunscht|lixo eletr|skrappost|soppelpost|uønsket",
          "roskaposti|nevyzadan|niechcian|levelszemet|istenmeyen|gereksiz|black ?hole|blacklist",
          "blocklist|screened out|спам|нежелательн|карантин|небажан|ανεπιθυμητ|垃圾|迷惑|隔离|隔離",
          "스팸|정크|\\b(junk(e?mail)?|bulk(mail)?|scams?|virus(es)?|viren|malware|infected|blocked",
          "unwanted|suspicious|suspect(ed)?|unsure)\\b");

  private static final Pattern NOT_SPAM =
      compileAlternatives(
          "\\b((not|non|no|kein|geen|pas|не) ?(spam|junk|спам)|ham|false positives?)\\b");

  private static final Pattern TRASH =
      compileAlternatives(
          "\\b(trash|deleted|recycle bin)\\b|geloscht|supprimes|eliminad|eliminat|verwijderd|excluid",
          "lixeira|papperskorg|papirkurv|borttage|slettet|roskakori|^kosz$|usuniete|удаленные",
          "已删除|已刪除|削除済み|ゴミ箱|휴지통");

  /** Search folders, and the usual prefix of Dovecot's virtual namespace. */
  private static final Pattern VIRTUAL = compileAlternatives("virtual|all|all mail|all messages");

  /** Groupware data, and messages that were not received. */
  private static final Pattern NON_MAIL =
      compileAlternatives(
          "calendar|contacts|suggested contacts|tasks|notes|journal|outbox|sync issues|templates",
          "conversation history|rss (feeds|subscriptions)|chats|scheduled|unsent messages",
          "kalender|kontakte|aufgaben|notizen|postausgang|synchronisierungsprobleme|vorlagen",
          "calendrier|taches|boite d envoi|problemes de synchronisation|elements envoyes",
          "calendario|contactos|tareas|notas|bandeja de salida|problemas de sincroniza\\w+",
          "elementos enviados|contatti|attivita|note|posta in uscita|problemi di sincronizzazione",
          "agenda|contactpersonen|taken|notities|postvak uit|synchronisatieproblemen",
          "verzonden items|contatos|tarefas|anotacoes|caixa de saida|itens enviados|rascunhos",
          "календарь|контакты|задачи|заметки|исходящие|ошибки синхронизации",
          "日历|联系人|任务|便笺|发件箱|草稿箱?|予定表|連絡先|タスク|メモ|送信トレイ|下書き");

  private ConventionalFolderNames() {}

  /** Whether {@code segment} suggests spam, or deleted mail, which often includes spam. */
  static boolean suggestsSpamOrTrash(String segment) {
    String name = extractWords(segment);
    return containsName(JUNK_NAMES, segment)
        || containsName(TRASH_NAMES, segment)
        || SPAM.matcher(name).find()
        || TRASH.matcher(name).find();
  }

  /** Whether {@code segment} is a name such as "Not Spam". */
  static boolean negatesSpam(String segment) {
    String name = extractWords(segment);
    return NOT_SPAM.matcher(name).find()
        && !SPAM.matcher(NOT_SPAM.matcher(name).replaceAll("")).find();
  }

  static boolean suggestsVirtual(String segment) {
    return VIRTUAL.matcher(extractWords(segment)).matches();
  }

  static boolean suggestsNonMail(String segment) {
    return containsName(DRAFTS_NAMES, segment)
        || containsName(SENT_NAMES, segment)
        || NON_MAIL.matcher(extractWords(segment)).matches();
  }

  static boolean containsName(List<String> names, String name) {
    return findIndex(names, name) >= 0;
  }

  /** Returns the index of the equivalent of {@code name} in {@code names}, or -1. */
  static int findIndex(List<String> names, String name) {
    String normalizedName = FolderNameSyntax.normalizeName(name);
    return IntStream.range(0, names.size())
        .filter(index -> names.get(index).equalsIgnoreCase(normalizedName))
        .findFirst()
        .orElse(-1);
  }

  private static List<String> splitNames(String... lines) {
    return List.of(String.join("|", lines).split("\\|", -1));
  }

  /** Returns the words of {@code name} in lower case, without diacritics, separated by spaces. */
  private static String extractWords(String name) {
    return removeDiacritics(name)
        .replaceAll("(?<=\\p{Ll})(?=\\p{Lu})|\\P{L}+", " ")
        .strip()
        .toLowerCase(Locale.ROOT);
  }

  private static String removeDiacritics(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFD).replaceAll("\\p{M}", "");
  }

  private static Pattern compileAlternatives(String... alternatives) {
    return Pattern.compile(
        removeDiacritics(String.join("|", alternatives)), Pattern.UNICODE_CHARACTER_CLASS);
  }
}
