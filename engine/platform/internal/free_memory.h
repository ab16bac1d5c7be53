#pragma once

namespace xg::internal {

/// Gives the system back what has been freed. glibc otherwise keeps the most that each thread's heap ever held.
void ReturnFreeMemory();

} // namespace xg::internal
