#include "net_options.h"

#include <xg/platform/file.h>
#include <xg/platform/system.h>

#include <cstdlib>

namespace xg::tool {
namespace {

constexpr const char* kSecretVariable = "XGE_JOIN_SECRET";

Result<String> ReadSecretFile(StringView path) {
    const Result<String> contents = ReadTextFile(path);
    if (!contents) return Fail(contents.GetCode(), "--secret-file: {}", contents.Message());
    StringView secret = *contents;
    while (secret.EndsWith("\n") || secret.EndsWith("\r")) secret = secret.Slice(0, secret.size() - 1);
    if (secret.empty()) return Fail(Code::InvalidArgument, "--secret-file: {} is empty", path);
    return String(secret);
}

/// Empty only when none was asked for.
Result<String> TakeSecret(const Arguments& arguments) {
    if (arguments.Has("--secret"))
        return Fail(Code::InvalidArgument,
                    "--secret is refused, since other users can read a command line; use --secret-file FILE or {}",
                    kSecretVariable);
    const bool isSet = std::getenv(kSecretVariable) != nullptr; // GetEnvironment cannot tell empty from unset
    const String secret = GetEnvironment(kSecretVariable);
    SetEnvironment(kSecretVariable, {}); // or compilers and build servers would inherit it
    if (arguments.Has("--secret-file")) return ReadSecretFile(arguments.Text("--secret-file"));
    if (isSet && secret.empty())
        return Fail(Code::InvalidArgument, "{} is empty; unset it to play with no secret", kSecretVariable);
    return secret;
}

} // namespace

Array<Option> NetworkOptions() {
    return {
        Option::Integer("--port", "to serve on, in place of the project's; 0 lets the system choose", 0, UINT16_MAX),
        Option::Text("--listen", "ADDRESS", "to serve on, such as 0.0.0.0 for all; by default only loopback"),
        Option::Text("--secret-file", "FILE",
                     "holds the secret that a client needs to join; by default XGE_JOIN_SECRET"),
        Option::Text("--secret", "TEXT", "is refused, since other users can read a command line"),
        Option::Integer("--net-delay", "simulate this many milliseconds of delay, each way", 0, 10000),
        Option::Integer("--net-jitter", "and up to this many more", 0, 10000),
        Option::Number("--net-loss", "PERCENT", "of packets lost, each way"),
        Option::Number("--net-duplicate", "PERCENT", "of packets that arrive twice"),
        Option::Number("--net-reorder", "PERCENT", "of packets held back behind later ones"),
    };
}

Result<NetOptions> ReadNetOptions(const Arguments& arguments) {
    for (const StringView name : {"--net-loss", "--net-duplicate", "--net-reorder"})
        if (arguments.Number(name) > 100) return Fail(Code::InvalidArgument, "{} is a percentage, from 0 to 100", name);
    for (const StringView name : {"--connect", "--listen"})
        if (arguments.Has(name) && arguments.Text(name).empty())
            return Fail(Code::InvalidArgument, "{} is empty", name);
    if (arguments.Has("--host") && arguments.Has("--connect"))
        return Fail(Code::InvalidArgument, "give --host or --connect, not both");
    XG_TRY_ASSIGN(const String secret, TakeSecret(arguments));
    const auto seconds = [&](StringView name) { return static_cast<float>(arguments.Integer(name)) / 1000; };
    const auto share = [&](StringView name) { return static_cast<float>(arguments.Number(name) / 100); };
    return NetOptions{.host = arguments.Has("--host"),
                      .connect = arguments.Text("--connect"),
                      .listen = arguments.Text("--listen"),
                      .port = arguments.Has("--port") ? static_cast<int32_t>(arguments.Integer("--port")) : -1,
                      .secret = secret,
                      .name = arguments.Text("--name"),
                      .link = {seconds("--net-delay"), seconds("--net-jitter"), share("--net-loss"),
                               share("--net-duplicate"), share("--net-reorder"), NowNanoseconds()}};
}

} // namespace xg::tool
