#include "rows.h"

#include "notation.h"

#include <algorithm>
#include <set>

namespace xg::data {
namespace {

bool IsNumber(const TypeDesc& type) { return type.kind >= Kind::Int8 && type.kind <= Kind::Double; }
bool IsSequence(const TypeDesc& type) {
    return type.kind == Kind::FixedArray || type.kind == Kind::Array || type.kind == Kind::List;
}

std::string Quoted(std::string_view text) { return std::string(ToJson(String(text), {.compact = true})->View()); }

std::vector<std::string_view> Split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> parts;
    while (!text.empty()) {
        const size_t end = std::min(text.find_first_of(separators), text.size());
        parts.push_back(Trim(text.substr(0, end)));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return parts;
}

/// By its name, or else by a name or former name that differs only in case and spaces.
template <class Item, class FormerNames>
const Item* FindLoosely(Span<const Item> items, std::string_view name, FormerNames formerNamesOf) {
    for (const Item& item : items)
        if (item.name == StringView(name)) return &item;
    const std::string folded = Fold(name);
    for (const Item& item : items)
        if (Fold(item.name) == folded) return &item;
    for (const Item& item : items)
        for (const std::string_view former : Split(formerNamesOf(item), ","))
            if (Fold(former) == folded) return &item;
    return nullptr;
}

/// Spells the text of a cell as JSON for a type. What does not fit becomes a string, for the JSON reader to refuse.
class Speller {
public:
    explicit Speller(const Notation& numbers) : notation(numbers) {}

    Result<std::string> Spell(const TypeDesc& type, std::string_view text, uint32_t depth = 0) const {
        if (IsNumber(type)) {
            XG_TRY_ASSIGN(const std::string number, notation.Read(text));
            if (text == "NaN") return Fail(Code::InvalidData, "NaN is not a number; for the default, empty the cell");
            return number.empty() ? Quoted(text) : number;
        }
        if (type.kind == Kind::Bool) return SpellTruth(text);
        if (type.kind != Kind::Enum && type.kind != Kind::Json && type.kind <= Kind::Text) return Quoted(text);
        if (text.starts_with('[') || text.starts_with('{')) return CheckedJson(text);
        if (type.kind == Kind::Json) return Guess(text);
        if (type.kind == Kind::Enum) return SpellEnum(type, text);
        if (depth < kMaxDepth && IsSequence(type)) return SpellList(*type.element, text, depth);
        if (HasAny(type.flags, TypeFlags::Tuple) && !type.fields.empty())
            return SpellList(*type.fields[0].type, text, depth);
        return Quoted(text);
    }

    Result<std::string> Guess(std::string_view text) const {
        if (const std::optional<bool> truth = ReadTruth(text)) return std::string(*truth ? "true" : "false");
        XG_TRY_ASSIGN(const std::string number, notation.Guess(text));
        return number.empty() ? Quoted(text) : number;
    }

private:
    /// So that a cell cannot close its own value, and set another field.
    static Result<std::string> CheckedJson(std::string_view text) {
        const Result<RawJson> json = FromJson<RawJson>(text, {.file = ""});
        if (json) return std::string(json->text.View());
        const StringView message = json.Message();
        return Fail(json.GetCode(), "the cell starts like JSON, but: {}", message.Slice(message.Find(": ") + 2));
    }

    static std::string SpellTruth(std::string_view text) {
        const std::string word = Fold(text);
        const std::optional<bool> truth = ReadTruth(text);
        if (truth ? *truth : word == "yes" || text == "1") return "true";
        return truth || word == "no" || text == "0" ? std::string("false") : Quoted(text);
    }

    static std::string SpellEnumerator(const TypeDesc& type, std::string_view text) {
        const bool isNumber = text.find_first_not_of("-0123456789") == std::string_view::npos;
        if (isNumber && FromJson<int64_t>(text)) return std::string(text);
        const Enumerator* found = FindLoosely(type.enumerators, text, [](auto& item) { return item.formerNames; });
        return Quoted(found ? std::string_view(found->name) : text);
    }

    static std::string SpellEnum(const TypeDesc& type, std::string_view text) {
        if (!HasAny(type.flags, TypeFlags::Flags)) return SpellEnumerator(type, text);
        std::string json = "[";
        for (const std::string_view flag : Split(text, "|;,")) json.append(SpellEnumerator(type, flag)).append(",");
        return json.append("]");
    }

    Result<std::string> SpellList(const TypeDesc& item, std::string_view text, uint32_t depth) const {
        const auto has = [&](std::string_view part) { return text.find(part) != std::string_view::npos; };
        const bool commasAreDecimal = IsNumber(item) && notation.HasDecimalCommas() && !has(", ");
        const std::string_view separators = has("|") ? "|" : has(";") || commasAreDecimal ? ";" : ",";
        std::string json = "[";
        for (const std::string_view part : Split(text, separators)) {
            XG_TRY_ASSIGN(const std::string spelt, Spell(item, part, depth + 1));
            json.append(spelt).append(",");
        }
        return json.append("]");
    }

    const Notation& notation;
};

/// The field that a column sets, and the JSON to put around a value for it.
struct Target {
    const TypeDesc* type = nullptr; ///< null when there is none
    std::string before, after;
};

/// A name with dots, such as "position.x", reaches into structs.
Target FindTarget(const TypeDesc& row, const Cell& column, Problems& problems) {
    Target target{&row, {}, {}};
    for (const std::string_view name : Split(column.text, ".")) {
        const Span<const FieldDesc> fields = target.type->fields;
        const FieldDesc* field = FindLoosely(fields, name, [](auto& item) { return item.meta.formerNames; });
        if (!field || field->IsTransient()) {
            std::vector<StringView> names;
            for (const FieldDesc& other : fields)
                if (!other.IsTransient()) names.push_back(other.name);
            const size_t nearest = xg_name_nearest(name, names);
            const String hint = nearest == SIZE_MAX ? String() : Format("; did you mean \"{}\"?", names[nearest]);
            problems.Warn(column.place, Format("the column \"{}\" is no field of {}{}", column.text, row.name, hint));
            return {};
        }
        target.type = field->type;
        target.before.append("{").append(Quoted(field->name)).append(":");
        target.after += '}';
    }
    return target;
}

std::vector<Target> FindTargets(const Sheet& sheet, const TypeDesc& row, Problems& problems) {
    std::vector<Target> targets(sheet.columns.size());
    std::set<std::string> taken;
    for (const Cell& column : sheet.columns) {
        if (column.text.empty()) continue;
        const Target& target = targets[column.index] = FindTarget(row, column, problems);
        if (target.type && !taken.insert(target.before).second)
            problems.Reject(column.place, Format("\"{}\" names the same field as an earlier column", column.text));
    }
    if (taken.empty())
        problems.Reject({}, Format("no column names a field of {}; the first row must name them", row.name));
    return targets;
}

/// With no type to refuse it, a slip such as "1o" among numbers would pass as text.
struct ColumnTally {
    size_t numbers = 0, texts = 0;
    const Cell* firstText = nullptr;

    void Count(const Cell& cell, std::string_view json) {
        const bool isText = json.starts_with('"');
        if (isText && texts++ == 0) firstText = &cell;
        numbers += !isText && json != "true" && json != "false";
    }
    bool HasStrayText() const { return texts > 0 && numbers >= 2 * texts; }
};

} // namespace

std::vector<DynamicObject> ReadRows(const Sheet& sheet, const TypeDesc& type, StringView decimalMark, PoolsId pools,
                                    Problems& problems) {
    const std::vector<Target> targets = FindTargets(sheet, type, problems);
    if (problems.HasErrors()) return {};
    Notation notation(sheet.separator, decimalMark);
    for (const std::vector<Cell>& cells : sheet.rows)
        for (const Cell& cell : cells)
            if (const TypeDesc* field = targets[cell.index].type; field && IsNumber(*field))
                notation.Observe(cell.text);

    // The JSON reader's places are in text that the user never saw, so each gives way to the cell's.
    const auto withoutPlace = [](StringView message) { return message.Slice(message.Find(": ") + 2); };
    const Speller speller(notation);
    std::vector<DynamicObject> rows;
    for (const std::vector<Cell>& cells : sheet.rows) {
        if (problems.IsFull()) break;
        DynamicObject& row = rows.emplace_back(type);
        for (const Cell& cell : cells) {
            const Target& target = targets[cell.index];
            if (!target.type) continue;
            const Result<std::string> json = speller.Spell(*target.type, cell.text);
            if (!json) {
                problems.Reject(cell.place, Format("{}: {}", sheet.columns[cell.index].text, json.Message()));
                continue;
            }
            const auto warn = [&](StringView message) { problems.Warn(cell.place, withoutPlace(message)); };
            const Result<> read =
                row.ReadJson(target.before + *json + target.after, {.file = "", .pools = pools, .warn = warn});
            if (!read) problems.Add(read.GetCode(), cell.place, withoutPlace(read.Message()));
        }
    }
    return rows;
}

String SheetToJson(const Sheet& sheet, StringView decimalMark, Problems& problems) {
    Notation notation(sheet.separator, decimalMark);
    for (const std::vector<Cell>& cells : sheet.rows)
        for (const Cell& cell : cells) notation.Observe(cell.text);
    std::vector<std::string> keys;
    for (const Cell& column : sheet.columns) keys.push_back(Quoted(column.text).append(": "));

    const Speller speller(notation);
    std::vector<ColumnTally> tallies(sheet.columns.size());
    bool hasWarned = false;
    String json = "[";
    for (const std::vector<Cell>& cells : sheet.rows) {
        json += &cells == sheet.rows.data() ? "{" : ",\n{";
        for (const Cell& cell : cells) {
            const Result<std::string> value = speller.Guess(cell.text);
            if (!value) {
                problems.Reject(cell.place, Format("{}: {}", sheet.columns[cell.index].text, value.Message()));
                continue;
            }
            tallies[cell.index].Count(cell, *value);
            const size_t comma = cell.text.find_last_of(".,");
            const bool isDecimalComma = comma != std::string::npos && cell.text[comma] == ',' &&
                                        !value->starts_with('"') && value->find('.') != std::string::npos;
            if (isDecimalComma && notation.DoubtsCommas() && !std::exchange(hasWarned, true))
                problems.Warn(cell.place, Format("{} is read as {}; give the rows a type, or set data.decimalMark in "
                                                 "project.json",
                                                 cell.text, *value));
            ((json += &cell == cells.data() ? "" : ", ") += keys[cell.index]) += *value;
        }
        json += "}";
    }
    for (const ColumnTally& tally : tallies)
        if (tally.HasStrayText())
            problems.Warn(tally.firstText->place, "this is read as text, though most of its column is numbers");
    return json += "]";
}

} // namespace xg::data
