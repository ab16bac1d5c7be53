// Linked shaders, shared by the pipelines that have the same ones.
#pragma once

#include "context.h"

#include <map>
#include <memory>

namespace xg::gpu::opengl {

struct Program {
    explicit Program(const Context& owner) : context(owner), name(owner.Use().CreateProgram()) {}
    ~Program() { context.Use().DeleteProgram(name); }
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;

    const Context& context;
    const GLuint name;
};

/// For the one thread that makes pipelines.
class Programs {
public:
    Result<std::shared_ptr<Program>> Get(const Context& context, const backend::PipelineInfo& info);

private:
    std::map<uint64_t, std::weak_ptr<Program>> made;
};

} // namespace xg::gpu::opengl
