package io.floegate.loadtests.programs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The Java installations under {@code /usr/lib/jvm}. */
public final class Jvms {
    static final Path INSTALLED = Path.of("/usr/lib/jvm");

    private static final Pattern RELEASE = Pattern.compile("JAVA_VERSION=\"(\\d+)");

    private Jvms() {}

    /** The home of the newest, if it is of that release or a later one. */
    public static Optional<Path> newest(int atLeast) throws IOException {
        var byRelease = new TreeMap<Integer, Path>();
        try (Stream<Path> homes = Files.isDirectory(INSTALLED) ? Files.list(INSTALLED) : Stream.empty()) {
            for (Path home :
                    homes.filter(one -> Files.exists(one.resolve("release"))).toList()) {
                RELEASE.matcher(Files.readString(home.resolve("release")))
                        .results()
                        .forEach(release -> byRelease.put(Integer.valueOf(release.group(1)), home));
            }
        }
        return Optional.ofNullable(byRelease.tailMap(atLeast, true).lastEntry()).map(Map.Entry::getValue);
    }
}
