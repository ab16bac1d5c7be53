// A scene file's text, split into its entries, with the history of changes to them. Edits change the text, and the
// world is loaded from it. So undo needs no types, survives a reload of the code, and gives the file back byte for
// byte.
#pragma once

#include "json_text.h"

#include <map>
#include <unordered_map>

namespace xg::editor {

/// A file or folder's old and new path, from the project's folder.
struct FileMove {
    std::string from, to;
};

class Document {
public:
    static constexpr size_t kNone = SIZE_MAX;
    static constexpr size_t kMaxSteps = 10'000;

    struct Change {
        std::string before, after; ///< empty where the entry does not exist
    };
    struct Step {
        std::string label;
        std::map<size_t, Change> changes; ///< by entry
        FileMove move;                    ///< a file move that belongs to this step; the caller performs it

        bool empty() const { return changes.empty() && move.from.empty(); }
    };

    Document() = default;
    /// From a scene that is known to load. Entries with no id are given one.
    explicit Document(std::string_view file);

    std::string Text() const;
    /// One entry for each line of a new file, for a prefab.
    static std::string FileOf(const std::vector<std::string>& entries);
    static std::string NewId();

    /// Entries never move: one that is deleted is left empty.
    size_t EntryCount() const { return entries.size(); }
    const std::string& Entry(size_t index) const { return entries[index].text; }
    const std::string& IdOf(size_t index) const { return entries[index].id; }
    /// The entry of an entity, or of the instance that it is part of.
    size_t EntryOf(std::string_view id) const;

    // An edit is any number of these, and then Keep or Reject.
    void Set(size_t index, std::string text);
    void Append(std::string text);
    void NoteMove(FileMove move) { edit.move = std::move(move); }
    bool IsEdited() const { return !edit.empty(); }
    void Keep(std::string_view label);
    void Reject();

    /// Makes one step of the edits kept since the last. False if they came to nothing.
    bool EndStep();
    void RejectStep();
    bool HasOpenStep() const { return !open.empty(); }

    /// Null when there is none.
    const Step* NextUndo() const { return done.empty() ? nullptr : &done.back(); }
    const Step* NextRedo() const { return undone.empty() ? nullptr : &undone.back(); }
    void Undo();
    void Redo();

private:
    struct Slot {
        std::string lead, text, trail; ///< `trail` is what lies between the entry and its comma
        std::string id;
    };

    void Put(size_t index, std::string text);
    void Apply(const Step& step, std::string Change::* side);

    std::string head, tail, lineBreak = "\n", newLead;
    bool hasTrailingComma = false, wasEmpty = false;
    std::vector<Slot> entries;
    std::unordered_map<std::string, size_t> entryById;
    Step edit, open;
    std::vector<Step> done, undone;
};

} // namespace xg::editor
