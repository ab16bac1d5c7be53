#include "bench.h"

using namespace xg;

namespace test {
namespace {

Bench* current = nullptr;

template <Script Bench::* kScript, uint32_t kItsVersion>
struct Scripted {
    static constexpr uint32_t kVersion = kItsVersion;

    Result<> Declare(Declarations& declare) {
        const Script& script = current->*kScript;
        return script.declare ? script.declare(declare) : Result<>();
    }
    Result<> Create(PluginSetup& setup) {
        const Script& script = current->*kScript;
        return script.create ? script.create(setup) : Result<>();
    }
};

template <class Type, char kLetter>
const ModuleInfo* Entry() {
    static constexpr char kName[] = {kLetter, 0};
    static const Plugin plugin = detail::PluginOf<Type>(kName);
    static const ModuleInterface interfaces[] = {plugin};
    static const ModuleInfo info{.name = kName, .interfaces = interfaces};
    return &info;
}

} // namespace

Bench::Bench() {
    current = this;
    REQUIRE_OK(LinkModule(Entry<Scripted<&Bench::a, 1>, 'a'>));
    REQUIRE_OK(LinkModule(Entry<Scripted<&Bench::b, 1>, 'b'>));
    REQUIRE_OK(LinkModule(Entry<Scripted<&Bench::c, 3>, 'c'>));
}

Bench::~Bench() { current = nullptr; }

Result<Engine> Bench::Start(const std::string& keys) {
    folder.Write("project.json", "{" + keys + "}");
    return Engine::Create({.folder = folder.Path(), .options = options});
}

std::string Bench::Refusal(Code code, const std::string& keys) {
    const LogCapture log;
    const Result<Engine> engine = Start(keys);
    REQUIRE_FALSE(engine);
    CHECK(engine.GetCode() == code);
    CHECK(log.lines.empty());
    const std::string message(engine.Message()), place = folder / "project.json:1:13: plugins: ";
    return message.starts_with(place) ? message.substr(place.size()) : message;
}

Result<> Bench::AddStep(PluginSetup& setup, const StepDesc& desc) {
    return setup.AddStep(desc, [this, name = std::string(desc.name)](const Step&) { heard += name + " "; });
}

} // namespace test
