#pragma once

/// A player's traffic in rollback play, and a room's cost to the relay.
void RoomRows();
