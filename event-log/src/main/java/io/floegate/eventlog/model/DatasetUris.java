package io.floegate.eventlog.model;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Jobs name datasets by their connection strings, and the log never forgets. */
public final class DatasetUris {
    private static final Pattern PARTS = Pattern.compile("(?is)(?:jdbc:)?([\\w+-]+):(?://)?(.*)");

    /** A colon that begins no port begins a password, which may hold any character. */
    private static final Pattern LOGIN = Pattern.compile("^[^/?;#@\\[]*:(?!\\d+[/?;#,])[^@]*@(?:[^?;]*@)?");

    /** A name alone may be a token. In Azure's schemes it is the container. */
    private static final Pattern USER = Pattern.compile("^[^/?;#]*@");

    private static final Pattern OPTIONS = Pattern.compile("(?is)(?:[?;#]|(?:password|pwd|secret|token)=).*");

    private DatasetUris() {}

    /** As {@code scheme://host/path} in one spelling, without a login or options. Text without a scheme stays as it is. */
    public static String plain(String uri) {
        Matcher parts = PARTS.matcher(uri.strip());
        if (!parts.matches()) {
            return uri;
        }
        String scheme = parts.group(1).toLowerCase(Locale.ROOT).replaceFirst("^s3[an]$", "s3");
        String rest = LOGIN.matcher(parts.group(2)).replaceFirst("");
        rest = scheme.matches("(abfs|wasb)s?") ? rest : USER.matcher(rest).replaceFirst("");
        rest = OPTIONS.matcher(rest).replaceFirst("").replaceFirst("[/\\s]+$", "");
        int path = rest.contains("/") ? rest.indexOf('/') : rest.length();
        return scheme + "://" + rest.substring(0, path).toLowerCase(Locale.ROOT) + rest.substring(path);
    }
}
