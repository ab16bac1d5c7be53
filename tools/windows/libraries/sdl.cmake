# SDL's own settings for Windows, with every gamepad driver, less the parts that the engine never calls.
fetch(libsdl3 libxge.dll)
file(READ ${root}/include/build_config/SDL_build_config_windows.h settings)
set(unused "AUDIO_DRIVER|CAMERA_DRIVER|GPU|VIDEO_RENDER|VIDEO_OPENGL|VIDEO_VULKAN")
string(REGEX REPLACE "#define SDL_(${unused})[^\n]*" "" settings "${settings}")
file(CONFIGURE OUTPUT ${generated}/SDL_build_config.h @ONLY CONTENT [[
#include <SDL3/SDL_platform_defines.h>
@settings@
#define HAVE_DXGI1_6_H 1
#define HAVE_ROAPI_H 1
#define HAVE_SHELLSCALINGAPI_H 1
]])

set(folders . atomic audio camera core cpuinfo dialog dynapi events filesystem gpu haptic hidapi io io/generic joystick
    joystick/hidapi joystick/virtual libm locale main main/generic misc power process render sensor stdlib storage
    storage/generic thread time timer tray video video/dummy video/offscreen video/yuv2rgb */windows)
list(TRANSFORM folders REPLACE ".+" "src/\\0/*.c")
build(SDL3 STATIC SOURCES ${folders} src/thread/generic/SDL_syscond.c src/thread/generic/SDL_sysrwlock.c
    EXCEPT "pch|hid|hidapi_descriptor_reconstruct|SDL_windowsdialog" INCLUDES include src
    DEFINITIONS SDL_STATIC_LIB SDL_AUDIO_DISABLED SDL_CAMERA_DISABLED SDL_DIALOG_DISABLED SDL_GPU_DISABLED
        SDL_RENDER_DISABLED SDL_LEAN_AND_MEAN SDL_HAVE_BLIT_N SDL_DISABLE_AVX512F
    LINKS advapi32 dinput8 gdi32 imm32 ole32 oleaut32 setupapi shell32 user32 uuid version winmm)
# Most of the time would go in reading these headers again for each file.
target_precompile_headers(SDL3 PRIVATE ${root}/src/SDL_internal.h)
set_source_files_properties(${root}/src/dynapi/SDL_dynapi.c PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
install_headers(SDL3 include/SDL3/*.h)
install_cmake_package(SDL3 3.2.10)
