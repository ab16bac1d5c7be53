// Jolt's RestoreState trusts every id, count and number. This follows the layout that its SaveState functions write,
// for the kinds of body and constraint that this module makes.
#include "ranges.h"
#include "saved_state.h"
#include "simulation.h"

#include <Jolt/Physics/StateRecorder.h>

#include <cstring>

namespace xg::physics {
namespace {

static_assert(kJoltRelease >= 0x050400, "physics needs Jolt 5.4 or later");

/// Jolt 5.6 moved friction from each point of a contact to the whole. The tests find any other change of layout.
constexpr bool kHasFrictionAtPoints = kJoltVersion == kJolt55;

constexpr float kLargestImpulse = 1e15f;
constexpr float kShortestStep = 1e-9f;
constexpr float kLongestNormal = 1.01f;
constexpr uint32_t kMostContactPoints = JPH::ContactConstraintManager::MaxContactPoints;
constexpr uint32_t kMostCharacterContacts = 1024; // a character gathers 256 at a time

class Checker {
public:
    Checker(Bytes state, const Simulation& rebuilt) : rest(state), simulation(rebuilt) {}

    Result<bool> Run() {
        Require(Read<JPH::EStateRecorderState>() == JPH::EStateRecorderState::All, "it lacks a part");
        const auto previousStep = Read<float>();
        Expect(previousStep == 0 || IsStep(previousStep));
        Read<Vec3>(); // gravity, which the project's replaces
        CheckBodies();
        CheckContactCache();
        CheckConstraints();
        for (const auto& [slot, character] : simulation.characters) CheckCharacter(*character);
        Require(rest.empty(), "it is too long");
        if (fault) return Damaged("in Jolt's state, {}", fault);
        return numbersAreSound;
    }

private:
    /// Gives zero after a fault, which ends the loops over counts.
    template <class T>
    T Read() {
        T value{};
        Require(rest.size() >= sizeof value, "the end is missing");
        if (fault) return value;
        std::memcpy(&value, rest.data(), sizeof value);
        rest = rest.Slice(sizeof value);
        return value;
    }
    void Require(bool holds, const char* otherwise) {
        if (!holds && !fault) fault = otherwise;
    }
    void Expect(bool isSound) { numbersAreSound &= isSound; }

    static bool IsStep(float seconds) { return seconds >= kShortestStep && seconds <= 1; }
    static bool IsNear(Vec3 saved, Vec3 rebuilt, float reach) {
        return Distance(saved, rebuilt) <= 0.01f + 1e-5f * (Length(rebuilt) + reach);
    }

    bool Flag() {
        const auto byte = Read<uint8_t>();
        Require(byte <= 1, "a flag is neither true nor false");
        return byte;
    }
    void Numbers(int count, float largest) {
        for (int index = 0; index < count; ++index) Expect(Abs(Read<float>()) <= largest);
    }
    /// Contacts outlive their bodies by a step, so an id need only name a slot.
    uint32_t Id(bool mayBeNone = false) {
        const auto id = Read<uint32_t>();
        const bool namesSlot =
            !(id & JPH::BodyID::cBroadPhaseBit) && (id & JPH::BodyID::cMaxBodyIndex) < simulation.bodies.size();
        Require(namesSlot || (mayBeNone && id == JPH::BodyID::cInvalidBodyID), "a contact names no body");
        return id;
    }
    /// The bodies of a SubShapeIDPair. Its parts are only compared, so any will do.
    std::pair<uint32_t, uint32_t> ManifoldKey() {
        const uint32_t first = Id();
        Read<uint32_t>();
        const uint32_t second = Id();
        Read<uint32_t>();
        return {first, second};
    }

    void CheckBodies() {
        Require(Read<uint32_t>() == simulation.system.GetNumBodies(), "the number of bodies is wrong");
        for (uint32_t slot = 0; slot < simulation.bodies.size(); ++slot)
            if (simulation.bodies[slot].entity) CheckBody(*simulation.Find(simulation.IdOf(slot)));
    }

    void CheckBody(const JPH::Body& body) {
        Require(Read<uint32_t>() == body.GetID().GetIndexAndSequenceNumber(), "a body has the wrong id");
        const bool isAwake = Flag();
        Require(!isAwake || !body.IsStatic(), "a static body is awake");
        const auto centre = Read<Vec3>();
        const auto rotation = Read<Quat>();
        Expect(Length(centre) < kFarthestDerived && Abs(Dot(rotation, rotation) - 1) < 1e-3f);
        // A kinematic body keeps the rounding of its last move, which can have been of any length.
        if (!body.IsKinematic()) {
            Expect(
                IsNear(centre, FromJolt(body.GetCenterOfMassPosition()), body.GetShape()->GetCenterOfMass().Length()));
            Expect(Abs(Dot(rotation, FromJolt(body.GetRotation()))) > 0.999f);
        }
        if (body.IsStatic()) return;
        Numbers(3 + 3, kFarthestDerived);     // velocities
        Numbers(3 + 3, kFarthestDerived);     // force and torque
        Numbers(3 * 4 + 1, kFarthestDerived); // the spheres and timer that decide on sleep
        Require(Flag() == body.GetAllowSleeping(), "a body has the wrong rule for sleep");
    }

    void CheckContactCache() {
        for (auto pairs = Read<uint32_t>(); pairs > 0 && !fault; --pairs) {
            const uint32_t first = Id();
            const uint32_t second = Id();
            Require(first < second, "a pair of bodies is out of order");
            Numbers(3, kFarthestDerived); // where one stood from the other
            Numbers(3, kLongestNormal);   // and how it was turned
            for (auto manifolds = Read<uint32_t>(); manifolds > 0 && !fault; --manifolds) {
                Require(ManifoldKey() == std::pair(first, second), "a contact belongs to another pair");
                CheckManifold();
            }
        }
        for (auto swept = Read<uint32_t>(); swept > 0 && !fault; --swept) ManifoldKey();
    }

    void CheckManifold() {
        const auto points = Read<uint16_t>();
        Require(points >= 1 && points <= kMostContactPoints, "a contact has too few or too many points");
        Expect(IsUnit(Read<Vec3>()));
        if (!kHasFrictionAtPoints) Numbers(2 + 1, kLargestImpulse);
        for (uint32_t point = 0; point < points && !fault; ++point) {
            Numbers(3 + 3, kFarthestDerived); // on each body
            Numbers(1, kLargestImpulse);      // along the normal
            if (kHasFrictionAtPoints) Numbers(2, kLargestImpulse);
        }
    }

    void CheckConstraints() {
        Require(Read<uint32_t>() == simulation.joints.size(), "the number of joints is wrong");
        for (uint32_t index = 0; index < simulation.joints.size(); ++index) {
            Require(Read<uint32_t>() == index, "a joint has the wrong id");
            Require(Flag(), "a joint is switched off");
            const JointKind kind = simulation.joints[index].joint.kind;
            if (kind == JointKind::Hinge) {
                Numbers(1 + 2 + 3 + 1, kLargestImpulse); // motor, rotation, point, limits
                Require(Read<uint32_t>() == 0, "a hinge has a motor");
                Numbers(2, 0); // the motor's targets
            } else if (kind == JointKind::Distance) {
                Numbers(1, kLargestImpulse);
                Numbers(3, kLongestNormal);
            } else {
                Numbers(3 + 3, kLargestImpulse); // rotation, point
            }
        }
    }

    void CheckCharacter(const JPH::CharacterVirtual& character) {
        Require(Read<uint32_t>() <= static_cast<uint32_t>(JPH::CharacterBase::EGroundState::InAir),
                "a character is neither on the ground nor off it");
        Id(true);                     // the ground
        Read<uint32_t>();             // its part
        Numbers(3, kFarthestDerived); // the point on it
        Numbers(3, kLongestNormal);
        Numbers(3, kFarthestDerived); // its velocity
        Expect(IsNear(Read<Vec3>(), FromJolt(character.GetPosition()), 0));
        Expect(Read<Quat>() == Quat{});
        Numbers(3, kFarthestDerived); // the character's velocity
        Expect(IsStep(Read<float>()));
        Flag(); // whether it met too many things
        const auto contacts = Read<uint32_t>();
        Require(contacts <= kMostCharacterContacts, "a character has too many contacts");
        for (uint32_t index = 0; index < contacts && !fault; ++index) CheckCharacterContact();
    }

    void CheckCharacterContact() {
        Id();
        Require(Read<uint32_t>() == JPH::CharacterID().GetValue(), "a character touches another without its body");
        Read<uint32_t>();                 // the part
        Numbers(3 + 3, kFarthestDerived); // position and velocity
        Numbers(3 + 3, kLongestNormal);   // of the contact and of the surface
        Numbers(2, kFarthestDerived);     // distance and fraction
        Require(Read<JPH::EMotionType>() <= JPH::EMotionType::Dynamic, "a character touches a body of no known kind");
        for (int flag = 0; flag < 4; ++flag) Flag();
    }

    Bytes rest;
    const Simulation& simulation;
    const char* fault = nullptr;
    bool numbersAreSound = true;
};

} // namespace

Result<bool> CheckJoltState(Bytes state, const Simulation& rebuilt) { return Checker(state, rebuilt).Run(); }

} // namespace xg::physics
