// The operators and methods of vectors, quaternions and colours, through the engine's own maths.
#include "objects.h"

#include <xg/math.h>

#include <cstring>

namespace xg::lua {
namespace {

template <class V>
struct Functions {
    static float Length(V self) { return xg::Length(self); }
    static float Dot(V self, V other) { return xg::Dot(self, other); }
    static float Distance(V self, V other) { return xg::Distance(self, other); }
    static V Normalize(V self) { return xg::Normalize(self); }
    static V Lerp(V self, V to, float amount) { return xg::Lerp(self, to, amount); }

    static Array<MethodDesc> Methods() {
        return {Method<&Length>("Length", "self"), Method<&Dot>("Dot", "self,other"),
                Method<&Distance>("Distance", "self,other"), Method<&Normalize>("Normalize", "self"),
                Method<&Lerp>("Lerp", "self,to,amount")};
    }
};

Color FromSrgb(uint32_t rgb) { return Color::FromSrgb(rgb); }
Color WithAlpha(Color self, float alpha) { return {self.r, self.g, self.b, alpha}; }
Color Mix(Color self, Color to, float amount) {
    return BitCast<Color>(Lerp(BitCast<Vec4>(self), BitCast<Vec4>(to), amount));
}
Quat LookAlong(Vec3 direction, Vec3 up) { return Quat::LookAlong(direction, up == Vec3() ? kUp : up); }
Quat Invert(Quat self) { return Inverse(self); }

/// A number, which stands for a vector of itself, or a vector or quaternion.
struct Operand {
    const Type* type = nullptr;
    Vec4 value;

    template <class T>
    bool Is() const {
        return type && type->desc->name == TypeName<T>();
    }
};

Result<Operand> OperandAt(Vm& vm, lua_State* L, int index) {
    const auto number = static_cast<float>(lua_tonumber(L, index));
    if (lua_type(L, index) == LUA_TNUMBER) return Operand{nullptr, {number, number, number, number}};
    const Object* object = ToUserdata<Object>(L, index);
    Operand operand{object ? object->type : nullptr, {}};
    if (!operand.Is<Vec2>() && !operand.Is<Vec3>() && !operand.Is<Vec4>() && !operand.Is<Quat>())
        return Fail(Code::InvalidArgument, "attempt to perform arithmetic on {}", NameOf(L, index));
    XG_TRY_ASSIGN(const uint8_t* address, Locate(vm, *object, false));
    std::memcpy(static_cast<void*>(&operand.value), address, object->type->desc->size);
    return operand;
}

Vec4 Apply(Operator operation, Vec4 a, Vec4 b) {
    switch (operation) {
    case Operator::Add: return a + b;
    case Operator::Subtract: return a - b;
    case Operator::Multiply: return a * b;
    case Operator::Divide: return a / b;
    default: return -a;
    }
}

} // namespace

Span<const MethodDesc> VectorMethods(StringView typeName) {
    static const std::map<std::string_view, Array<MethodDesc>> kMethods = [] {
        Array<MethodDesc> spatial = Functions<Vec3>::Methods();
        spatial.Push(Method<&Cross>("Cross", "self,other"));
        return std::map<std::string_view, Array<MethodDesc>>{
            {TypeName<Vec2>(), Functions<Vec2>::Methods()},
            {TypeName<Vec3>(), spatial},
            {TypeName<Vec4>(), Functions<Vec4>::Methods()},
            {TypeName<Color>(),
             {Method<&FromSrgb>("FromSrgb", "rgb"), Method<&WithAlpha>("WithAlpha", "self,alpha"),
              Method<&Mix>("Lerp", "self,to,amount")}},
            {TypeName<Quat>(),
             {Method<&Quat::FromEuler>("FromEuler", "yaw,pitch?,roll?"),
              Method<&Quat::FromAxisAngle>("FromAxisAngle", "axis,angle"),
              Method<&LookAlong>("LookAlong", "direction,up?"), Method<&Invert>("Inverse", "self"),
              Method<&Slerp>("Slerp", "self,to,amount")}}};
    }();
    const auto found = kMethods.find(typeName);
    return found == kMethods.end() ? Span<const MethodDesc>() : found->second;
}

Result<int> Calculate(Vm& vm, lua_State* L, Operator operation) {
    XG_TRY_ASSIGN(const Operand a, OperandAt(vm, L, 1));
    XG_TRY_ASSIGN(const Operand b, OperandAt(vm, L, 2));
    const bool scales = operation == Operator::Multiply || operation == Operator::Divide;
    const bool rotates = operation == Operator::Multiply && a.Is<Quat>();
    Vec4 value;
    if (rotates && b.Is<Quat>()) {
        value = BitCast<Vec4>(BitCast<Quat>(a.value) * BitCast<Quat>(b.value));
    } else if (rotates && b.Is<Vec3>()) {
        const Vec3 turned = BitCast<Quat>(a.value) * b.value.Xyz();
        value = {turned.x, turned.y, turned.z, 0};
    } else if (!a.Is<Quat>() && !b.Is<Quat>() && (a.type == b.type || (scales && (!a.type || !b.type)))) {
        value = Apply(operation, a.value, b.value);
    } else {
        return Fail(Code::InvalidArgument, "attempt to perform arithmetic on {} and {}", NameOf(L, 1), NameOf(L, 2));
    }
    XG_TRY_ASSIGN(const Object* result, PushNew(vm, L, b.type ? *b.type : *a.type));
    std::memcpy(result->address, &value, result->type->desc->size);
    return 1;
}

} // namespace xg::lua
