package io.floegate.gateway.api;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.Internal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All principals, roles and grants as one file. */
@Internal
public final class AccessFileEndpoints {

    public static final Endpoint<Endpoint.None, ExportedFile> EXPORT = Endpoint.get(
            "/access-file",
            "exportAccess",
            Endpoint.None.class,
            ExportedFile.class,
            "Principals, roles and grants as an access file");
    public static final Endpoint<FileToApply, FileChanges> APPLY = Endpoint.put(
            "/access-file",
            "applyAccess",
            FileToApply.class,
            FileChanges.class,
            "Apply an access file, whole or not at all");

    private AccessFileEndpoints() {}

    public record FileToApply(
            String text,
            @Doc("Of the file, for messages") @Nullable String name,
            boolean prune,
            boolean dryRun) {
        /** A URI in it may hold a password. */
        @Override
        public String toString() {
            return "FileToApply";
        }
    }

    @Doc("The file as YAML in text, and as JSON in document")
    public record ExportedFile(String text, JsonNode document) {}

    @Doc("The difference")
    public record FileChanges(
            boolean applied,
            List<FileChange> changes,
            @Doc(Texts.WARNINGS) @Omitted @Nullable List<String> warnings) {}

    public record FileChange(
            @Doc(schema = "enum: [add, change, remove]") String action, String what) {}
}
