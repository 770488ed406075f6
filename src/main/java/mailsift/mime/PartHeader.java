package mailsift.mime;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import mailsift.mail.LowerCase;
import mailsift.mail.PartRole;
import org.apache.james.mime4j.stream.NameValuePair;
import org.apache.james.mime4j.stream.RawBody;
import org.apache.james.mime4j.stream.RawField;
import org.apache.james.mime4j.stream.RawFieldParser;
import org.apache.james.mime4j.util.MimeParameterMapping;

/** The Content-* values of one MIME entity that Mime4j's body descriptor lacks. */
final class PartHeader {
  private static final Set<String> FIELD_NAMES =
      Set.of("content-type", "content-disposition", "content-id");

  private final Set<String> seenNames = new HashSet<>();
  private final Map<String, String> typeParameters = new HashMap<>();
  private String disposition = "";
  private String contentId = "";
  private String encodedFileName = "";

  /** Ignores repetitions of a field, whose number is unlimited. */
  void addField(RawField field) {
    String name = field.getNameLowerCase();
    if (!FIELD_NAMES.contains(name) || !seenNames.add(name)) {
      return;
    }
    switch (name) {
      case "content-type" -> {
        for (NameValuePair pair : RawFieldParser.DEFAULT.parseRawBody(field).getParams()) {
          if (pair.getValue() != null) {
            typeParameters.putIfAbsent(LowerCase.toLowerCase(pair.getName()), pair.getValue());
          }
        }
      }
      case "content-disposition" ->
          disposition =
              LowerCase.toLowerCase(RawFieldParser.DEFAULT.parseRawBody(field).getValue().strip());
      case "content-id" -> contentId = HeaderReader.getUnfoldedValue(field).strip();
      default -> {}
    }
    try {
      readFileName(field);
    } catch (RuntimeException _) {
      // A part with a malformed file name still has text.
    }
  }

  /** Reads the file name in {@code field}, if any. Throws if its RFC 2231 encoding is malformed. */
  void readFileName(RawField field) {
    boolean isDisposition = field.getNameLowerCase().equals("content-disposition");
    if (!isDisposition
        && !(field.getNameLowerCase().equals("content-type") && encodedFileName.isEmpty())) {
      return;
    }
    RawBody body = RawFieldParser.DEFAULT.parseRawBody(field);
    MimeParameterMapping parameters = new MimeParameterMapping();
    for (NameValuePair pair : body.getParams()) {
      if (pair.getValue() != null) {
        parameters.addParameter(LowerCase.toLowerCase(pair.getName()), pair.getValue());
      }
    }
    String value = parameters.get(isDisposition ? "filename" : "name");
    if (value != null) {
      encodedFileName = value;
    }
  }

  /** Returns the Content-Type parameter with the lower-case {@code name}, or the empty string. */
  String getTypeParameter(String name) {
    return typeParameters.getOrDefault(name, "");
  }

  String getContentId() {
    return contentId;
  }

  String decodeFileName(EncodedWordDecoder decoder) {
    return EncodedWordDecoder.decode(decoder.truncateToLimit(encodedFileName));
  }

  PartRole getRole(String mediaType, String fileName) {
    return PartRole.of(mediaType, disposition, fileName);
  }
}
