// Tells growth from a break, given what was promised and what is there now.
#include "c_interface.h"
#include "programs.h"

#include <xg/platform/module.h>

#include <map>

namespace compatibility {
namespace {

struct Field {
    std::string name;
    size_t offset = 0;
    bool isNew = false;
};

/// What the facts say of one struct.
struct Shape {
    bool wasPromised = false, growsAtEnd = false;
    /// Where its free bytes began, in the earliest and the latest release.
    size_t firstRoom = SIZE_MAX, lastRoom = 0;
    bool wantsZeros = false, wantsPlainData = false;
    std::vector<Field> fields;
};

std::string Between(const std::string& fact, size_t start, const char* end) {
    return fact.substr(start, fact.find(end, start) - start);
}

std::map<std::string, Shape> ShapesIn(const Facts& promised, const Facts& present) {
    std::map<std::string, Shape> shapes;
    for (const std::string& fact : promised) {
        if (fact.starts_with("struct ")) {
            const bool growsAtEnd = fact.ends_with(" grows at its end");
            Shape& shape = shapes[Between(fact, 7, growsAtEnd ? " grows at" : " of ")];
            shape.wasPromised = true;
            shape.growsAtEnd = growsAtEnd;
        } else if (fact.starts_with("room ")) {
            Shape& shape = shapes[Between(fact, 5, " from ")];
            const size_t offset = std::stoull(fact.substr(fact.find(" from ") + 6));
            shape.firstRoom = std::min(shape.firstRoom, offset);
            shape.lastRoom = std::max(shape.lastRoom, offset);
            shape.wantsPlainData |= fact.ends_with(kPlainZeros);
            shape.wantsZeros |= fact.ends_with(kPlainZeros) || fact.ends_with(kOwningZeros);
        }
    }
    for (const std::string& fact : present) {
        if (!fact.starts_with("field ")) continue;
        const std::string path = Between(fact, 6, " at ");
        const size_t dot = path.rfind('.');
        const size_t offset = std::stoull(fact.substr(fact.find(" at ") + 4));
        shapes[path.substr(0, dot)].fields.push_back({path.substr(dot + 1), offset, !promised.contains(fact)});
    }
    return shapes;
}

/// Earlier programs leave anything in padding, so new fields must start beyond it.
std::string MisplacedField(const std::string& name, const Shape& shape) {
    const Field* first = nullptr;
    for (const Field& field : shape.fields)
        if (field.isNew && (!first || field.offset < first->offset)) first = &field;
    if (!first || !shape.wasPromised) return "";
    const std::string field = name + "." + first->name;
    if (shape.firstRoom == SIZE_MAX) return field + " is new in a struct that is fixed\n";
    if (first->offset >= shape.lastRoom && (shape.growsAtEnd || first->offset % 8 == 0)) return "";
    return field + " lies in bytes that were not free: put it after the other fields, with alignas(8)\n";
}

/// Makes a default value of each struct whose reserved bytes have been taken, and looks at the fields that took them.
std::string UnfitFields(const std::map<std::string, Shape>& shapes, const std::vector<std::string>& includeFolders) {
    std::string checks;
    for (const auto& [name, shape] : shapes)
        for (const Field& field : shape.fields)
            if (shape.wantsZeros && field.offset >= shape.firstRoom)
                checks += xg::Format("CHECK_FIELD({}, {}, {})\n", name, field.name, shape.wantsPlainData).c_str();
    if (checks.empty()) return "";

    const std::string start = R"(
        #include <string>
        #define CHECK_FIELD(Type, field, wantsPlainData) {                                                         \
            static const Type value{};                                                                             \
            const std::string bytes(reinterpret_cast<const char*>(&value.field), sizeof(value.field));             \
            if (bytes.find_first_not_of('\0') != bytes.npos)                                                       \
                found += #Type "." #field " took reserved bytes, so its default must be zero\n";                   \
            if (wantsPlainData && !std::is_trivially_copyable_v<decltype(value.field)>)                            \
                found += #Type "." #field " took Reserved bytes, so it must be trivially copyable\n";              \
        }
        extern "C" __attribute__((visibility("default"))) const char* check() {
            static std::string found;
    )";
    const test::TempDir work;
    const std::string source = IncludeAll(includeFolders) + start + checks + "return found.c_str(); }";
    BuildLibrary(work.Write("defaults.cpp", source), work / "defaults.so", includeFolders, {"-w"});
    const xg::SharedLibrary library = UNWRAP(xg::SharedLibrary::Open(work / "defaults.so"));
    return reinterpret_cast<const char* (*)()>(library.Symbol("check"))();
}

} // namespace

std::string Breaks(const Facts& promised, const Facts& present, const std::vector<std::string>& includeFolders) {
    Facts lasting = promised;
    std::erase_if(lasting, [](const std::string& fact) { return fact.starts_with("room "); });
    std::string breaks = Lacking(lasting, present);
    if (!breaks.empty()) return "removed or altered:\n" + breaks;

    const std::map<std::string, Shape> shapes = ShapesIn(promised, present);
    for (const auto& [name, shape] : shapes) breaks += MisplacedField(name, shape);
    return breaks + UnfitFields(shapes, includeFolders);
}

} // namespace compatibility
