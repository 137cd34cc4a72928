package io.floegate.gateway.operation;

import io.floegate.eventlog.event.ObjectChange;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Placement;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.http.Fields;
import io.floegate.gateway.http.Limits;
import io.floegate.gateway.http.Refusal;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataUpdateParser;
import org.apache.iceberg.UpdateRequirementParser;
import org.jspecify.annotations.Nullable;

/** Reads the requirements and updates for one table or view, alone or in a transaction. */
final class Commit {
    private final Draft draft;
    private final ObjectPath path;
    private final Fields body;
    private final Set<Need> needs = new LinkedHashSet<>();
    private final Set<String> actions = new LinkedHashSet<>();
    private final Set<String> refs = new LinkedHashSet<>();
    private final List<Long> snapshots = new ArrayList<>();
    private boolean creates;
    private @Nullable String claimedUuid;
    private @Nullable String assignedUuid;

    Commit(Draft draft, ObjectPath path, Fields body) {
        this.draft = draft;
        this.path = path;
        this.body = body;
        if (path.kind() == Kind.VIEW && !body.has("requirements")) {
            body.node().putArray("requirements");
        }
        body.objects("requirements").forEach(this::readRequirement);
        body.objects("updates").forEach(this::readUpdate);
        // Each snapshot of an encrypted table brings the key of its manifest list.
        if (actions.contains("add-snapshot") && !actions.contains("remove-encryption-key")) {
            needs.remove(Need.of(Privilege.TABLE_MANAGE_ENCRYPTION_KEYS));
        }
    }

    int refCount() {
        return refs.size();
    }

    Target target() {
        if (creates) {
            return Target.of(path.parent(), Privilege.TABLE_CREATE);
        }
        if (needs.isEmpty()) {
            return Target.of(
                    path,
                    path.kind() == Kind.TABLE ? Privilege.TABLE_WRITE_PROPERTIES : Privilege.VIEW_WRITE_PROPERTIES);
        }
        return new Target(path, List.copyOf(needs), null);
    }

    Step step() {
        var change = new ObjectChange(
                path,
                creates ? assignedUuid : null,
                List.copyOf(actions),
                List.copyOf(refs),
                snapshots.stream().limit(Limits.REFS_IN_REQUEST).toList(),
                null);
        return creates
                ? new Step(Step.Type.CREATE, change, null, null, null)
                : new Step(
                        Step.Type.UPDATE,
                        change,
                        body.node().withArrayProperty("requirements"),
                        claimedUuid,
                        assignedUuid);
    }

    private void readRequirement(Fields requirement) {
        String type = Request.plainKeys(requirement).text("type");
        Updates.checkRequirement(path.kind(), type);
        Request.validate(type, () -> UpdateRequirementParser.fromJson(requirement.node()));
        creates |= type.equals("assert-create");
        if (type.endsWith("-uuid")) {
            claimedUuid = sameUuid(claimedUuid, requirement);
        }
    }

    private void readUpdate(Fields update) {
        String action = Request.plainKeys(update).text("action");
        Need need = Need.of(Updates.privilegeFor(path.kind(), action));
        Request.validate(action, () -> MetadataUpdateParser.fromJson(update.node()));
        actions.add(action);
        switch (action) {
            case "assign-uuid" -> assignedUuid = sameUuid(assignedUuid, update);
            case "add-snapshot" -> readSnapshot(Request.plainKeys(update.object("snapshot")));
            case "set-location" -> draft.place(Placement.ofDirectory(path, update.text("location")));
            // Early clients call the field "updated".
            case "set-properties" ->
                Stream.of("updates", "updated").forEach(field -> draft.placeProperties(path, update.textMap(field)));
            case "set-statistics", "set-partition-statistics" ->
                draft.place(Placement.ofFile(
                        path,
                        Request.plainKeys(update.object(action.substring("set-".length())))
                                .text("statistics-path")));
            case "set-snapshot-ref", "remove-snapshot-ref" -> {
                String ref = Names.printable(update.text("ref-name"));
                refs.add(ref);
                need = need.onRef(ref);
            }
            default -> {}
        }
        needs.add(need);
    }

    private void readSnapshot(Fields snapshot) {
        snapshots.add(snapshot.number("snapshot-id"));
        if (snapshot.has("manifest-list")) {
            draft.place(Placement.ofFile(path, snapshot.text("manifest-list")));
        }
        if (snapshot.has("manifests")) {
            snapshot.texts("manifests").forEach(manifest -> draft.place(Placement.ofFile(path, manifest)));
        }
    }

    private String sameUuid(@Nullable String earlier, Fields holder) {
        String uuid = Names.printable(holder.text("uuid")).toLowerCase(Locale.ROOT);
        if (earlier != null && !earlier.equals(uuid)) {
            throw Refusal.badRequest("The commit gives two different UUIDs for " + path);
        }
        return uuid;
    }
}
