#include "varyings.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <set>
#include <string>

namespace xg::gpu::opengl {
namespace {

// The numbers are those of the SPIR-V specification.
constexpr uint32_t kName = 5, kVariable = 59, kDecorate = 71, kLocation = 30, kInput = 1, kOutput = 3;
constexpr size_t kLongestName = 1024; // as in GLSL

std::string NameIn(Words operands) {
    const StringView text = AsText(AsBytes(operands.Slice(1)));
    return {text.begin(), std::find(text.begin(), text.end(), '\0')};
}

/// The names of a shader's inputs or outputs, and which variables they are.
struct Interface {
    Interface(Words module, uint32_t storage) {
        std::map<uint32_t, uint32_t> locations;
        ForEachInstruction(module, [&](uint32_t code, Words operands) {
            if (code == kName && operands.size() > 1) names[operands[0]] = NameIn(operands);
            if (operands.size() < 3) return;
            if (code == kDecorate && operands[1] == kLocation) locations[operands[0]] = operands[2];
            if (code == kVariable && operands[2] == storage && locations.contains(operands[1]))
                variableAt[locations[operands[1]]] = operands[1];
        });
    }

    std::map<uint32_t, std::string> names;   ///< by id
    std::map<uint32_t, uint32_t> variableAt; ///< by location
};

void AppendName(std::vector<uint32_t>& module, uint32_t id, const std::string& name) {
    std::vector<uint32_t> text(name.size() / 4 + 1);
    std::memcpy(text.data(), name.data(), name.size());
    module.push_back(static_cast<uint32_t>(2 + text.size()) << 16 | kName);
    module.push_back(id);
    module.insert(module.end(), text.begin(), text.end());
}

} // namespace

std::vector<uint32_t> WithOutputsNamedFor(Words fragment, Words vertex) {
    Interface inputs(fragment, kInput);
    const Interface outputs(vertex, kOutput);
    std::map<uint32_t, std::string> renamed;
    std::set<std::string> taken;
    for (const auto& [location, output] : outputs.variableAt) {
        const auto input = inputs.variableAt.find(location);
        if (input == inputs.variableAt.end()) continue;
        const std::string& name = inputs.names[input->second];
        if (name.empty()) continue;
        renamed[output] = name;
        taken.insert(name);
    }
    // Such as an attribute that is called what the fragment shader calls its input.
    for (const auto& [id, name] : outputs.names)
        if (taken.contains(name) && name.size() <= kLongestName) renamed.try_emplace(id, name + "_of_vertex");

    std::vector<uint32_t> result(vertex.begin(), vertex.begin() + kHeaderWords);
    ForEachInstruction(vertex, [&](uint32_t code, Words operands) {
        if (code == kName && !operands.empty() && renamed.contains(operands[0])) {
            AppendName(result, operands[0], renamed[operands[0]]);
            return;
        }
        result.push_back(static_cast<uint32_t>(1 + operands.size()) << 16 | code);
        result.insert(result.end(), operands.begin(), operands.end());
    });
    return result;
}

} // namespace xg::gpu::opengl
