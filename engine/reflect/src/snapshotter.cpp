#include "snapshot_data.h"

#include <reflect/internal/sections.h>
#include <xg/base/log.h>
#include <xg/reflect/last_section.h>
#include <xg/reflect/optional_section.h>

using namespace xg;
using namespace xg::internal;

namespace {

using Mode = SnapshotData::Mode;

class Section {
public:
    explicit Section(const SnapshotSection& given) : name(given.name) {
        std::memcpy(static_cast<void*>(&table), &given, std::min<size_t>(given.size, sizeof(table)));
    }
    Section(const Section&) = delete;
    Section& operator=(const Section&) = delete;
    ~Section() {
        if (table.destroy) table.destroy(table.self);
    }

    Result<> Outcome(Code code) const {
        if (code == Code::Ok) return {};
        return Fail(code, "snapshot section \"{}\": {}", name, xg_error_message());
    }

    Result<> CheckVersion(const SectionData& stored) const {
        if (stored.version <= table.version) return {};
        return Fail(Code::VersionMismatch, "snapshot section \"{}\" has version {}, and this build reads up to {}",
                    name, stored.version, table.version);
    }

    String name;
    SnapshotSection table;
    bool (*isEmpty)(const void* self) = nullptr; ///< only an optional section has this
    bool isLast = false;
};

class SectionList {
public:
    SectionList() = default;
    SectionList(const SectionList&) = delete;
    SectionList& operator=(const SectionList&) = delete;
    ~SectionList() {
        while (!sections.empty()) sections.pop_back();
    }

    Result<> Add(std::unique_ptr<Section> section) {
        const SnapshotSection& table = section->table;
        if (section->name.empty() || !table.capture || !table.commit)
            return Fail(Code::InvalidArgument, "a snapshot section needs a name, a capture and a commit");
        if (Find(section->name))
            return Fail(Code::AlreadyExists, "there is already a snapshot section named \"{}\"", section->name);
        if (sections.size() == kMaxSnapshotSections)
            return Fail(Code::LimitExceeded, "a snapshot has at most {} sections", kMaxSnapshotSections);
        auto place = sections.end();
        while (!section->isLast && place != sections.begin() && place[-1]->isLast) --place;
        sections.insert(place, std::move(section));
        return {};
    }

    template <class Predicate>
    size_t RemoveIf(Predicate predicate) {
        return std::erase_if(sections, [&](const std::unique_ptr<Section>& section) { return predicate(*section); });
    }

    Result<> Capture(SnapshotId id, SnapshotData& snapshot, Mode mode) const {
        if (snapshot.mode != Mode::Idle) return Fail(Code::InvalidState, "the snapshot is being captured");
        // What the old state retains goes only after the new one has, so that nothing unloads just to load again.
        snapshot.outgoing.swap(snapshot.retained);
        snapshot.BeginCapture(mode);
        const SnapshotWriter writer{id, mode == Mode::Hashing};
        Result<> result;
        for (size_t index = 0; result && index < sections.size(); ++index) {
            const Section& section = *sections[index];
            if (section.isEmpty && section.isEmpty(section.table.self)) continue;
            snapshot.BeginSection(section.name, section.table.version);
            const uint64_t emptyHash = snapshot.sections.back().hashSoFar;
            result = section.Outcome(section.table.capture(section.table.self, &writer));
            const SectionData& written = snapshot.sections.back();
            if (section.isLast && written.recordCount == 0 && written.hashSoFar == emptyHash)
                snapshot.sections.pop_back();
        }
        snapshot.EndCapture();
        snapshot.outgoing.clear();
        if (!result) snapshot.Clear();
        return result;
    }

    Result<uint64_t> Hash() const {
        SnapshotData& data = *Snapshots::Find(scratch.Id());
        XG_TRY(Capture(scratch.Id(), data, Mode::Hashing));
        return data.Hash();
    }

    Result<> Restore(SnapshotId id, const SnapshotData& snapshot, const RestoreOptions& options) const {
        if (snapshot.mode != Mode::Idle) return Fail(Code::InvalidState, "the snapshot is being captured");
        if (snapshot.sections.empty() && !sections.empty()) return Fail(Code::InvalidArgument, "the snapshot is empty");
        XG_TRY(CheckSections(snapshot, options));
        return RestoreSome(sections, id, snapshot, options);
    }

    Result<> RestoreBetween(StringView first, StringView last, SnapshotId id, const RestoreOptions& options) const {
        const auto placeOf = [&](StringView name) {
            const auto isNamed = [&](const std::unique_ptr<Section>& section) { return section->name.View() == name; };
            return static_cast<size_t>(std::ranges::find_if(sections, isNamed) - sections.begin());
        };
        const SnapshotData& snapshot = *Snapshots::Find(id);
        const auto some =
            Span<const std::unique_ptr<Section>>(sections).Slice(0, placeOf(last)).Slice(placeOf(first) + 1);
        return RestoreSome(some, id, snapshot, options);
    }

    static Result<> RestoreSome(Span<const std::unique_ptr<Section>> some, SnapshotId id, const SnapshotData& snapshot,
                                const RestoreOptions& options) {
        for (const auto step : {&SnapshotSection::prepare, &SnapshotSection::commit}) {
            for (const std::unique_ptr<Section>& section : some) {
                const SectionData* stored = snapshot.FindSection(section->name);
                if ((!stored && !section->isEmpty && !section->isLast) || !(section->table.*step)) continue;
                SnapshotReader reader{id, UINT32_MAX, section->table.version, 0, snapshot.wasDecoded, options};
                if (stored) {
                    reader.section = static_cast<uint32_t>(stored - snapshot.sections.data());
                    reader.version = stored->version;
                    reader.recordCount = stored->recordCount;
                }
                XG_TRY(section->Outcome((section->table.*step)(section->table.self, &reader)));
            }
        }
        return {};
    }

    String NameOfFirst(FunctionRef<bool(const SnapshotSection&)> passes) const {
        for (const std::unique_ptr<Section>& section : sections)
            if (passes(section->table)) return section->name;
        return {};
    }

    const Section* Find(StringView name) const {
        for (const std::unique_ptr<Section>& section : sections)
            if (section->name.View() == name) return section.get();
        return nullptr;
    }

    bool isBusy = false;

private:
    Result<> CheckSections(const SnapshotData& snapshot, const RestoreOptions& options) const {
        for (const SectionData& stored : snapshot.sections) {
            const StringView name = snapshot.TextAt(stored.name);
            const Section* section = Find(name);
            if (!section && !options.dropUnknown)
                return Fail(Code::NotFound, "the snapshot has a section \"{}\", which nothing here can restore", name);
            if (!section) LogWarning("the snapshot's section \"{}\" is left out: nothing here can restore it", name);
            if (section) XG_TRY(section->CheckVersion(stored));
        }
        return {};
    }

    std::vector<std::unique_ptr<Section>> sections;
    Snapshot scratch;
};

using Snapshotters = Handles<SnapshotterId, SectionList>;

Code Busy() { return Fail(Code::InvalidState, "a section cannot use its own Snapshotter"); }

template <class Work>
Code WithSections(SnapshotterId id, Work&& work) {
    return Snapshotters::With(id, [&](SectionList& list) {
        if (std::exchange(list.isBusy, true)) return Busy();
        const Code code = Guard([&] { return work(list); });
        list.isBusy = false;
        return code;
    });
}

} // namespace

String xg::internal::FindSection(SnapshotterId snapshotter, FunctionRef<bool(const SnapshotSection&)> passes) {
    const SectionList* list = Snapshotters::Find(snapshotter);
    return list ? list->NameOfFirst(passes) : String();
}

Code xg::internal::CheckVersions(const Snapshotter& snapshotter, const Snapshot& snapshot) {
    const SnapshotData& data = *Snapshots::Find(snapshot.Id());
    for (const SectionData& stored : data.sections)
        if (const Section* section = Snapshotters::Find(snapshotter.Id())->Find(data.TextAt(stored.name)))
            XG_TRY(section->CheckVersion(stored));
    return Code::Ok;
}

Array<String> xg::internal::UnknownSections(const Snapshotter& snapshotter, const Snapshot& snapshot) {
    const SnapshotData& data = *Snapshots::Find(snapshot.Id());
    Array<String> unknown;
    for (const SectionData& stored : data.sections)
        if (!Snapshotters::Find(snapshotter.Id())->Find(data.TextAt(stored.name)))
            unknown.Push(data.TextAt(stored.name));
    return unknown;
}

Code xg::internal::RestoreBetween(Snapshotter& snapshotter, StringView first, StringView last, const Snapshot& snapshot,
                                  const RestoreOptions& options) {
    return WithSections(snapshotter.Id(),
                        [&](SectionList& list) { return list.RestoreBetween(first, last, snapshot.Id(), options); });
}

SnapshotterId xg_snapshotter_create() { return Snapshotters::Adopt(std::make_unique<SectionList>()); }

Code xg_snapshotter_destroy(SnapshotterId snapshotter) {
    XG_TRY(WithSections(snapshotter, [](SectionList&) {}));
    Snapshotters::Take(snapshotter);
    return Code::Ok;
}

Code xg_snapshotter_add(SnapshotterId snapshotter, const SnapshotSection* section) {
    auto adopted = std::make_unique<Section>(*section);
    return WithSections(snapshotter, [&](SectionList& list) { return list.Add(std::move(adopted)); });
}

Code xg_snapshotter_add_last(SnapshotterId snapshotter, const SnapshotSection* section) {
    auto adopted = std::make_unique<Section>(*section);
    adopted->isLast = true;
    return WithSections(snapshotter, [&](SectionList& list) { return list.Add(std::move(adopted)); });
}

Code xg_snapshotter_add_optional(SnapshotterId snapshotter, const SnapshotSection* section,
                                 bool (*isEmpty)(const void* self)) {
    auto adopted = std::make_unique<Section>(*section);
    adopted->isEmpty = isEmpty;
    return WithSections(snapshotter, [&](SectionList& list) { return list.Add(std::move(adopted)); });
}

Code xg_snapshotter_remove(SnapshotterId snapshotter, StringView name) {
    return WithSections(snapshotter, [&](SectionList& list) -> Result<> {
        if (list.RemoveIf([&](const Section& section) { return section.name.View() == name; })) return {};
        return Fail(Code::NotFound, "no snapshot section is named \"{}\"", name);
    });
}

Code xg_snapshotter_remove_owner(SnapshotterId snapshotter, uint64_t owner) {
    return WithSections(snapshotter, [&](SectionList& list) {
        list.RemoveIf([&](const Section& section) { return section.table.owner == owner; });
    });
}

Code xg_snapshotter_capture(SnapshotterId snapshotter, SnapshotId snapshot) {
    SnapshotData* data = Snapshots::Find(snapshot);
    if (!data) return Snapshots::Invalid();
    return WithSections(snapshotter, [&](SectionList& list) { return list.Capture(snapshot, *data, Mode::Capturing); });
}

Code xg_snapshotter_restore(SnapshotterId snapshotter, SnapshotId snapshot, const RestoreOptions* options) {
    const SnapshotData* data = Snapshots::Find(snapshot);
    if (!data) return Snapshots::Invalid();
    return WithSections(snapshotter, [&](SectionList& list) {
        return list.Restore(snapshot, *data, options ? *options : RestoreOptions());
    });
}

Code xg_snapshotter_hash(SnapshotterId snapshotter, uint64_t* hash) {
    return WithSections(snapshotter, [&](SectionList& list) -> Result<> {
        XG_TRY_ASSIGN(*hash, list.Hash());
        return {};
    });
}
