// Secrets and random numbers, by OpenSSL.
#pragma once

#include "messages.h"

#include <xg/base/result.h>

#include <array>

namespace xg::net {

using JoinKey = std::array<uint8_t, 32>;

/// Must come before any other use of OpenSSL, which would read a configuration file from where it was built.
void StartOpenSsl();

/// Slow on purpose, so that testing guesses of a short secret is too.
Result<JoinKey> StretchSecret(StringView secret);

/// From a cryptographic generator.
Token NewToken();
/// Its time says nothing about where they differ.
bool IsSameToken(const Token& a, const Token& b);

} // namespace xg::net
