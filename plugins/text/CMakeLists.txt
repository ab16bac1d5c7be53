find_package(Freetype REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(HarfBuzz REQUIRED harfbuzz)
set(harfbuzz $ENV{XGE_TOOLCHAIN}/lib/libharfbuzz.a $ENV{XGE_TOOLCHAIN}/lib/libgraphite2.so)
# The toolchain's shared library would bring GLib, which is 2 MB, into every game.
if(WIN32 OR NOT EXISTS $ENV{XGE_TOOLCHAIN}/lib/libharfbuzz.a)
    find_library(XGE_HARFBUZZ harfbuzz HINTS ${HarfBuzz_LIBRARY_DIRS} REQUIRED)
    set(harfbuzz ${XGE_HARFBUZZ})
endif()
find_library(XGE_FRIBIDI fribidi REQUIRED)
find_path(XGE_FRIBIDI_INCLUDE fribidi.h PATH_SUFFIXES fribidi REQUIRED)
xge_add_source_library(libunibreak FOR text INCLUDES src SOURCES src/unibreakbase.c src/*def.c src/linebreak.c
    src/linebreakdata.c src/graphemebreak.c)
if(NOT TARGET xge_source_libunibreak)
    return()
endif()
xge_add_engine_module(text LIBRARIES
    ${harfbuzz} Freetype::Freetype ${XGE_FRIBIDI} xge_source_libunibreak)

# The built-in font is compiled in. Set XGE_DEFAULT_FONT to ship another.
find_file(XGE_DEFAULT_FONT NAMES Ubuntu-M.ttf DejaVuSans.ttf REQUIRED NO_CMAKE_FIND_ROOT_PATH HINTS ENV XGE_TOOLCHAIN
    PATH_SUFFIXES fonts share/fonts/truetype/ubuntu share/fonts/truetype/dejavu share/fonts/TTF)
file(READ ${XGE_DEFAULT_FONT} font HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" font "${font}")
file(GENERATE OUTPUT default_font.inc CONTENT "\"${font}\"\n")
target_include_directories(xge_module_text SYSTEM PRIVATE ${HarfBuzz_INCLUDE_DIRS} ${XGE_FRIBIDI_INCLUDE}
    ${CMAKE_CURRENT_BINARY_DIR})

xge_add_tests(text NEEDS xge_module_text)
