package io.floegate.gateway.admin.tags;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.TagName;
import io.floegate.eventlog.model.Tagging;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.PolarisJson;
import io.floegate.gateway.enforce.Inquiry;
import io.floegate.gateway.enforce.TagView;
import io.floegate.gateway.http.Fields;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sets, removes and shows tags. */
@Internal
public final class TagCalls {
    private final AssetLookup assets;

    public TagCalls(AssetLookup assets) {
        this.assets = assets;
    }

    public Future<Reply> add(AdminCall call) {
        Fields body = call.body().only("tag", "on", "kind", "column");
        TagName tag = AssetLookup.tag(body.text("tag"));
        return assets.existing(call, AssetLookup.Name.of(body, "on"), AssetLookup.MANAGE, AssetLookup.MANAGE)
                .compose(asset -> call.write(201, edit -> {
                    edit.authority().require(TagView.target(edit.state(), asset, AssetLookup.MANAGE));
                    if (edit.state().pathOf(asset.securable()).isEmpty()) {
                        throw Refusal.notFound("%s has just gone".formatted(body.text("on")));
                    }
                    TagEdits.tag(edit, tag, asset, body.optionalText("column"));
                    return describe(edit.authority().inquiry().in(edit.after()), asset);
                }));
    }

    /** It asks no upstream, and reaches tables and columns that are gone. */
    public static Future<Reply> remove(AdminCall call) {
        Fields body = call.body().only("tag", "on", "kind", "column");
        TagName tag = AssetLookup.tag(body.text("tag"));
        AssetLookup.Name name = AssetLookup.Name.of(body, "on");
        String column = body.optionalText("column");
        return call.write(200, edit -> {
            AccessState state = edit.state();
            List<Asset> assets = name.known(edit.authority(), AssetLookup.MANAGE);
            List<Tagging> found = assets.stream()
                    .flatMap(asset -> state.tags().setOn(asset).stream())
                    .filter(set -> set.tag().equals(tag) && isOn(state, set, column))
                    .toList();
            if (found.isEmpty()) {
                throw Refusal.notFound(
                        "%s was not set by hand on %s%s; 'floegate tag show' tells where a tag comes from"
                                .formatted(tag, column == null ? "" : "that column of ", name));
            }
            found.forEach(set -> edit.emit(new AccessEvent.Untagged(set)));
            Asset first = found.get(0).on();
            return edit.after().pathOf(first.securable()).isPresent()
                    ? describe(edit.authority().inquiry().in(edit.after()), first)
                    : PolarisJson.list("tags", Stream.empty()).put("on", TagView.nameOf(state, first));
        });
    }

    public Future<Reply> show(AdminCall call) {
        Fields query = call.query().only("on", "kind");
        return assets.existing(call, AssetLookup.Name.of(query, "on"), Need.SEE, AssetLookup.MANAGE)
                .compose(asset -> call.read(authority -> {
                    authority.require(TagView.target(authority.state(), asset, Need.SEE));
                    return describe(authority.inquiry(), asset);
                }));
    }

    private static boolean isOn(AccessState state, Tagging set, @Nullable String column) {
        if (column == null || set.column() == null) {
            return column == null && set.column() == null;
        }
        return TagView.columnName(state, set.on(), set.column())
                .replaceFirst(" \\(dropped\\)$", "")
                .equalsIgnoreCase(column);
    }

    static Stream<ObjectNode> carried(AccessState state, TagView view, Asset asset) {
        return view.of(state.lastPathOf(asset.securable()), asset).stream()
                .map(carried -> Json.object()
                        .put("name", carried.tag().text())
                        .put("column", carried.column())
                        .put("restricted", state.tags().isRestricted(carried.tag()))
                        .put("direct", carried.via().size() == 1)
                        .<ObjectNode>set("via", Json.tree(carried.via())));
    }

    private static JsonNode describe(Inquiry inquiry, Asset asset) {
        return PolarisJson.list("tags", carried(inquiry.state(), new TagView(inquiry), asset))
                .put("on", TagView.nameOf(inquiry.state(), asset));
    }
}
