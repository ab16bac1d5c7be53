// The dialects differ in three things:
// - OpenGL has one descriptor set.
// - Its fragment origin is the first row in memory, which it calls the lower left.
// - It has VertexId and InstanceId in place of VertexIndex and InstanceIndex, and InstanceId leaves out the draw's
//   first instance. So each load of it gets BaseInstance added.
#include "spirv.h"

#include "instructions.h"

#include <cstring>
#include <utility>

namespace xg::gpu::opengl {
namespace {

// The numbers are those of the SPIR-V specification.
constexpr uint32_t kIdBound = 3;
constexpr uint32_t kExtension = 10, kEntryPoint = 15, kExecutionMode = 16, kCapability = 17, kVariable = 59, kLoad = 61,
                   kDecorate = 71, kAdd = 128;
constexpr uint32_t kOriginUpperLeft = 7, kOriginLowerLeft = 8, kBuiltIn = 11, kDescriptorSet = 34, kInput = 1;
constexpr uint32_t kVertexId = 5, kInstanceId = 6, kVertexIndex = 42, kInstanceIndex = 43, kBaseInstance = 4425;
constexpr uint32_t kDrawParameters = 4427;

bool Decorates(uint32_t code, Words operands, uint32_t decoration) {
    return code == kDecorate && operands.size() == 3 && operands[1] == decoration;
}

class Rewriter {
public:
    explicit Rewriter(Words module) : out(module.begin(), module.begin() + kHeaderWords) {
        ForEachInstruction(module, [&](uint32_t code, Words operands) {
            if (Decorates(code, operands, kBuiltIn) && operands[2] == kInstanceIndex) instance = operands[0];
        });
        if (instance) base = NewId();
        ForEachInstruction(module, [&](uint32_t code, Words operands) {
            if (!(instance && AddBaseInstance(code, operands))) Translate(code, operands);
        });
    }

    std::vector<uint32_t> out;

private:
    uint32_t NewId() { return out[kIdBound]++; }

    void Emit(uint32_t code, Words operands, Words more = {}) {
        out.push_back(static_cast<uint32_t>(1 + operands.size() + more.size()) << 16 | code);
        out.insert(out.end(), operands.begin(), operands.end());
        out.insert(out.end(), more.begin(), more.end());
    }

    void Translate(uint32_t code, Words operands) {
        Emit(code, operands);
        uint32_t& last = out.back();
        if (Decorates(code, operands, kDescriptorSet)) last = 0;
        if (Decorates(code, operands, kBuiltIn) && last == kVertexIndex) last = kVertexId;
        if (code == kExecutionMode && operands.size() == 2 && last == kOriginUpperLeft) last = kOriginLowerLeft;
    }

    /// True when it has written what replaces the instruction.
    bool AddBaseInstance(uint32_t code, Words operands) {
        if (code != kCapability && !std::exchange(declared, true)) {
            constexpr char kName[] = "SPV_KHR_shader_draw_parameters";
            uint32_t name[sizeof kName / 4 + 1] = {};
            std::memcpy(name, kName, sizeof kName);
            Emit(kCapability, {kDrawParameters});
            Emit(kExtension, name);
        }
        if (operands.size() < 3) return false;
        if (code == kEntryPoint) {
            Emit(code, operands, {base});
        } else if (Decorates(code, operands, kBuiltIn) && operands[0] == instance) {
            Emit(code, {instance, kBuiltIn, kInstanceId});
            Emit(code, {base, kBuiltIn, kBaseInstance});
        } else if (code == kVariable && operands[1] == instance) {
            Emit(code, operands);
            Emit(code, {operands[0], base, kInput});
        } else if (code == kLoad && operands[2] == instance) {
            const uint32_t type = operands[0], result = operands[1], index = NewId(), first = NewId();
            Emit(kLoad, {type, index, instance});
            Emit(kLoad, {type, first, base});
            Emit(kAdd, {type, result, index, first});
        } else {
            return false;
        }
        return true;
    }

    uint32_t instance = 0, base = 0; ///< the two variables
    bool declared = false;
};

} // namespace

std::vector<uint32_t> ToOpenGlSpirv(Words module) { return Rewriter(module).out; }

} // namespace xg::gpu::opengl
