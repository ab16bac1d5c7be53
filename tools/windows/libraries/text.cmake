fetch(harfbuzz libxge_text.dll)
build(harfbuzz STATIC SOURCES src/harfbuzz.cc DEFINITIONS HB_DISABLE_DEPRECATED HB_NO_BUFFER_SERIALIZE HB_NO_BUFFER_VERIFY
    HB_NO_MATH HB_NO_META HB_NO_OPEN HB_NO_GETENV HB_NO_SETLOCALE HB_NO_SUBSET_LAYOUT HB_NO_LAYOUT_COLLECT_GLYPHS)
target_compile_options(harfbuzz PRIVATE -fno-exceptions -fno-rtti -fno-threadsafe-statics)
install_headers(harfbuzz src/hb*.h)
install_pkg_config(harfbuzz 10.2.0 harfbuzz)

# PNG is for colour emoji.
find_package(PNG REQUIRED)
fetch(freetype libfreetype.dll)
build(freetype SHARED
    SOURCES src/base/ft*.c src/autofit/autofit.c src/bdf/bdf.c src/cff/cff.c src/cid/type1cid.c src/gzip/ftgzip.c
        src/lzw/ftlzw.c src/pcf/pcf.c src/pfr/pfr.c src/psaux/psaux.c src/pshinter/pshinter.c src/psnames/psnames.c
        src/raster/raster.c src/sdf/sdf.c src/sfnt/sfnt.c src/smooth/smooth.c src/svg/svg.c src/truetype/truetype.c
        src/type1/type1.c src/type42/type42.c src/winfonts/winfnt.c
    # ftbase.c includes these.
    EXCEPT "ft(advanc|calc|color|dbgmem|errors|fntfmt|gloadr|hash|lcdfil|mac|objs|outln|psprop|rfork|snames|stream|trigon|util)"
    INCLUDES include
    DEFINITIONS FT2_BUILD_LIBRARY DLL_EXPORT FT_CONFIG_OPTION_USE_PNG FT_CONFIG_OPTION_SYSTEM_ZLIB
    LINKS PNG::PNG ZLIB::ZLIB)
install(DIRECTORY ${root}/include/ DESTINATION include/freetype2)

# FriBidi, OpenAL Soft and libsndfile are DLLs because their licence, the LGPL, lets a player replace them.
fetch(fribidi libfribidi.dll)
block()
    set(PACKAGE fribidi)
    set(PACKAGE_NAME "GNU FriBidi")
    set(FRIBIDI_VERSION 1.0.16)
    set(FRIBIDI_MAJOR_VERSION 1)
    set(FRIBIDI_MINOR_VERSION 0)
    set(FRIBIDI_MICRO_VERSION 16)
    set(FRIBIDI_INTERFACE_VERSION 4)
    set(SIZEOF_INT 4)
    configure(lib/fribidi-config.h.in fribidi-config.h)
endblock()
build(fribidi SHARED SOURCES lib/*.c INCLUDES lib
    DEFINITIONS FRIBIDI_BUILD HAVE_STRINGIZE HAVE_STDLIB_H HAVE_STRING_H HAVE_STRINGS_H STDC_HEADERS)
install_headers(fribidi lib/fribidi*.h)
install(FILES ${generated}/fribidi-config.h DESTINATION include/fribidi)
install_pkg_config(fribidi 1.0.16 fribidi)
