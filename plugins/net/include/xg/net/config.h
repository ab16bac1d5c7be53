// What a project decides about the network.
#pragma once

#include <xg/reflect/annotations.h>
#include <xg/runtime/session.h>

namespace xg {

/// The "network" of project.json.
XG_STRUCT() struct NetConfig {
    XG_FIELD() bool enabled = false;
    XG_FIELD() uint16_t port = 27800;
    /// A host who plays counts as one.
    XG_FIELD(range=(1, 1024)) uint32_t maxPlayers = 8;
    /// Of entities' state, to each client.
    XG_FIELD(range=(1000, 2000000)) uint32_t bytesPerSecond = 64000;
    /// How far a client sees around what it owns, in metres. Zero is everywhere.
    XG_FIELD(range=(0, 1000000)) float interestRadius = 0;
    /// The least time by which Interpolated fields lag the server. It grows with the link's jitter.
    XG_FIELD(range=(0, 1)) float interpolationSeconds = 0.1f;
    /// Of silence, after which a connection is lost.
    XG_FIELD(range=(0.5, 600)) float timeoutSeconds = 10;
    /// For which a lost player's place is kept.
    XG_FIELD(range=(0, 86400)) float rejoinSeconds = 30;
    /// Of a Transform's position, in metres. Zero is exact.
    XG_FIELD(range=(0, 100)) double positionStep = 0.001;
    /// For each of a Quat's three smallest components. Zero is exact.
    XG_FIELD(range=(0, 20)) uint32_t rotationBits = 12;
    /// Types that are not replicated after all, such as "xg::RigidBody".
    XG_FIELD() Array<String> exclude;
    /// Texts and asset names that travel as a 32-bit hash.
    XG_FIELD() Array<String> strings;
    /// In which a corrected entity is drawn gliding to its place. Zero means 0.15.
    XG_FIELD(range=(0, 5)) float smoothingSeconds = 0;
    /// A correction that is longer than this is drawn as a jump. Zero means 3.
    XG_FIELD(range=(0, 1000000)) float snapDistance = 0;
    /// The furthest back that CastRayAsSeen looks. Zero means 1.
    XG_FIELD(range=(0, 10)) float hindsightSeconds = 0;
    /// Every correction is drawn as a jump.
    XG_FIELD() bool snapCorrections = false;
    ReservedOwning<48> reserved{};
};

} // namespace xg

#include <xg/net/config.generated.h>
