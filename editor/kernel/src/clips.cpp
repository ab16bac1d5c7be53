#include "clips.h"

#include <xg/assets/library.h>
#include <xg/gameplay/field_clip.h>
#include <xg/render/spawn_model.h>

namespace xg::editor {

Entity Clips::Primary() const {
    return session.Selection().empty() ? Entity() : session.Tree().EntityOf(session.Selection().back());
}

Array<ClipView> Clips::Describe() const {
    const ecs::Entities entities(session.World().Id());
    const Pools& pools = session.World().Get<Pools>();
    Array<ClipView> views;
    ClipView& own = views.Push({});
    const FieldClip* clip = entities.Get<FieldClip>(Primary());
    for (const FieldTrack& track : pools.Read(clip ? clip->tracks : List<FieldTrack>())) {
        TrackView& view = own.tracks.Push({pools.Read(track.component), pools.Read(track.field)});
        for (const FieldKey& key : pools.Read(track.keys)) own.length = Max(own.length, view.times.Push(key.time));
    }
    if (const ModelInstance* instance = entities.Get<ModelInstance>(Primary()); instance && instance->model)
        if (const Handle<const Model> model = session.World().Get<AssetLibrary>().Request(instance->model);
            model.IsReady())
            for (const Clip& imported : model->clips) views.Push({imported.name, imported.duration});
    return views;
}

Result<> Clips::Preview(StringView clip, float time) {
    if (session.Game()) return Fail(Code::InvalidState, "stop the game to preview a clip");
    if (clip.empty() && !ecs::Entities(session.World().Id()).Has<FieldClip>(Primary())) return {};
    isPreviewing = true;
    session.NoteWorldChanged();
    if (!clip.empty()) return PoseModel(session.World(), Primary(), clip, time);
    return Check(xg_field_clip_pose(session.World().Id(), session.Types().Id(), Primary(), time));
}

Result<> Clips::EndPreview() { return std::exchange(isPreviewing, false) ? session.ShowDocument() : Result<>(); }

Result<> Clips::AddKey(StringView component, StringView field, float time) {
    XG_TRY_ASSIGN(const TypeSchema* type, properties.TypeNamed(component));
    const std::string whole = properties.Read(Primary(), *type);
    const json::View value = json::Find(whole, json::SplitFieldPath(field));
    if (value.empty()) return Fail(Code::NotFound, "the selected entity has no {} with a field {}", component, field);
    // Tries the value on a sample, since a running game cannot apply a key that names an entity or is inside a List.
    DynamicObject sample(*type);
    const TypeDesc* leaf = type->desc;
    void* target = xg_object_find(&leaf, sample.Data(), field);
    const JsonOptions options{.pools = session.World().Get<Pools>().Id()};
    if (!target || leaf->kind == Kind::Entity || xg_json_read(leaf, target, value, &options) != Code::Ok)
        return Fail(Code::Unsupported, "{} cannot be keyed: it names an entity, or is inside a list", field);
    return SetKey(type->info.name, field, time, value);
}

Result<> Clips::RemoveKey(StringView component, StringView field, float time) {
    return SetKey(component, field, time, {});
}

Result<> Clips::SetKey(StringView component, StringView field, float time, std::string_view value) {
    if (!(time >= 0 && IsFinite(time))) return Fail(Code::InvalidArgument, "a key cannot be at {} seconds", time);
    return session.Edit(
        value.empty() ? "Remove key" : "Add key", Session::Shown::ByLoading, [&](Document& document) -> Result<> {
            const std::string id = session.Tree().IdOf(Primary());
            const size_t entry = document.EntryOf(id);
            if (entry == Document::kNone) return Fail(Code::InvalidState, "select the entity to animate");

            const Pools& pools = session.World().Get<Pools>();
            const FieldClip* clip = ecs::Entities(session.World().Id()).Get<const FieldClip>(Primary());
            std::map<std::pair<std::string, std::string>, std::map<float, std::string>> tracks;
            for (const FieldTrack& track : pools.Read(clip ? clip->tracks : List<FieldTrack>()))
                for (const FieldKey& key : pools.Read(track.keys))
                    tracks[{Str(pools.Read(track.component)), Str(pools.Read(track.field))}][key.time] =
                        Str(pools.Read(key.value));
            tracks[{Str(component), Str(field)}][time] = value;

            String list;
            for (const auto& [target, keys] : tracks) {
                String written;
                for (const auto& [at, text] : keys)
                    if (!text.empty())
                        written += Format(R"({}{{"time": {}, "value": {}}})", written.empty() ? "" : ", ", at,
                                          json::Quote(text));
                if (!written.empty())
                    list +=
                        Format("{}\n          {{\"component\": {}, \"field\": {}, \"keys\": [{}]}}",
                               list.empty() ? "" : ",", json::Quote(target.first), json::Quote(target.second), written);
            }
            json::Path place = properties.PlaceOf(id, TypeName<FieldClip>());
            place.emplace_back("tracks");
            document.Set(entry, json::Set(document.Entry(entry), place, Str(Format("[{}\n        ]", list))));
            return {};
        });
}

} // namespace xg::editor
