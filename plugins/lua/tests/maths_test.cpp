#include "fixture.h"

#include <bit>
#include <cmath>

using namespace xg;

namespace {

/// What Lua gives for the expression at each of many seeded values of x and y.
struct Samples {
    Samples(const std::string& x, const std::string& y, const std::string& expression)
        : project(R"(
            local Main, random = xg.Module("Main", { all = xg.Field { type = "double[]" } }), math.random
            local function Between(low, high) return low + random() * (high - low) end
            local function Magnitude(low, high) return string.unpack("d", string.pack("j", random(low + 1023 << 52, high + 1023 << 52))) end
            local function Any(low, high) return Magnitude(low, high) * (random(0, 1) * 2 - 1) end
            function Main:Init()
                math.randomseed(1)
                for _ = 1, 3000 do
                    local x, y = )" +
                  x + "," + y + "; table.move({ x, y, " + expression + " }, 1, 3, #self.all + 1, self.all) end end") {
        project.Play(0);
    }

    Span<const double> All() { return project.Field<Array<double>>("all"); }

    Project project;
};

struct Trial {
    const char *x, *y, *expression;
    long double (*reference)(long double x, long double y);
};

// The references have 64 bits, which is enough to see the last of a double's 53.
const Trial kTrials[] = {
    {"Between(-760, 720)", "0", "math.exp(x)", [](long double x, long double) { return std::exp(x); }},
    {"Magnitude(-1023, 1024)", "0", "math.log(x)", [](long double x, long double) { return std::log(x); }},
    {"1 + Any(-53, -1)", "0", "math.log(x)", [](long double x, long double) { return std::log(x); }},
    {"Magnitude(-99, 99)", "Between(0, 20)", "math.log(x, y)",
     [](long double x, long double y) { return std::log(x) / std::log(y); }},
    {"Magnitude(-9, 9)", "Between(-9, 9)", "x ^ y", [](long double x, long double y) { return std::pow(x, y); }},
    {"Any(-9, 9)", "random(-40, 40)", "x ^ y", [](long double x, long double y) { return std::pow(x, y); }},
    {"Between(-3, 3)", "0", "math.sin(x)", [](long double x, long double) { return std::sin(x); }},
    {"Between(-1.5, 1.5)", "0", "math.cos(x)", [](long double x, long double) { return std::cos(x); }},
    {"Any(-40, 0)", "0", "math.tan(x)", [](long double x, long double) { return std::tan(x); }},
    {"Between(-1, 1)", "0", "math.asin(x)", [](long double x, long double) { return std::asin(x); }},
    {"Between(-1, 1)", "0", "math.acos(x)", [](long double x, long double) { return std::acos(x); }},
    {"Any(-3, 3)", "Any(-3, 3)", "math.atan(y, x)", [](long double x, long double y) { return std::atan2(y, x); }},
    {"Any(-1023, 1024)", "Any(-1023, 1024)", "math.atan(y, x)",
     [](long double x, long double y) { return std::atan2(y, x); }}};

} // namespace

TEST_CASE("maths is right to the last bit or its neighbour, and gives the same bits everywhere") {
    uint64_t hash = 0;
    for (const auto& trial : kTrials) {
        Samples samples(trial.x, trial.y, trial.expression);
        const Span<const double> all = samples.All();
        REQUIRE(all.size() == 9000);
        for (size_t at = 0; at < all.size(); at += 3) {
            const auto wanted = static_cast<double>(trial.reference(all[at], all[at + 1]));
            const int64_t steps = std::bit_cast<int64_t>(all[at + 2]) - std::bit_cast<int64_t>(wanted);
            REQUIRE_MESSAGE(std::abs(steps) <= 1, Format("{} of {}, {}", trial.expression, all[at], all[at + 1]));
            hash = Random{hash ^ std::bit_cast<uint64_t>(all[at + 2])}.Next();
        }
    }
    CHECK(hash == 10053552770451440347u);
}

TEST_CASE("maths has Lua's range, exact results and special cases") {
    RunLua("", R"lua(
        local inf, nan, pi, log = math.huge, 0 / 0, math.pi, math.log
        local function Same(got, wanted)
            if got ~= got and wanted ~= wanted or got == wanted and 1 / got == 1 / wanted then return end
            error(("%a is not %a"):format(got, wanted), 2)
        end
        Same(math.exp(100), 2.6881171418161356e43) Same(log(1e40), 92.10340371976183)
        Same(math.sin(1e22), -0.8522008497671888) Same(math.cos(1e300), -0.5753861119575491)
        Same(math.sin(pi), 1.2246467991473532e-16) Same(math.tan(pi / 2), 16331239353195370.0)
        Same(math.cos(6381956970095103 * 2 ^ 797), -4.687165924254628e-19) -- the nearest to a quarter turn
        assert(log(16777215, 2) < 24)

        for power = -1074, 1023 do Same(2 ^ power, tonumber("0x1p" .. power)) Same(log(2 ^ power, 2), power + 0.0) end
        for power = 0, 23 do Same(10 ^ power, tonumber("1e" .. power)) Same(log(10 ^ power, 10), power + 0.0) end
        for root = 2, 200 do Same((root * root) ^ 1.5, root * root * root + 0.0) Same(log(root ^ 5, root), 5.0) end

        for _, case in ipairs {
            { nan, 0, 1.0 }, { 1, nan, 1.0 }, { nan, 1, nan }, { -1, inf, 1.0 }, { -8, 1 / 3, nan }, { -2, 3, -8.0 },
            { -0.0, 3, -0.0 }, { -0.0, -3, -inf }, { -0.0, 0.5, 0.0 }, { 0, -2, inf }, { -inf, 0.5, inf },
            { -inf, -3, -0.0 }, { 0.5, inf, 0.0 }, { 0.5, -inf, inf }, { -2, 1e300, inf }, { -1, 2 ^ 53 - 1, -1.0 },
            { 2, 1024, inf }, { 2, -1076, 0.0 }, { 1e200, -1.6, 1e-320 },
        } do Same(case[1] ^ case[2], case[3]) end
        Same(math.exp(0), 1.0) Same(math.exp(-inf), 0.0) Same(math.exp(inf), inf) Same(math.exp(nan), nan)
        Same(log(1), 0.0) Same(log(0), -inf) Same(log(-1), nan) Same(log(inf), inf) Same(log(2, 1), inf)
        Same(math.sin(-0.0), -0.0) Same(math.cos(inf), nan) Same(math.asin(1.5), nan) Same(math.acos(-1), pi)
        Same(math.acos(1), 0.0) Same(math.asin(-1), -pi / 2) Same(math.atan(inf), pi / 2) Same(math.atan(0, 0), 0.0)
        Same(math.atan(-0.0, -0.0), -pi) Same(math.atan(inf, -inf), 3 * pi / 4) Same(math.atan(-1, inf), -0.0))lua");
}

TEST_CASE("^ binds as in plain Lua, and is left alone in strings and comments") {
    RunLua("", R"lua(
        local two = 2
        assert(-two ^ 2 == -4 and two ^ -1 == 0.5 and two ^ 3 ^ 2 == 512 and two ^ 2 ^ 3 == 256 and "2" ^ 3 == 8)
        assert(#"^" + #'\'^' + #[==[]]^]==] == 6) --[[ " ]] assert(two ^ 0.5 == math.sqrt(2)) -- '
        assert(not math.pow)
        fails("attempt to raise a table", function() return {} ^ 3 end))lua");
}

TEST_CASE("random numbers come from the module's stream, which any seed or none restarts") {
    Project project(R"(
        local Main = xg.Module("Main", { results = xg.Field { type = "double[]" } })
        function Main:Init()
            local function After(...) math.randomseed(...) return math.random(0) end
            assert(After(1) == After(1.0) and After(1) ~= After(1, 2) and After(1.5) ~= After(1) and After() ~= After())
            local first, second = math.randomseed()
            assert(math.random(0) == After(first, second))
            self.results = { math.random(), math.random(10) }
        end)");
    project.Play(0);
    Random stream = *xg_script_random(project.engine->Scripts().Id(), project.Main());
    stream.state -= 2 * 0x9e3779b97f4a7c15;
    CHECK(project.Field<double>("results[0]") == double(stream.Next() >> 11) * 0x1p-53);
    CHECK(project.Field<double>("results[1]") == double(1 + stream.Next() % 10));
}
