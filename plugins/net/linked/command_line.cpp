#include "command_line.h"

#include "server_service.h"

#include <xg/base/log_format.h>
#include <xg/platform/file.h>
#include <xg/platform/system.h>

namespace xg::runtime {
namespace {

constexpr StringView kSecretVariable = "XGE_JOIN_SECRET";

Array<CommandOption> RunOnlyOptions() {
    return {
        CommandOption::Text("--connect", "HOST:PORT", "join a server"),
        CommandOption::Flag("--host", "let others join this game"),
        CommandOption::Text("--name", "TEXT", "of the player, which no other player may have"),
    };
}

/// Those that `serve` has too.
Array<CommandOption> SharedOptions() {
    using Option = CommandOption;
    return {
        Option::Integer("--port", "to serve on, in place of the project's; 0 lets the system choose", 0, UINT16_MAX),
        Option::Text("--listen", "ADDRESS", "to serve on, such as 0.0.0.0 for all; by default only loopback"),
        Option::Text("--secret-file", "FILE", "holds the secret that a client needs to join"),
        Option::Secret(kSecretVariable, "holds that secret when no file does"),
        Option::Text("--secret", "TEXT", "is refused, since other users can read a command line"),
        Option::Integer("--net-delay", "simulate this many milliseconds of delay, each way", 0, 10000),
        Option::Integer("--net-jitter", "and up to this many more", 0, 10000),
        Option::Number("--net-loss", "PERCENT", "of packets lost, each way"),
        Option::Number("--net-duplicate", "PERCENT", "of packets that arrive twice"),
        Option::Number("--net-reorder", "PERCENT", "of packets held back behind later ones"),
    };
}

Result<String> ReadSecretFile(StringView path) {
    const Result<String> contents = ReadTextFile(path);
    if (!contents) return Fail(contents.GetCode(), "--secret-file: {}", contents.Message());
    StringView secret = *contents;
    while (secret.EndsWith("\n") || secret.EndsWith("\r")) secret = secret.Slice(0, secret.size() - 1);
    if (secret.empty()) return Fail(Code::InvalidArgument, "--secret-file: {} is empty", path);
    return String(secret);
}

/// Empty only when none was asked for.
Result<String> ReadSecret(const CommandArguments& arguments) {
    if (arguments.Has("--secret"))
        return Fail(Code::InvalidArgument,
                    "--secret is refused, since other users can read a command line; use --secret-file FILE or {}",
                    kSecretVariable);
    if (arguments.Has("--secret-file")) return ReadSecretFile(arguments.Text("--secret-file"));
    const StringView secret = arguments.Text(kSecretVariable);
    if (arguments.Has(kSecretVariable) && secret.empty())
        return Fail(Code::InvalidArgument, "{} is empty; unset it to play with no secret", kSecretVariable);
    return String(secret);
}

Result<> ReadNetOptions(RunOptions& options) {
    const CommandArguments& arguments = options.arguments;
    // Now, so that a game that fails to start says so in that form too.
    if (arguments.Has("--log-format")) xg_log_use_json(arguments.Text("--log-format") == "json");
    for (const StringView name : {"--net-loss", "--net-duplicate", "--net-reorder"})
        if (arguments.Number(name) > 100) return Fail(Code::InvalidArgument, "{} is a percentage, from 0 to 100", name);
    if (arguments.Has("--host") && arguments.Has("--connect"))
        return Fail(Code::InvalidArgument, "give --host or --connect, not both");
    XG_TRY_ASSIGN(const String secret, ReadSecret(arguments));
    const auto seconds = [&](StringView name) { return static_cast<float>(arguments.Integer(name)) / 1000; };
    const auto share = [&](StringView name) { return static_cast<float>(arguments.Number(name) / 100); };
    options.net = {.host = arguments.Has("--host"),
                   .connect = arguments.Text("--connect"),
                   .listen = arguments.Text("--listen"),
                   .port = arguments.Has("--port") ? static_cast<int32_t>(arguments.Integer("--port")) : -1,
                   .secret = secret,
                   .name = arguments.Text("--name"),
                   .link = {seconds("--net-delay"), seconds("--net-jitter"), share("--net-loss"),
                            share("--net-duplicate"), share("--net-reorder"), NowNanoseconds()}};
    return {};
}

void PrepareToServe(RunOptions& options) {
    options.renderer = "none";
    options.headless = true;
    options.net.host = true;
    options.net.dedicated = true;
    options.arguments.options.Push({kStartedByServe, {}});
    CatchInterrupts(); // before it says that it is listening
}

} // namespace

Result<> DeclareNetworkCommandLine(Declarations& declare) {
    const Array<CommandOption> shared = SharedOptions();
    XG_TRY(declare.AddOptions(RunOnlyOptions()));
    XG_TRY(declare.AddOptions(shared));
    XG_TRY(declare.OnLaunch(&ReadNetOptions));

    Array<StringView> takes = {"--ticks", "--threads", "--seed",   "--report",
                               "--trace", "--library", "--record", "--snapshot-every"};
    for (const CommandOption& option : shared) takes.Push(option.name);
    const CommandDesc serve{.name = "serve",
                            .summary = "run a dedicated server; clients use run --connect",
                            .example = "my_game --port 7777",
                            .takes = takes};
    return declare.AddRunCommand(serve, FleetService::Options(), &PrepareToServe);
}

} // namespace xg::runtime
