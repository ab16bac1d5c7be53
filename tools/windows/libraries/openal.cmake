fetch(openal-soft OpenAL32.dll)
configure(config.h.in config.h ALSOFT_EMBED_HRTF_DATA HAVE_CPUID_H HAVE_GCC_GET_CPUID HAVE_INTRIN_H HAVE_GUIDDEF_H)
configure(config_backends.h.in config_backends.h HAVE_WASAPI HAVE_WAVE)
configure(config_simd.h.in config_simd.h HAVE_SSE HAVE_SSE2 HAVE_SSE3 HAVE_SSE4_1 HAVE_SSE_INTRINSICS)
block()
    set(ALSOFT_FORCE_ALIGN "")
    set(LIB_VERSION 1.24.2)
    set(LIB_VERSION_NUM 1,24,2,0)
    configure(version.h.in version.h)
    file(READ "${root}/hrtf/Default HRTF.mhr" bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    file(CONFIGURE OUTPUT ${generated}/default_hrtf.txt CONTENT "${bytes}")
endblock()

build(OpenAL SHARED
    SOURCES al/*.cpp al/effects/*.cpp alc/*.cpp alc/effects/*.cpp common/*.cpp core/*.cpp core/filters/*.cpp
        core/mixer/*.cpp alc/backends/base.cpp alc/backends/loopback.cpp alc/backends/null.cpp alc/backends/wasapi.cpp
        alc/backends/wave.cpp fmt-*/src/format.cc fmt-*/src/os.cc
    EXCEPT "dbus_wrap|rtkit|mixer_neon"
    INCLUDES . common include fmt-11.1.1/include
    DEFINITIONS AL_BUILD_LIBRARY AL_ALEXT_PROTOTYPES "AL_API=__declspec(dllexport)" "ALC_API=__declspec(dllexport)"
        NOMINMAX __USE_MINGW_ANSI_STDIO
    LINKS avrt ole32 shell32 winmm)
set_target_properties(OpenAL PROPERTIES PREFIX "" OUTPUT_NAME OpenAL32 CXX_STANDARD 17)
target_precompile_headers(OpenAL PRIVATE <algorithm> <array> <atomic> <chrono> <cmath> <complex> <condition_variable>
    <deque> <functional> <memory> <mutex> <numeric> <optional> <string> <thread> <unordered_map> <variant> <vector>
    <fmt/core.h>)
file(GLOB mixers ${root}/core/mixer/mixer_sse?*.cpp)
set_source_files_properties(${mixers} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
install_headers(AL include/AL/*.h)
install_cmake_package(OpenAL 1.24.2)
