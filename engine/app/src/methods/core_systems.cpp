#include "engine_methods.h"
#include "input_methods.h"
#include "math_methods.h"
#include "plugins/script_api.h"

#include <render/internal/drawing_methods.h>
#include <scene/internal/scene_methods.h>

namespace xg::runtime {
namespace {

template <class... Systems>
Code AddSystems(ScriptApi& api) {
    for (const TypeDesc* type : {DescOf<Systems>()...}) XG_TRY(api.AddSystem({type, {}, false}));
    return Code::Ok;
}

} // namespace

Code AddCoreSystems(ScriptApi& api) {
    return AddSystems<EngineMethods, PlayerSettingsMethods, InputMethods, InputQueueMethods, HierarchyMethods,
                      ScenesMethods, ModelMethods, CanvasMethods, DebugDrawMethods, MathMethods>(api);
}

} // namespace xg::runtime
