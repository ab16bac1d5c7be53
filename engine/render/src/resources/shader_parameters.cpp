#include "resources/shader_parameters.h"

#include <algorithm>
#include <cstring>
#include <unordered_map>

namespace xg::render {
namespace {

/// The numbers are those of the SPIR-V specification.
namespace spirv {
constexpr uint32_t kFirstInstruction = 5, kMemberName = 6, kTypeInt = 21, kTypeFloat = 22, kTypeVector = 23;
constexpr uint32_t kTypeStruct = 30, kTypePointer = 32, kVariable = 59, kDecorate = 71, kMemberDecorate = 72;
constexpr uint32_t kBlock = 2, kBinding = 33, kOffset = 35;

/// Reading past its end gives zero, which is no id.
struct Instruction {
    Span<const uint32_t> words;
    uint32_t Code() const { return (*this)[0] & 0xffff; }
    uint32_t operator[](size_t index) const { return index < words.size() ? words[index] : 0; }
};

struct Module {
    explicit Module(Span<const uint32_t> words) {
        for (size_t at = kFirstInstruction; at < words.size(); at += words[at] >> 16) {
            const Instruction op{words.Slice(at, words[at] >> 16)};
            if (op.Code() == kVariable) definitions[op[2]] = op;
            if (op.Code() >= kTypeInt && op.Code() <= kTypePointer) definitions[op[1]] = op;
            if (op.Code() == kMemberName || op.Code() == kDecorate || op.Code() == kMemberDecorate) notes.push_back(op);
        }
    }

    /// The struct of the uniform block in this slot.
    Instruction BlockAt(uint32_t slot) {
        for (const Instruction note : notes) {
            if (note.Code() != kDecorate || note[2] != kBinding || note[3] != slot) continue;
            const Instruction pointer = definitions[definitions[note[1]][1]], type = definitions[pointer[3]];
            const auto marksAsBlock = [&](Instruction op) {
                return op.Code() == kDecorate && op[1] == type[1] && op[2] == kBlock;
            };
            if (type.Code() == kTypeStruct && std::ranges::any_of(notes, marksAsBlock)) return type;
        }
        return {};
    }

    std::unordered_map<uint32_t, Instruction> definitions;
    std::vector<Instruction> notes;
};
} // namespace spirv

} // namespace

ParameterBlock::ParameterBlock(Span<const uint32_t> checkedSpirv, uint32_t slot, uint32_t bytes)
    : size((bytes + 15) / 16 * 16) {
    if (size == 0) return;
    spirv::Module code(checkedSpirv);
    const spirv::Instruction block = code.BlockAt(slot);
    for (const uint32_t typeId : block.words.Slice(2)) {
        const spirv::Instruction type = code.definitions[typeId];
        const bool isVector = type.Code() == spirv::kTypeVector;
        const uint32_t scalar = isVector ? code.definitions[type[2]].Code() : type.Code();
        Member& member = members.emplace_back();
        member.isWhole = scalar == spirv::kTypeInt;
        if (member.isWhole || scalar == spirv::kTypeFloat) member.components = isVector ? Min(type[3], 4U) : 1;
    }
    for (const spirv::Instruction note : code.notes) {
        if (note.Code() == spirv::kDecorate || note[1] != block[1] || note[2] >= members.size()) continue;
        Member& member = members[note[2]];
        if (note.Code() == spirv::kMemberName) {
            const std::string_view text = AsText(AsBytes(note.words.Slice(3)));
            member.name = text.substr(0, text.find('\0'));
        } else if (note[3] == spirv::kOffset) {
            member.offset = note[4];
        }
    }
    std::erase_if(members, [this](const Member& member) {
        return member.components == 0 || uint64_t{member.offset} + member.components * sizeof(float) > size;
    });
}

bool ParameterBlock::Has(std::string_view name) const {
    return std::ranges::any_of(members, [&](const Member& member) { return member.name == name; });
}

std::vector<uint8_t> ParameterBlock::Fill(Span<const std::string> names, Span<const Vec4> values) const {
    std::vector<uint8_t> bytes(size);
    for (const Member& member : members) {
        const auto index = static_cast<size_t>(std::find(names.begin(), names.end(), member.name) - names.begin());
        if (index >= Min(names.size(), values.size())) continue;
        const Vec4 value = values[index];
        const float numbers[] = {value.x, value.y, value.z, value.w};
        for (uint32_t component = 0; component < member.components; ++component) {
            const float number = numbers[component];
            const int32_t whole = Abs(number) < 2e9f ? static_cast<int32_t>(number) : 0;
            const int32_t bits = member.isWhole ? whole : BitCast<int32_t>(number);
            std::memcpy(&bytes[member.offset + component * sizeof bits], &bits, sizeof bits);
        }
    }
    return bytes;
}

} // namespace xg::render
