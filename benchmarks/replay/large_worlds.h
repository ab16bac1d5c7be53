#pragma once

/// What the rewind buffer costs in swarm, and in worlds of 200,000 entities.
void LargeWorldRows();
