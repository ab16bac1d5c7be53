#include "hlsl.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <vector>

namespace xg::gpu::d3d12 {
namespace {

constexpr size_t kNone = std::string::npos;

/// A line such as `nointerpolation uint name : TEXCOORD2;`.
struct Member {
    std::string modifiers, type, name, semantic;
};

std::string TakeLastWord(std::string& text) {
    const size_t space = text.rfind(' ');
    std::string word = text.substr(space + 1);
    text.resize(space == kNone ? 0 : space);
    return word;
}

/// The members of a struct in the source, which Write puts back.
class Struct {
public:
    Struct(std::string& text, const char* heading) : source(text) {
        begin = source.find('{', source.find(heading));
        end = source.find('}', begin);
        if (!Exists()) return;
        for (size_t from = ++begin, to = 0; (to = source.find(';', from)) < end; from = to + 1) {
            std::string line = source.substr(from, to - from);
            Member& member = members.emplace_back();
            member.semantic = TakeLastWord(line);
            TakeLastWord(line);
            member.name = TakeLastWord(line);
            member.type = TakeLastWord(line);
            member.modifiers = line;
        }
    }

    bool Exists() const { return end != kNone; }

    void Write() {
        std::string body;
        for (const auto& [modifiers, type, name, semantic] : members)
            body += modifiers + ' ' + type + ' ' + name + " : " + semantic + ';';
        source.replace(begin, end - begin, body + '\n');
    }

    std::vector<Member> members;

private:
    std::string& source;
    size_t begin = 0, end = 0;
};

void Replace(std::string& source, const std::string& before, const std::string& after) {
    if (const size_t at = source.find(before); at != kNone) source.replace(at, before.size(), after);
}

/// Makes a scalar or a short vector four wide. Returns how wide it was, or 4 when it is left alone.
size_t Widen(Member& member) {
    const std::string scalar = member.type.substr(0, member.type.find_first_of("234"));
    const bool isMatrix = member.type.size() > scalar.size() + 1, isArray = member.name.ends_with(']');
    if (!member.semantic.starts_with("TEXCOORD") || isMatrix || isArray) return 4;
    const size_t width = member.type == scalar ? 1 : static_cast<size_t>(member.type.back() - '0');
    member.type = scalar + '4';
    return width;
}

} // namespace

void AssignRegisters(std::string& source, uint32_t writtenStorage, uint32_t images) {
    const std::string offsets = "cbuffer SPIRV_Cross_VertexInfo", marker = "register(";
    if (const size_t at = source.find(offsets); at != kNone)
        source.insert(at + offsets.size(), " : register(b" + std::to_string(kDrawOffsetsRegister) + ")");
    const auto countBelow = [](uint32_t slots, uint32_t slot) {
        return static_cast<uint32_t>(std::popcount(slots & ((1U << slot % 32) - 1)));
    };
    for (size_t at = 0; (at = source.find(marker, at)) != kNone;) {
        const size_t lineStart = source.rfind('\n', at) + 1;
        const bool isBuffer = source.substr(lineStart, at - lineStart).find("ByteAddressBuffer ") != kNone;
        at += marker.size();
        const char kind = source[at];
        if (kind != 'u' && !(kind == 't' && isBuffer)) continue;
        ++at;
        const auto slot = static_cast<uint32_t>(std::strtoul(&source[at], nullptr, 10));
        uint32_t number = kFirstStorageRegister + slot;
        if (kind == 'u' && isBuffer) number = countBelow(writtenStorage, slot);
        if (kind == 'u' && !isBuffer) number = countBelow(writtenStorage, kStorageSlots) + countBelow(images, slot);
        source.replace(at, source.find(')', at) - at, std::to_string(number));
    }
}

bool AddIndirectOffsets(std::string& vertex) {
    const std::string last = "int SPIRV_Cross_BaseInstance;";
    if (vertex.find(last) == kNone) return false;
    Replace(vertex, "+ SPIRV_Cross_BaseVertex;", "+ SPIRV_Cross_BaseVertex + int(xgArguments.Load(xgArgumentsAt));");
    Replace(vertex, "+ SPIRV_Cross_BaseInstance;",
            "+ SPIRV_Cross_BaseInstance + int(xgArguments.Load(xgArgumentsAt + 4));");
    Replace(vertex, last, last + " uint xgArgumentsAt;");
    vertex.insert(0, "ByteAddressBuffer xgArguments : register(t" + std::to_string(kArgumentsRegister) + ");\n");
    return true;
}

void PutIndicesFirst(std::string& vertex) {
    Struct inputs(vertex, "struct SPIRV_Cross_Input");
    if (!inputs.Exists()) return;
    std::ranges::stable_partition(inputs.members,
                                  [](const Member& input) { return input.semantic.starts_with("SV_"); });
    inputs.Write();
}

void MatchVaryings(std::string& vertex, std::string& fragment) {
    Struct outputs(vertex, "struct SPIRV_Cross_Output"), inputs(fragment, "struct SPIRV_Cross_Input");
    if (!outputs.Exists() || !inputs.Exists()) return;
    std::vector<Member> matched;
    for (Member& output : outputs.members) {
        const auto input = std::ranges::find(inputs.members, output.semantic, &Member::semantic);
        if (input == inputs.members.end()) {
            matched.push_back({output.modifiers, output.type, "unread_" + output.name, output.semantic});
            continue;
        }
        output.modifiers = input->modifiers; // interpolation decides how they are packed
        matched.push_back(*input);
        inputs.members.erase(input);
    }
    inputs.members.insert(inputs.members.begin(), matched.begin(), matched.end());

    // These assignments come after the structs, so changing them first leaves the structs where they were found.
    for (Member& output : outputs.members) {
        const std::string assignment = "stage_output." + output.name + " = " + output.name;
        if (const size_t width = Widen(output); width < 4)
            Replace(vertex, assignment + ';',
                    assignment + '.' + std::string("xyzw", width) + std::string(4 - width, 'x') + ';');
    }
    for (Member& input : inputs.members) {
        const std::string value = "stage_input." + input.name;
        if (const size_t width = Widen(input); width < 4)
            Replace(fragment, value + ';', value + '.' + std::string("xyzw", width) + ';');
    }
    outputs.Write();
    inputs.Write();
}

} // namespace xg::gpu::d3d12
