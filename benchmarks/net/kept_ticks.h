#pragma once

/// What rolling back costs in arena.
void KeptTickRows();
