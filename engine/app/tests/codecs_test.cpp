#include "probe.h"

using namespace xg;
using namespace fixture;

namespace wire {
struct Plain {
    int16_t a;
    double b;
};
struct Empty {};
struct Opaque {
    std::string text;
};
} // namespace wire

using namespace wire;

namespace {

template <class T>
T RoundTrip(const CodecRegistry& codecs, const T& value, Encoding expected) {
    Array<uint8_t> storage;
    const Payload payload = UNWRAP(codecs.Encode(value, storage));
    CHECK(payload.encoding == expected);
    return UNWRAP(codecs.Decode<T>(payload));
}

Result<> EncodeOpaque(CodecRegistry codecs) {
    return codecs.RegisterEncoder<Opaque>(
        [](const Opaque& value, Array<uint8_t>& bytes) { bytes.Append(AsBytes(value.text)); });
}

} // namespace

TEST_CASE("plain and reflected types need no codec") {
    const CodecRegistry codecs;
    CHECK(RoundTrip(codecs, Plain{3, 0.25}, Encoding::Raw).b == 0.25);
    CHECK(RoundTrip(codecs, Ping{7}, Encoding::Raw).value == 7);
    RoundTrip(codecs, Empty{}, Encoding::Raw);
    const Letter letter = RoundTrip(codecs, Letter{"héllo", {1, 2}}, Encoding::Binary);
    CHECK(letter.text == "héllo");
    CHECK(letter.numbers[1] == 2);

    Array<uint8_t> storage;
    const Ping ping;
    CHECK_ERROR(codecs.Decode<Plain>(UNWRAP(codecs.Encode(ping, storage))), Code::InvalidArgument,
                "a fixture::Ping cannot be decoded as a wire::Plain");
}

TEST_CASE("the Messenger uses registered codecs, and says which is missing") {
    const test::LogCapture quiet;
    ScriptEngine engine;
    std::string received;
    const auto listen = [&](Probe& self) -> Result<> {
        return self.On<Opaque>([&](const Opaque& message) { received = message.text; });
    };
    const ScriptId first = AddProbe(engine, "first", {listen}), second = AddProbe(engine, "second", {listen});
    CHECK_ERROR(engine.Send(Opaque{"x"}, Route::Direct(first)), Code::NotFound, "wire::Opaque has no codec");
    engine.Tick(1);

    REQUIRE_OK(EncodeOpaque(engine.Codecs()));
    CHECK_ERROR(EncodeOpaque(engine.Codecs()), Code::AlreadyExists, "already has an encoder");
    REQUIRE_OK(engine.Send(Opaque{"x"}, Route::Direct(first)));
    CHECK_ERROR(engine.Tick(1), Code::NotFound, "no decoder");

    REQUIRE_OK(engine.Codecs().RegisterDecoder<Opaque>([](Bytes bytes, Opaque& value) { value.text = AsText(bytes); }));
    const std::string longText(1000, 'y');
    REQUIRE_OK(engine.Send(Opaque{longText}, Route::Direct(second)));
    REQUIRE_OK(engine.Tick(1));
    CHECK(received == longText);
}

TEST_CASE("a registered codec replaces the built-in one, even after that was used") {
    CodecRegistry codecs;
    RoundTrip(codecs, Ping{1}, Encoding::Raw);
    REQUIRE_OK(
        codecs.RegisterEncoder<Ping>([](const Ping& ping, Array<uint8_t>& bytes) { bytes.Push(uint8_t(ping.value)); }));
    REQUIRE_OK(codecs.RegisterDecoder<Ping>([](Bytes bytes, Ping& ping) { ping.value = bytes[0]; }));
    CHECK(RoundTrip(codecs, Ping{0x102}, Encoding::Custom).value == 2);
}

TEST_CASE("native and dynamic senders and receivers reach each other") {
    // The same names as the native types, with other layouts.
    TypeRegistry types;
    const TypeSchema* ping = UNWRAP(types.Define({"fixture::Ping", {{"value", DescOf<int64_t>()}}}));
    const TypeSchema* letter = UNWRAP(types.Define(
        {"fixture::Letter", {{"numbers", UNWRAP(types.ArrayOf(DescOf<double>()))}, {"text", DescOf<String>()}}}));

    Journal log;
    ScriptEngine engine;
    AddProbe(engine, "native", {[&](Probe& self) -> Result<> {
                 self.On<Ping>([&](const Ping& message) { log.push_back("native" + std::to_string(message.value)); });
                 return self.On<Letter>(
                     [&](const Letter& message) { log.push_back(std::string("native") + message.text.c_str()); });
             }});
    AddProbe(engine, "dynamic", {[&](Probe& self) -> Result<> {
                 self.OnDynamic(*ping->desc, [&](const DynamicObject& message) {
                     log.push_back("dynamic" + std::to_string(*message.Find<int64_t>("value")));
                 });
                 return self.OnDynamic(*letter->desc, [&](const DynamicObject& message) {
                     log.push_back(std::string("dynamic") + message.Find<String>("text")->c_str());
                 });
             }});

    DynamicObject dynamicPing(*ping), dynamicLetter(*letter);
    REQUIRE_OK(dynamicPing.Set<int64_t>("value", 2));
    REQUIRE_OK(dynamicLetter.Set<String>("text", "B"));
    engine.SendToAll(dynamicPing);
    engine.SendToAll(Ping{1});
    engine.SendToAll(Letter{"A", {0.5f}});
    engine.SendToAll(dynamicLetter);
    REQUIRE_OK(engine.Tick(1));
    CHECK(Take(log) == "native2 dynamic2 native1 dynamic1 nativeA dynamicA nativeB dynamicB");

    Array<uint8_t> storage;
    const Payload payload = UNWRAP(engine.Codecs().EncodeDynamic(dynamicPing, storage));
    CHECK(payload.encoding == Encoding::Json);
    CHECK(AsText(payload.bytes).Contains("\"value\""));
    CHECK_ERROR(engine.Codecs().EncodeDynamic({}, storage), Code::InvalidArgument, "empty");
}
