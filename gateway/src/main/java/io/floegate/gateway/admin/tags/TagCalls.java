package io.floegate.gateway.admin.tags;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.TagName;
import io.floegate.eventlog.model.Tagging;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.api.TagEndpoints.AssetQuery;
import io.floegate.gateway.api.TagEndpoints.CarriedTag;
import io.floegate.gateway.api.TagEndpoints.TagChange;
import io.floegate.gateway.api.TagEndpoints.TagList;
import io.floegate.gateway.enforce.Decided;
import io.floegate.gateway.enforce.Inquiry;
import io.floegate.gateway.enforce.TagView;
import io.floegate.gateway.http.Refusal;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sets, removes and shows tags. */
@Internal
public final class TagCalls {
    private final AssetLookup assets;

    public TagCalls(AssetLookup assets) {
        this.assets = assets;
    }

    public Future<Decided<TagList>> add(AdminCall call, TagChange body) {
        TagName tag = AssetLookup.tag(body.tag());
        return assets.existing(
                        call, AssetLookup.Name.of(body.on(), body.kind()), AssetLookup.MANAGE, AssetLookup.MANAGE)
                .compose(asset -> call.change(edit -> {
                    edit.authority().require(TagView.target(edit.state(), asset, AssetLookup.MANAGE));
                    if (edit.state().pathOf(asset.securable()).isEmpty()) {
                        throw Refusal.notFound("%s has just gone".formatted(body.on()));
                    }
                    TagEdits.tag(edit, tag, asset, body.column());
                    return describe(edit.authority().inquiry().in(edit.after()), asset);
                }));
    }

    /** It asks no upstream, and reaches tables and columns that are gone. */
    public static Future<Decided<TagList>> remove(AdminCall call, TagChange body) {
        TagName tag = AssetLookup.tag(body.tag());
        AssetLookup.Name name = AssetLookup.Name.of(body.on(), body.kind());
        String column = body.column();
        return call.change(edit -> {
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
                    : new TagList(TagView.nameOf(state, first), List.of());
        });
    }

    public Future<Decided<TagList>> show(AdminCall call, AssetQuery query) {
        return assets.existing(call, AssetLookup.Name.of(query.on(), query.kind()), Need.SEE, AssetLookup.MANAGE)
                .compose(asset -> call.inspect(authority -> {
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

    static List<CarriedTag> carried(AccessState state, TagView view, Asset asset) {
        return view.of(state.lastPathOf(asset.securable()), asset).stream()
                .map(carried -> new CarriedTag(
                        carried.tag().text(),
                        carried.column(),
                        state.tags().isRestricted(carried.tag()),
                        carried.via().size() == 1,
                        carried.via()))
                .toList();
    }

    private static TagList describe(Inquiry inquiry, Asset asset) {
        return new TagList(
                TagView.nameOf(inquiry.state(), asset), carried(inquiry.state(), new TagView(inquiry), asset));
    }
}
