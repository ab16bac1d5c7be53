// Reads a scene file into a Blueprint, in one streaming pass. It goes on after anything but a syntax error.
#include "library.h"
#include "link.h"

#include <algorithm>
#include <platform/internal/confinement.h>

namespace xg::scene {
namespace {

using internal::JsonReader;
using JsonToken = JsonReader::Token;

enum class Member : uint32_t { Name, Parent, Components, Id, Prefab, Overrides };
constexpr StringView kMembers[] = {"name", "parent", "components", "id", "prefab", "overrides"};
constexpr size_t kOverrideMembers = 3;
constexpr StringView kFileMembers[] = {"version", "entities"};

/// Unrolled, so that each comparison is with a constant.
template <size_t... kIndex>
uint32_t IndexOfMember(std::string_view key, std::index_sequence<kIndex...>) {
    uint32_t index = 0;
    (void)((key != std::string_view(kMembers[kIndex]) && ++index) && ...);
    return index;
}

class Parser {
public:
    /// `knownMissing` has the ids that an earlier pass found to lead nowhere.
    Parser(Blueprint& result, Library& files, Problems& found, const std::set<Key>& knownMissing)
        : blueprint(result), reader(*result.reader), library(files), problems(found), missing(knownMissing) {}

    /// Returns what each reference names.
    LargeVector<Mention> Run() {
        const auto warn = [this](StringView message) { problems.Add(Code::Ok, message); };
        const auto report = [this](StringView message) { problems.Add(Code::InvalidData, message); };
        const auto readEntity = [this](StringView id, Entity* entity) {
            // A string with an escape in it lies outside the text.
            const size_t inside =
                reinterpret_cast<uintptr_t>(id.data()) - reinterpret_cast<uintptr_t>(reader.Text().data());
            *entity =
                Blueprint::Refer(AddReference(id, inside < reader.Text().size() ? inside - 1 : reader.KeyPlace()));
            return Code::Ok;
        };
        reader.options.warn = warn;
        reader.options.report = report;
        reader.options.readEntity = readEntity;
        reader.options.pools = blueprint.pools.Id();
        ReadFile();
        if (const Result<> end = reader.Finish(); !end) problems.Add(end.GetCode(), end.Message());
        reader.options = {.file = reader.options.file};
        return std::move(mentions);
    }

private:
    struct KnownLoader {
        StringView name;
        Instance<ComponentLoader> loader;
        const void* identity;
    };

    void Refuse(size_t place, StringView message, Code code = Code::InvalidData) {
        if (reader.Ok()) problems.Add(code, reader.Describe(place, message));
    }

    /// Returns false.
    bool Stop(size_t place, StringView message, Code code) {
        Refuse(place, message, code);
        return reader.Fail(place, message, code);
    }

    /// Skips a value of another kind.
    bool Expect(JsonToken token, const char* what) {
        if (reader.Peek() == token) return true;
        const size_t place = reader.ValuePlace();
        reader.Skip();
        Refuse(place, Format("expected {}", what));
        return false;
    }

    void SkipDuplicate(StringView key) {
        Refuse(reader.KeyPlace(), Format("duplicate key \"{}\"", key));
        reader.Skip();
    }

    bool TakeNull() {
        if (reader.Peek() != JsonToken::Null) return false;
        reader.Skip();
        return true;
    }

    void ReadFile() {
        const size_t start = reader.ValuePlace();
        if (!Expect(JsonToken::Object, "an object with \"version\" and \"entities\"")) return;
        bool hasVersion = false, hasEntities = false;
        StringView key;
        for (const auto scope = reader.BeginObject(); reader.NextKey(scope, key);) {
            if (key != "version" && key != "entities") {
                reader.WarnUnknownKey(key, kFileMembers);
                reader.Skip();
            } else if (std::exchange(key == "version" ? hasVersion : hasEntities, true)) {
                SkipDuplicate(key);
            } else {
                key == "version" ? ReadVersion() : ReadEntries();
            }
        }
        if (!hasVersion) Refuse(start, Format("the key \"version\" is missing; this format is {}", kSceneVersion));
        if (!hasEntities) Refuse(start, "the key \"entities\" is missing");
    }

    void ReadVersion() {
        const size_t place = reader.ValuePlace();
        uint32_t version = kSceneVersion;
        if (reader.Read(version) && version != kSceneVersion)
            Stop(place, Format("this is format {}, and the engine reads format {}", version, kSceneVersion),
                 Code::VersionMismatch);
    }

    void ReadEntries() {
        if (!Expect(JsonToken::Array, "an array of entities")) return;
        blueprint.listBegin = static_cast<uint32_t>(reader.ValuePlace() + 1);
        for (const auto scope = reader.BeginArray(); reader.NextItem(scope);) {
            if (problems.HasEnough()) Stop(reader.ValuePlace(), "too many problems", Code::LimitExceeded);
            if (blueprint.entries.size() == kSampleEntries) ReserveForRest();
            if (!HasRoomFor(1, reader.ValuePlace())) return;
            if (Expect(JsonToken::Object, "an entity, as an object")) ReadEntry();
        }
    }

    /// Guesses from the first entries, which spares a large scene the copying that growth would cost.
    static constexpr size_t kSampleEntries = 256;
    void ReserveForRest() {
        const size_t scale = reader.Text().size() / reader.ValuePlace() * 5 / 4 + 2;
        const auto reserve = [&](auto& list) {
            list.reserve(std::min<size_t>(list.size() * scale, kMaxSceneEntities * 2));
        };
        reserve(blueprint.entries);
        reserve(blueprint.nodes);
        reserve(blueprint.parts);
        reserve(blueprint.references);
        reserve(mentions);
    }

    bool HasRoomFor(size_t count, size_t place) {
        return blueprint.nodes.size() + count <= kMaxSceneEntities ||
               Stop(place, Format("the scene has more than {} entities", kMaxSceneEntities), Code::LimitExceeded);
    }

    /// Calls read(member) for each known key of an entry or an override.
    template <class Read>
    void ForEachMember(uint32_t node, Span<const StringView> known, const Read& read) {
        uint32_t seen = 0;
        StringView key;
        for (const auto scope = reader.BeginObject(); reader.NextKey(scope, key);) {
            const auto index = IndexOfMember(key, std::make_index_sequence<std::size(kMembers)>());
            if (index >= known.size()) {
                reader.WarnUnknownKey(key, known);
                blueprint.unknowns[node].keys.Push({{}, key, reader.ReadRaw()});
            } else if (std::exchange(seen, seen | 1 << index) & 1 << index) {
                SkipDuplicate(key);
            } else {
                read(static_cast<Member>(index));
            }
        }
    }

    void ReadEntry() {
        const auto node = static_cast<uint32_t>(blueprint.nodes.size());
        const auto begin = static_cast<uint32_t>(reader.ValuePlace());
        blueprint.nodes.push_back({.source = static_cast<uint32_t>(blueprint.entries.size()),
                                   .firstPart = static_cast<uint32_t>(blueprint.parts.size())});
        blueprint.entries.push_back({.node = node, .begin = begin});

        // Other keys modify the prefab, so if any came before "prefab", the entry is read a second time.
        bool namesPrefab = false, mustReread = false, changedNode = false;
        size_t overridesPlace = 0;
        ForEachMember(node, kMembers, [&](Member member) {
            if (member == Member::Id) return ReadId(node);
            if (member == Member::Prefab) {
                namesPrefab = true;
                mustReread = changedNode;
                ReadPrefab();
                return;
            }
            changedNode = true;
            if (member == Member::Overrides) overridesPlace = reader.KeyPlace();
            if (mustReread) {
                reader.Skip();
            } else {
                ReadMember(node, member);
            }
        });
        if (overridesPlace && !namesPrefab) Refuse(overridesPlace, "there are \"overrides\" but no \"prefab\"");
        if (blueprint.entries.back().id.empty()) blueprint.nodes[node].key = HashName(blueprint.PathOf(node));
        if (mustReread && reader.Ok()) {
            reader.Seek(begin);
            blueprint.unknowns.erase(node);
            ForEachMember(node, kMembers, [&](Member member) {
                if (member == Member::Id || member == Member::Prefab) {
                    reader.Skip();
                } else {
                    ReadMember(node, member);
                }
            });
        }
    }

    void ReadId(uint32_t node) {
        const size_t place = reader.ValuePlace();
        if (!Expect(JsonToken::String, "an id, as a string")) return;
        const StringView id = reader.ReadString();
        if (id.empty() || id[0] == '#' || std::memchr(id.data(), '/', id.size()))
            return Refuse(place, "an id cannot be empty, begin with '#' or contain '/'");
        blueprint.entries.back().id = id;
        blueprint.entries.back().idPlace = static_cast<uint32_t>(place);
        blueprint.nodes[node].key = HashName(id);
    }

    void ReadPrefab() {
        const size_t place = reader.ValuePlace();
        if (!Expect(JsonToken::String, "the path of a scene file")) return;
        const StringView path = reader.ReadString();
        if (!reader.Ok()) return;
        if (!internal::StaysInside(path)) return Refuse(place, Format("\"{}\" is outside the project", path));
        const Result<SharedBlueprint> prefab = library.Prefab(path, problems);
        if (!prefab) return Refuse(place, prefab.Message(), prefab.GetCode());
        if ((*prefab)->depth >= kMaxPrefabDepth)
            return Refuse(place, Format("prefabs are nested more than {} deep", kMaxPrefabDepth), Code::LimitExceeded);
        if (HasRoomFor((*prefab)->nodes.size() - 1, place)) blueprint.Expand(*prefab);
    }

    void ReadMember(uint32_t index, Member member) {
        Node& node = blueprint.nodes[index];
        if (member == Member::Components) return ReadComponents(index);
        if (member == Member::Overrides) return ReadOverrides(index);
        const size_t place = reader.ValuePlace();
        if (TakeNull()) {
            if (member == Member::Name) {
                node.name = {};
            } else {
                node.parent = kNone;
            }
        } else if (Expect(JsonToken::String,
                          member == Member::Name ? "a name, as a string" : "an entity's id, or null")) {
            const StringView text = reader.ReadString();
            if (member == Member::Name) {
                node.name = text;
            } else {
                node.parent = AddReference(text, place);
            }
        }
    }

    uint32_t AddReference(StringView id, size_t place) {
        const Key key = KeyOf(id);
        if (!missing.empty() && missing.contains(key))
            reader.Warn(place, Format("no entity has the id \"{}\", so this reference is null", id));
        const auto reference = static_cast<uint32_t>(blueprint.references.size());
        blueprint.references.push_back(kNone);
        mentions.push_back({key, reference, static_cast<uint32_t>(place)});
        return reference;
    }

    const KnownLoader& LoaderFor(StringView name) {
        // Entities tend to list the same components in the same order.
        for (size_t tried = 0; tried < loaders.size(); ++tried) {
            lastLoader = lastLoader + 1 < loaders.size() ? lastLoader + 1 : 0;
            if (std::string_view(loaders[lastLoader].name) == std::string_view(name)) return loaders[lastLoader];
        }
        if (loaders.size() == kMaxComponentNames)
            Stop(reader.KeyPlace(), Format("the file names more than {} kinds of component", kMaxComponentNames),
                 Code::LimitExceeded);
        Instance<ComponentLoader> loader = CreateLoader(library.Loaders(), name, blueprint);
        const void* identity = loader->Identity();
        return loaders.emplace_back(KnownLoader{name, std::move(loader), identity});
    }

    void ReadComponents(uint32_t index) {
        if (!Expect(JsonToken::Object, "an object whose keys are component names")) return;
        Node& node = blueprint.nodes[index];
        LargeVector<Part>& parts = blueprint.parts;
        if (node.firstPart + node.partCount != parts.size()) {
            const uint32_t old = std::exchange(node.firstPart, static_cast<uint32_t>(parts.size()));
            for (uint32_t i = 0; i < node.partCount; ++i) parts.push_back(parts[old + i]);
        }
        const auto refuse = [this](size_t place, StringView message) { Refuse(place, message); };
        const LoadTarget target{blueprint, reader, index, refuse};
        loaded.clear();
        StringView name;
        for (const auto scope = reader.BeginObject(); reader.NextKey(scope, name);) {
            const KnownLoader& known = LoaderFor(name);
            if (std::find(loaded.begin(), loaded.end(), known.identity) != loaded.end()) {
                SkipDuplicate(name);
            } else {
                loaded.push_back(known.identity);
                known.loader->Load(target);
            }
        }
    }

    void ReadOverrides(uint32_t instance) {
        const Blueprint* prefab = blueprint.nodes[instance].prefab;
        if (!prefab) {
            reader.Skip();
            return;
        }
        if (!Expect(JsonToken::Object, "an object whose keys are ids in the prefab")) return;
        std::set<std::string_view> seen;
        StringView path;
        for (const auto scope = reader.BeginObject(); reader.NextKey(scope, path);) {
            const uint32_t target = prefab->Find(KeyOf(path));
            if (!seen.insert(path).second) {
                SkipDuplicate(path);
            } else if (target == kNone || prefab->nodes[target].removed) {
                KeepStrayOverride(instance, path);
            } else if (target == prefab->root) {
                Refuse(reader.KeyPlace(), "this is the prefab's root: change it beside \"prefab\" instead");
                reader.Skip();
            } else {
                ReadOverride(blueprint.Inside(instance, target));
            }
        }
    }

    void ReadOverride(uint32_t node) {
        if (TakeNull())
            blueprint.nodes[node].removed = true;
        else if (Expect(JsonToken::Object, "an object, or null to remove the entity"))
            ForEachMember(node, {kMembers, kOverrideMembers}, [&](Member member) { ReadMember(node, member); });
    }

    void KeepStrayOverride(uint32_t instance, StringView path) {
        const Blueprint& prefab = *blueprint.nodes[instance].prefab;
        std::vector<std::string> paths;
        for (uint32_t node = 0; node < std::min<size_t>(prefab.nodes.size(), kMaxSuggested); ++node)
            if (!prefab.nodes[node].removed) paths.push_back(prefab.PathOf(node));
        reader.WarnUnknownKey(path, std::vector<StringView>(paths.begin(), paths.end()));
        blueprint.unknowns[instance].overrides.Push({{}, path, reader.ReadRaw()});
    }

    static constexpr size_t kMaxComponentNames = 4096;
    static constexpr size_t kMaxSuggested = 256;

    Blueprint& blueprint;
    JsonReader& reader;
    Library& library;
    Problems& problems;
    const std::set<Key>& missing;
    LargeVector<Mention> mentions;
    std::vector<KnownLoader> loaders;
    size_t lastLoader = 0;
    std::vector<const void*> loaded;
};

} // namespace

bool ParseScene(Blueprint& blueprint, Library& library, Problems& problems) {
    const size_t earlierErrors = problems.ErrorCount();
    blueprint.file = library.FileOf(blueprint.path);
    const auto parse = [&](Blueprint& into, const std::set<Key>& missing) {
        into.reader = std::make_unique<JsonReader>(blueprint.bytes, JsonOptions{.file = blueprint.file});
        return Parser(into, library, problems, missing).Run();
    };
    const LargeVector<Mention> mentions = parse(blueprint, {});
    if (!blueprint.reader->Ok()) return false;

    // Only the reader knows a reference's field path, so a second pass writes the warnings about dead ones.
    if (const std::set<Key> missing = Link(blueprint, mentions, problems); !missing.empty()) {
        Blueprint discarded;
        parse(discarded, missing);
    }
    return problems.ErrorCount() == earlierErrors;
}

} // namespace xg::scene
