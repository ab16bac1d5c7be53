#include "records.h"

#include "../text.h"

#include <xg/base/byte_reader.h>

#include <zlib.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace xg::importer::fbx {
namespace {

using Items = Value::Items;

constexpr int kDeepestRecord = 32;

class BinaryParser {
public:
    BinaryParser(Job& job, Bytes file) : job(job), size(file.size()), in(file) {}

    Record Parse() {
        constexpr size_t kMarkSize = 23;
        in.Raw(kMarkSize);
        hasLongOffsets = in.Fixed<uint32_t>() >= 7500;
        Record root;
        ReadChildren(root, size, 0);
        return root;
    }

private:
    size_t Place() const { return size - in.Remaining(); }
    uint64_t ReadOffset() { return hasLongOffsets ? in.Fixed<uint64_t>() : in.Fixed<uint32_t>(); }
    void Expect(bool holds, StringView problem) const {
        if (!in.Ok()) Refuse(Code::InvalidData, "not a valid FBX file: it is cut short");
        if (!holds) Refuse(Code::InvalidData, "not a valid FBX file: before byte {}, {}", Place(), problem);
    }

    void ReadChildren(Record& parent, uint64_t parentEnd, int depth) {
        Expect(depth < kDeepestRecord, "records are nested too deeply");
        while (Place() < parentEnd) {
            const uint64_t end = ReadOffset(), valueCount = ReadOffset(), valueBytes = ReadOffset();
            const StringView name = AsText(in.Raw(in.Fixed<uint8_t>()));
            Expect(end <= parentEnd, depth == 0 ? "it is cut short" : "a record runs past its parent");
            if (end == 0) return;
            Expect(valueCount <= valueBytes && valueBytes <= in.Remaining(), "a record's values do not fit it");
            job.Spend(sizeof(Record) + valueCount * sizeof(Value));
            Record& record = parent.children.emplace_back();
            record.name = name;
            for (uint64_t index = 0; index < valueCount; ++index) record.values.push_back(ReadValue());
            ReadChildren(record, end, depth + 1);
            Expect(Place() <= end, "a record runs past its own end");
            in.Raw(end - Place());
        }
    }

    template <class T>
    Value ReadNumber() {
        const T number = in.Fixed<T>();
        Value value{.number = std::isfinite(static_cast<double>(number)) ? static_cast<double>(number) : 0};
        if constexpr (std::is_integral_v<T>) value.whole = number;
        return value;
    }

    Value ReadValue() {
        const char type = in.Fixed<char>();
        if (type == 'C' || type == 'B') return ReadNumber<uint8_t>();
        if (type == 'Y') return ReadNumber<int16_t>();
        if (type == 'I') return ReadNumber<int32_t>();
        if (type == 'L') return ReadNumber<int64_t>();
        if (type == 'F') return ReadNumber<float>();
        if (type == 'D') return ReadNumber<double>();
        if (type == 'S' || type == 'R') return {.text = AsText(in.Raw(in.Fixed<uint32_t>()))};
        Expect(std::string_view("bcilfd").find(type) != std::string_view::npos, "a value has an unknown type");
        Value array{.items = type == 'c' ? Items::Bytes : Items{type}};
        array.count = in.Fixed<uint32_t>();
        array.deflated = in.Fixed<uint32_t>() != 0;
        array.text = AsText(in.Raw(in.Fixed<uint32_t>()));
        return array;
    }

    Job& job;
    const size_t size;
    ByteReader in;
    bool hasLongOffsets = false;
};

class TextParser {
public:
    TextParser(Job& job, std::string_view file) : job(job), file(file), rest(file) {}

    Record Parse() {
        Record root;
        ReadChildren(root, 0);
        Expect(rest.empty(), "a } closes nothing");
        return root;
    }

private:
    void Expect(bool holds, StringView problem) const {
        if (holds) return;
        const std::string_view before = file.substr(0, file.size() - rest.size());
        Refuse(Code::InvalidData, "line {}: not a valid FBX file: {}", std::ranges::count(before, '\n') + 1, problem);
    }

    std::string_view Take(size_t length) {
        const std::string_view taken = rest.substr(0, length);
        rest.remove_prefix(taken.size());
        return taken;
    }
    void SkipSpace() {
        Take(rest.find_first_not_of(" \t\r\n"));
        while (rest.starts_with(';')) {
            Take(rest.find_first_of("\r\n"));
            Take(rest.find_first_not_of(" \t\r\n"));
        }
    }
    bool Accept(char mark) {
        SkipSpace();
        return rest.starts_with(mark) && !Take(1).empty();
    }
    std::string_view TakeUpTo(char mark) {
        const size_t end = rest.find(mark);
        Expect(end != std::string_view::npos, "it is cut short");
        return Take(end + 1).substr(0, end);
    }
    size_t WordLength() const { return std::min(rest.find_first_of(" \t\r\n,:;{}\""), rest.size()); }

    void ReadChildren(Record& parent, int depth) {
        Expect(depth < kDeepestRecord, "records are nested too deeply");
        for (SkipSpace(); !rest.empty() && rest[0] != '}'; SkipSpace()) {
            job.Spend(sizeof(Record));
            Record& record = parent.children.emplace_back();
            record.name = Take(WordLength());
            Expect(!record.name.empty() && Accept(':'), "expected a name and a colon");
            do {
                ReadValue(record);
            } while (Accept(','));
            if (!Accept('{')) continue;
            ReadChildren(record, depth + 1);
            Expect(Accept('}'), "it is cut short");
        }
    }

    /// Reads nothing if the next record starts here.
    void ReadValue(Record& record) {
        job.Spend(sizeof(Value));
        if (Accept('"')) {
            record.values.push_back({.text = TakeUpTo('"')});
        } else if (Accept('*')) { // as in "*3 { a: 1,2,3 }"
            const std::string_view array = TakeUpTo('}');
            record.values.push_back(
                {.text = array.substr(std::min(array.find(':'), array.size())), .items = Items::Text});
        } else if (const size_t length = WordLength(); length > 0 && !rest.substr(length).starts_with(':')) {
            Value& value = record.values.emplace_back();
            value.text = Take(length);
            value.number = NumberOf(value.text).value_or(0);
            std::from_chars(value.text.data(), value.text.data() + length, value.whole);
        }
    }

    Job& job;
    const std::string_view file;
    std::string_view rest;
};

std::vector<double> ReadTextItems(Job& job, std::string_view text) {
    constexpr std::string_view kBetween = ":, \t\r\n";
    job.Spend(static_cast<uint64_t>(std::ranges::count(text, ',')) * sizeof(double));
    std::vector<double> numbers;
    for (size_t at = text.find_first_not_of(kBetween); at != std::string_view::npos;) {
        const size_t end = text.find_first_of(kBetween, at);
        numbers.push_back(NumberOf(text.substr(at, end - at)).value_or(0));
        at = text.find_first_not_of(kBetween, end);
    }
    return numbers;
}

template <class T>
std::vector<double> ReadBinaryItems(Job& job, const Record& record) {
    constexpr size_t kBestDeflateRatio = 1032;
    const Value& array = record.At(0);
    const size_t size = size_t{array.count} * sizeof(T);
    const auto expect = [&](bool holds) {
        if (!holds) Refuse(Code::InvalidData, "not a valid FBX file: an array of {} is damaged", record.name);
    };
    expect(size <= array.text.size() * (array.deflated ? kBestDeflateRatio : 1));
    job.Spend(uint64_t{array.count} * sizeof(double));
    Bytes stored = AsBytes(array.text);
    std::vector<uint8_t> inflated(array.deflated ? size : 0);
    if (!inflated.empty()) {
        uLongf length = size;
        expect(uncompress(inflated.data(), &length, stored.data(), stored.size()) == Z_OK && length == size);
        stored = inflated;
    }
    ByteReader in(stored);
    std::vector<double> numbers(array.count);
    for (double& number : numbers) {
        number = static_cast<double>(in.Fixed<T>());
        if (!std::isfinite(number)) number = 0;
    }
    return numbers;
}

} // namespace

const Record& Record::operator[](std::string_view child) const {
    static const Record none;
    const auto found = std::ranges::find(children, child, &Record::name);
    return found == children.end() ? none : *found;
}

const Value& Record::At(size_t index) const {
    static constexpr Value kNone;
    return index < values.size() ? values[index] : kNone;
}

std::vector<double> Record::Numbers(Job& job) const {
    switch (At(0).items) {
    case Items::None: break;
    case Items::Text: return ReadTextItems(job, At(0).text);
    case Items::Bytes: return ReadBinaryItems<uint8_t>(job, *this);
    case Items::Int32: return ReadBinaryItems<int32_t>(job, *this);
    case Items::Int64: return ReadBinaryItems<int64_t>(job, *this);
    case Items::Float: return ReadBinaryItems<float>(job, *this);
    case Items::Double: return ReadBinaryItems<double>(job, *this);
    }
    return {};
}

bool IsBinary(Bytes file) { return AsText(file).StartsWith("Kaydara FBX Binary"); }

Record ReadRecords(Job& job, Bytes file) {
    return IsBinary(file) ? BinaryParser(job, file).Parse() : TextParser(job, AsText(file)).Parse();
}

} // namespace xg::importer::fbx
