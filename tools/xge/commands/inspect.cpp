#include "asset_files.h"
#include "command.h"
#include "recordings.h"

#include <xg/assets/importer.h>
#include <xg/platform/file.h>
#include <xg/platform/module.h>
#include <xg/runtime/save_slots.h>
#include <xg/runtime/timeline.h>

#include <cmath>

namespace xg::tool {
namespace {

String QuotedName(StringView text) {
    String quoted = "\"";
    for (const char c : text) {
        if (static_cast<uint8_t>(c) < ' ') {
            quoted += Format("\\u{}", Format("{:x}", uint64_t(c)).View().Slice(12));
        } else {
            quoted += Format("{}{}", c == '"' || c == '\\' ? "\\" : "", c);
        }
    }
    return quoted += "\"";
}

/// Named values, each already in JSON form.
class Description {
public:
    void Add(StringView key, const auto& value) { rows.Push({key, Format("{}", value)}); }
    void AddText(StringView key, StringView text) { Add(key, QuotedName(text)); }
    void AddList(StringView key, const auto& items, auto toJson) {
        String list;
        for (const auto& item : items) list += Format("{}{}", list.empty() ? "" : ", ", toJson(item));
        Add(key, Format("[{}]", list));
    }

    String AsJson() const {
        String text;
        for (const Row& row : rows)
            text += Format("{}\n  {}: {}", text.empty() ? "{" : ",", QuotedName(row.key), row.value);
        return text += "\n}\n";
    }
    String AsText() const {
        String text;
        for (const Row& row : rows) text += Format("{}: {}\n", row.key, row.value);
        return text;
    }

private:
    struct Row {
        String key, value;
    };
    Array<Row> rows;
};

void Describe(const ModelSummary& summary, Description& out) {
    out.AddText("kind", "model");
    out.Add("triangles", summary.triangles);
    out.Add("materials", summary.materials);
    out.Add("animations", summary.animations);
    out.Add("skins", summary.skins);
    out.Add("morph_targets", summary.morphTargets);
    out.Add("meshes", summary.meshes);
    out.Add("nodes", summary.nodes);
    out.Add("cameras", summary.cameras);
    out.AddList("unsupported_extensions", summary.missingExtensions, QuotedName);
}

void Describe(const Texture& texture, Description& out) {
    out.AddText("kind", "texture");
    out.Add("width", texture.width);
    out.Add("height", texture.height);
    out.Add("mips", texture.mipCount);
}

void Describe(const Environment& environment, Description& out) {
    out.AddText("kind", "environment");
    out.Add("width", environment.width);
    out.Add("height", environment.height);
}

void Describe(const Material& material, Description& out) {
    out.AddText("kind", "material");
    Array<StringView> textures;
    for (const auto map : kMaterialMaps)
        if ((material.*map).texture) textures.Push((material.*map).texture.Name());
    for (const ExtraMap& map : material.extraMaps) textures.Push(map.binding.texture.Name());
    out.AddList("textures", textures, QuotedName);
    if (material.vertexShader) out.AddText("vertexShader", material.vertexShader.Name());
    if (material.shader) out.AddText("shader", material.shader.Name());
}

void Describe(const Shader& shader, Description& out) {
    out.AddText("kind", "shader");
    out.Add("bytes", shader.code.size());
}

void Describe(const Font& font, Description& out) {
    out.AddText("kind", "font");
    out.AddText("family", font.family);
}

/// Takes a file's assets one by one, the main one first.
class Inspector {
public:
    Inspector(const AssetLibrary& library, Description& out) : library(library), out(out) {}

    Result<> Visit(AssetId id, AssetKind kind) {
        const bool isMain = std::exchange(isFirst, false);
        if (isMain && kind == kAssetKind<Model>) {
            XG_TRY_ASSIGN(model, library.Load(AssetRef<Model>(id)));
            return {};
        }
        if (model && kind == kAssetKind<Mesh>) return CountMesh(id);
        summary.materials += kind == kAssetKind<Material>;
        if (model || !isMain) return {};
        if (kind == kAssetKind<Material>) return DescribeAs<Material>(id);
        if (kind == kAssetKind<Texture>) return DescribeAs<Texture>(id);
        if (kind == kAssetKind<Environment>) return DescribeAs<Environment>(id);
        if (kind == kAssetKind<Shader>) return DescribeAs<Shader>(id);
        if (kind == kAssetKind<Font>) return DescribeAs<Font>(id);
        return DescribeByKind(id, kind);
    }

    void Finish() {
        if (!model) return;
        summary.animations = static_cast<uint32_t>(model->clips.size());
        summary.skins = static_cast<uint32_t>(model->skins.size());
        summary.nodes = static_cast<uint32_t>(model->nodes.size());
        summary.cameras = static_cast<uint32_t>(model->cameras.size());
        Describe(summary, out);
        out.Add("lights", model->lights.size());
        out.AddList("clips", model->clips, [](const Clip& clip) {
            return Format("{{\"name\": {}, \"seconds\": {}}}", QuotedName(clip.name), clip.duration);
        });
        if (const Vec3 size = model->bounds.max - model->bounds.min; IsFinite(size))
            out.Add("size", Format("[{}, {}, {}]", size.x, size.y, size.z));
    }

private:
    template <class T>
    Result<> DescribeAs(AssetId id) {
        XG_TRY_ASSIGN(const Handle<const T> asset, library.Load(AssetRef<T>(id)));
        Describe(*asset, out);
        return {};
    }

    Result<> DescribeByKind(AssetId id, AssetKind kind) {
        const auto number = [&](StringView key, double value) {
            out.Add(key, std::isfinite(value) ? Format("{}", value) : String("null"));
        };
        const auto text = [&](StringView key, StringView value) { out.AddText(key, value); };
        const AssetFacts facts{.number = number, .text = text};
        return Check(xg_assets_inspect(library.Id(), kind, id, &facts));
    }

    Result<> CountMesh(AssetId id) {
        XG_TRY_ASSIGN(const Handle<const Mesh> mesh, library.Load(AssetRef<Mesh>(id)));
        ++summary.meshes;
        summary.morphTargets |= !mesh->morphWeights.empty();
        for (const Primitive& primitive : mesh->primitives)
            if (primitive.topology == Topology::Triangles) summary.triangles += primitive.lods[0].indexCount / 3;
        return {};
    }

    const AssetLibrary& library;
    Description& out;
    Handle<const Model> model;
    ModelSummary summary;
    bool isFirst = true;
};

/// For a glTF file that needs an extension we lack: what it declares.
Result<> DescribeUnsupported(StringView path, Description& out) {
    XG_TRY_ASSIGN(const Array<uint8_t> source, ReadFile(path));
    XG_TRY_ASSIGN(const Module module, Module::Load("import"));
    XG_TRY_ASSIGN(const Importer* importer, module.Find<Importer>());
    ModelSummary summary;
    XG_TRY(importer->summarizeGltf(source, &summary));
    if (summary.missingExtensions.empty()) return Fail(Code::Unsupported, "no extension is missing");
    Describe(summary, out);
    return {};
}

Outcome InspectRecording(StringView file, const Arguments& arguments) {
    if (arguments.Has("--tick")) {
        if (arguments.Has("--json")) return Outcome::WrongUsage("--tick prints lines of text, and not --json");
        String values;
        XG_TRY(xg_recording_list_values(file, arguments.Integer("--tick"), &values));
        Print(values);
        return {};
    }
    XG_TRY_ASSIGN(const RecordingInfo info, DescribeRecording(file));
    Description out;
    out.AddText("file", file);
    out.AddText("kind", "recording");
    out.AddText("project", info.project);
    out.AddText("engine", info.engineVersion);
    out.Add("seed", info.seed);
    out.Add("tick_rate", info.tickRate);
    out.Add("first_tick", info.first);
    out.Add("ticks", info.last - info.first);
    out.AddList("snapshots", info.snapshots, [](uint64_t tick) { return tick; });
    out.AddText("damage", info.damage);
    Print(arguments.Has("--json") ? out.AsJson() : out.AsText());
    return {};
}

Outcome InspectSave(StringView file, const Arguments& arguments) {
    XG_TRY_ASSIGN(const SlotInfo info, DescribeSave(file));
    Description out;
    out.AddText("file", file);
    out.AddText("kind", "saved game");
    out.Add("time", info.time);
    out.AddText("date", info.date);
    out.Add("play_seconds", info.playTime);
    out.AddText("summary", info.summary);
    out.Add("thumbnail", info.hasThumbnail);
    Print(arguments.Has("--json") ? out.AsJson() : out.AsText());
    return {};
}

Outcome RunInspect(const Arguments& arguments) {
    const StringView file = arguments.Operand(0);
    if (IsRecording(file) || arguments.Has("--tick")) return InspectRecording(file, arguments);
    if (file.EndsWith(".save") || file.EndsWith(".save.previous")) return InspectSave(file, arguments);
    XG_TRY_ASSIGN(const PluginCatalog catalog, OpenCatalogForAssets(file));
    const AssetPath path = IsForeignScene(catalog, file) ? PathFromTop(file) : AssetPath(file);
    const AssetLibrary library({.root = path.root});
    XG_TRY(library.AddKindsOf(catalog.AssetKinds().Id()));
    Description description;
    description.AddText("file", file);

    Inspector inspector(library, description);
    Result<> visited;
    const Result<> listed = library.List(path.name, [&](AssetId id, AssetKind kind) {
        if (visited) visited = inspector.Visit(id, kind);
    });
    if (listed.GetCode() != Code::Unsupported || !DescribeUnsupported(file, description)) XG_TRY(listed);
    XG_TRY(visited);
    inspector.Finish();
    Print(arguments.Has("--json") ? description.AsJson() : description.AsText());
    return {};
}

} // namespace

Command InspectCommand() {
    return {.name = "inspect",
            .summary = "describe an asset, such as a model or a texture, a recording or a save",
            .operands = "FILE",
            .options = {Option::Flag("--json", "print one JSON object"),
                        Option::Integer("--tick", "print a recording's snapshot at or before this tick")},
            .run = RunInspect,
            .example = "fox.glb --json"};
}

} // namespace xg::tool
