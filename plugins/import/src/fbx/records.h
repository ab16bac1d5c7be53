// The syntax of FBX, binary and text: a tree of named records, each with a list of values.
#pragma once

#include "../job.h"

#include <vector>

namespace xg::importer::fbx {

struct Value {
    /// How an array is stored. The letters are those of binary files.
    enum class Items : char { None, Text, Bytes = 'b', Int32 = 'i', Int64 = 'l', Float = 'f', Double = 'd' };

    double number = 0;
    int64_t whole = 0;     ///< exact, for ids
    std::string_view text; ///< or an array's items, not yet decoded
    Items items = Items::None;
    bool deflated = false;
    uint32_t count = 0;
};

/// It points into the file.
struct Record {
    std::string_view name;
    std::vector<Value> values;
    std::vector<Record> children;

    /// The first child of that name, or an empty record.
    const Record& operator[](std::string_view child) const;
    /// An empty value past the end.
    const Value& At(size_t index) const;
    explicit operator bool() const { return !name.empty(); }

    /// The items of the array that is its first value. They are finite.
    std::vector<double> Numbers(Job& job) const;
};

bool IsBinary(Bytes file);

/// The result's children are the file's sections.
Record ReadRecords(Job& job, Bytes file);

} // namespace xg::importer::fbx
