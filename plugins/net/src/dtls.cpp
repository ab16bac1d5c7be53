// DTLS 1.2 over another link. The stretched join secret is the pre-shared key, so there are no certificates, and an
// ephemeral key exchange keeps recorded traffic private even from those who know the secret.
#include "transports.h"

#include <openssl/err.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <openssl/ssl.h>

#include <algorithm>
#include <cstring>
#include <map>

namespace xg::net {
namespace {

template <auto Free>
using Freer = decltype([](auto* object) { Free(object); });

class DtlsLink final : public Link {
public:
    DtlsLink(OwnedLink link, Side end, const JoinKey& shared) : inner(std::move(link)), side(end), key(shared) {}

    bool Open() {
        context.reset(SSL_CTX_new(side == Side::Server ? DTLS_server_method() : DTLS_client_method()));
        method.reset(BIO_meth_new(BIO_TYPE_SOURCE_SINK, "xge link"));
        if (!context || !method || !listened) return false;
        BIO_meth_set_write(method.get(), WriteDatagram);
        BIO_meth_set_read(method.get(), ReadDatagram);
        BIO_meth_set_ctrl(method.get(),
                          [](BIO*, int command, long, void*) -> long { return command == BIO_CTRL_FLUSH; });
        SSL_CTX* settings = context.get();
        SSL_CTX_set_options(settings, SSL_OP_NO_QUERY_MTU | SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET);
        SSL_CTX_set_session_cache_mode(settings, SSL_SESS_CACHE_OFF);
        SSL_CTX_set_cookie_generate_cb(settings, MakeCookie);
        SSL_CTX_set_cookie_verify_cb(settings, CheckCookie);
        SSL_CTX_set_psk_server_callback(settings, GiveKey);
        SSL_CTX_set_psk_client_callback(
            settings, [](SSL* ssl, const char*, char* identity, unsigned, unsigned char* out, unsigned room) {
                std::memcpy(identity, "xge", 4);
                return GiveKey(ssl, identity, out, room);
            });
        return SSL_CTX_set_min_proto_version(settings, DTLS1_2_VERSION) &&
               SSL_CTX_set_cipher_list(settings, "ECDHE-PSK-CHACHA20-POLY1305") &&
               RAND_bytes(cookieKey, sizeof cookieKey) == 1;
    }

    uint32_t Poll(double seconds, PacketReceiver receive) override {
        now = seconds;
        handshakesInTick = 0;
        rejected = 0;
        rejected += inner->Poll(now, [&](const Peer& from, Bytes datagram) { Take(from, datagram, receive); });
        for (auto next = sessions.begin(); next != sessions.end();) {
            const Session& session = *next++->second;
            if (SSL_is_init_finished(session.ssl.get()) && !session.broken) {
                if (!session.spoke && side == Side::Server && now > session.began + kHandshakeSeconds)
                    Close(session.peer);
            } else if (session.broken || now > session.began + kHandshakeSeconds ||
                       DTLSv1_handle_timeout(session.ssl.get()) < 0) {
                Close(session.peer);
            }
        }
        if (side == Side::Client && sessions.empty()) SSL_connect((sessions[Peer()] = NewSession())->ssl.get());
        ERR_clear_error();
        return rejected;
    }

    bool IsReady() const override {
        return !sessions.empty() && SSL_is_init_finished(sessions.begin()->second->ssl.get());
    }

    void Send(const Peer& to, Bytes packet) override {
        const auto found = sessions.find(to);
        if (found != sessions.end() && SSL_is_init_finished(found->second->ssl.get()))
            SSL_write(found->second->ssl.get(), packet.data(), static_cast<int>(packet.size()));
    }

    void Close(const Peer& peer) override {
        inner->Close(peer);
        sessions.erase(Peer(peer));
    }

    StringView Diagnosis() const override {
        return wasAnswered && !wasEstablished ? "the server answers, but the join secret is not its own" : "";
    }

    void ForgetDiagnosis() override {
        wasAnswered = false;
        wasEstablished = false;
    }

private:
    struct Session {
        DtlsLink* link = nullptr;
        Peer peer;
        double began = 0;
        Bytes arrived;
        bool spoke = false, broken = false;
        std::unique_ptr<SSL, Freer<SSL_free>> ssl;
    };

    static constexpr long kDatagramBytes = 1232;
    static constexpr double kHandshakeSeconds = 8, kCookieSeconds = 30;
    /// A handshake costs a fraction of a millisecond, and its session some 80 KiB.
    static constexpr size_t kMaxHandshakes = 128, kMaxHandshakesInTick = 4;

    static Session& SessionOf(SSL* ssl) { return *static_cast<Session*>(BIO_get_data(SSL_get_rbio(ssl))); }

    static int WriteDatagram(BIO* bio, const char* bytes, int size) {
        const auto& session = *static_cast<Session*>(BIO_get_data(bio));
        session.link->inner->Send(session.peer, AsBytes(StringView(bytes, size)));
        return size;
    }

    static int ReadDatagram(BIO* bio, char* out, int room) {
        const Bytes bytes = std::exchange(static_cast<Session*>(BIO_get_data(bio))->arrived, {}).Slice(0, room);
        BIO_clear_retry_flags(bio);
        if (bytes.empty()) {
            BIO_set_retry_read(bio);
            return -1;
        }
        std::memcpy(out, bytes.data(), bytes.size());
        return static_cast<int>(bytes.size());
    }

    static unsigned GiveKey(SSL* ssl, const char*, unsigned char* out, unsigned room) {
        if (room < sizeof key) return 0;
        std::memcpy(out, SessionOf(ssl).link->key.data(), sizeof key);
        return sizeof key;
    }

    /// Proves that the peer receives at its address, without the server remembering anything.
    static bool Cookie(const Session& session, int periodsAgo, unsigned char* out, unsigned* size) {
        const auto& [a, b, c] = session.peer.words;
        const uint64_t facts[] = {a, b, c, static_cast<uint64_t>(session.link->now / kCookieSeconds) - periodsAgo};
        return HMAC(EVP_sha256(), session.link->cookieKey, sizeof cookieKey,
                    AsBytes(Span<const uint64_t>(facts)).data(), sizeof facts, out, size) != nullptr;
    }
    static int MakeCookie(SSL* ssl, unsigned char* out, unsigned* size) { return Cookie(SessionOf(ssl), 0, out, size); }
    static int CheckCookie(SSL* ssl, const unsigned char* given, unsigned givenSize) {
        unsigned char right[EVP_MAX_MD_SIZE];
        unsigned size = 0;
        for (const int periodsAgo : {0, 1})
            if (Cookie(SessionOf(ssl), periodsAgo, right, &size) && size == givenSize &&
                CRYPTO_memcmp(right, given, size) == 0)
                return 1;
        return 0;
    }

    std::unique_ptr<Session> NewSession() {
        auto session = std::make_unique<Session>(Session{.link = this, .began = now});
        session->ssl.reset(SSL_new(context.get()));
        BIO* bio = BIO_new(method.get());
        XG_ASSERT(session->ssl && bio, "OpenSSL is out of memory");
        BIO_set_data(bio, session.get());
        BIO_set_init(bio, 1);
        SSL_set_bio(session->ssl.get(), bio, bio);
        SSL_set_mtu(session->ssl.get(), kDatagramBytes);
        // The default of a second, doubling, would make joining over a lossy link take far too long.
        DTLS_set_timer_cb(session->ssl.get(), [](SSL*, unsigned last) { return std::min(last + 100'000, 500'000u); });
        return session;
    }

    void Greet(const Peer& from, Bytes datagram) {
        constexpr uint8_t kHandshakeRecord = 22;
        const auto isPending = [](const auto& entry) { return !entry.second->spoke; };
        if (side == Side::Client || datagram.empty() || datagram[0] != kHandshakeRecord) {
            ++rejected;
            return;
        }
        if (!doorman) doorman = NewSession();
        doorman->peer = from;
        doorman->arrived = datagram;
        if (DTLSv1_listen(doorman->ssl.get(), listened.get()) != 1) return;
        std::unique_ptr<Session> session = std::move(doorman);
        if (++handshakesInTick > kMaxHandshakesInTick ||
            static_cast<size_t>(std::ranges::count_if(sessions, isPending)) >= kMaxHandshakes) {
            ++rejected;
            return;
        }
        session->began = now;
        SSL_accept(session->ssl.get());
        sessions[from] = std::move(session);
    }

    void Take(const Peer& from, Bytes datagram, PacketReceiver receive) {
        constexpr uint8_t kDataRecord = 23;
        ERR_clear_error();
        const auto found = sessions.find(from);
        if (found == sessions.end()) return Greet(from, datagram);
        Session& session = *found->second;
        SSL* ssl = session.ssl.get();
        session.arrived = datagram;
        uint8_t packet[2048];
        int size = 0, packets = 0;
        for (; (size = SSL_read(ssl, packet, sizeof packet)) > 0; ++packets) receive(from, {packet, size_t(size)});
        session.arrived = {};
        session.spoke |= packets > 0;
        session.broken |= SSL_get_error(ssl, size) != SSL_ERROR_WANT_READ;
        wasAnswered |= SSL_get_state(ssl) == TLS_ST_CW_FINISHED;
        wasEstablished |= SSL_is_init_finished(ssl) != 0;
        rejected += packets == 0 && (datagram.empty() || datagram[0] == kDataRecord || session.spoke);
    }

    OwnedLink inner;
    Side side;
    JoinKey key;
    unsigned char cookieKey[32] = {};
    std::unique_ptr<BIO_METHOD, Freer<BIO_meth_free>> method;
    std::unique_ptr<SSL_CTX, Freer<SSL_CTX_free>> context;
    std::unique_ptr<BIO_ADDR, Freer<BIO_ADDR_free>> listened{BIO_ADDR_new()};
    /// Answers strangers with cookies, and becomes the session of the first to bring one back.
    std::unique_ptr<Session> doorman;
    std::map<Peer, std::unique_ptr<Session>, PeerOrder> sessions;
    double now = 0;
    size_t handshakesInTick = 0;
    uint32_t rejected = 0;
    bool wasAnswered = false, wasEstablished = false;
};

} // namespace

Result<OwnedLink> Secure(OwnedLink inner, Side side, const JoinKey& key) {
    StartOpenSsl();
    auto link = std::make_unique<DtlsLink>(std::move(inner), side, key);
    if (!link->Open()) return Fail(Code::Failed, "cannot set DTLS up: {}", ERR_reason_error_string(ERR_get_error()));
    return OwnedLink(std::move(link));
}

} // namespace xg::net
