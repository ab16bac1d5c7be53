#include "plain_types.h"

#include "../../actions/src/controls.h"

#define FIELD(name) Field<decltype(Self::name)>(#name, offsetof(Self, name))
#define DESCRIBE(Type, ...)                                                                                            \
    const TypeDesc* XgDescribe(detail::TypeTag<Type>) {                                                                \
        using Self = Type;                                                                                             \
        static const StructDesc<Self> desc({__VA_ARGS__});                                                             \
        return &desc;                                                                                                  \
    }

namespace xg {
namespace {

/// Takes its names from those that an input map uses.
template <class Enum>
struct ControlsDesc : EnumDesc<Enum> {
    ControlsDesc(gameplay::Control::Device device, StringView prefix, std::initializer_list<Enumerator> more)
        : EnumDesc<Enum>({}, more) {
        for (const gameplay::Control& control : gameplay::AllControls())
            if (control.device == device)
                this->enumeratorTable.Push({control.name.View().Slice(prefix.size()), control.code});
        this->enumerators = this->enumeratorTable;
    }
};

} // namespace

const TypeDesc* XgDescribe(detail::TypeTag<Key>) {
    static const ControlsDesc<Key> desc(gameplay::Control::Device::Keys, "", {EnumValue("None", Key::None)});
    return &desc;
}

const TypeDesc* XgDescribe(detail::TypeTag<PadControl>) {
    static const ControlsDesc<PadControl> desc(gameplay::Control::Device::Pad, "Gamepad", {});
    return &desc;
}

const TypeDesc* XgDescribe(detail::TypeTag<Keep>) {
    static const EnumDesc<Keep> desc({}, {EnumValue("Local", Keep::Local), EnumValue("World", Keep::World)});
    return &desc;
}

const TypeDesc* XgDescribe(detail::TypeTag<TextureFilter>) {
    using enum TextureFilter;
    static const EnumDesc<TextureFilter> desc({}, {EnumValue("Linear", Linear), EnumValue("Nearest", Nearest)});
    return &desc;
}

DESCRIBE(SpawnOptions, FIELD(parent), FIELD(scene))
DESCRIBE(ModelOptions, FIELD(transform), FIELD(tint), FIELD(lights), FIELD(activeCameras), FIELD(lightScale))
DESCRIBE(PhysicsFilter, FIELD(layers), FIELD(ignore), FIELD(triggers))
DESCRIBE(PhysicsHit, FIELD(entity), FIELD(point), FIELD(normal), FIELD(distance))
DESCRIBE(SoundOptions, FIELD(volume), FIELD(pitch), FIELD(radius))
DESCRIBE(ClipOptions, FIELD(fadeSeconds), FIELD(speed), FIELD(loop))
DESCRIBE(CanvasView, FIELD(anchor), FIELD(height), FIELD(origin), FIELD(rotation))
DESCRIBE(Sprite, FIELD(texture), FIELD(position), FIELD(size), FIELD(pivot), FIELD(rotation), FIELD(uvMin),
         FIELD(uvMax), FIELD(color), FIELD(filter))
DESCRIBE(TextStyle, FIELD(font), FIELD(size), FIELD(color), FIELD(pivot), FIELD(wrapWidth))
DESCRIBE(UiRect, FIELD(position), FIELD(size))

} // namespace xg
