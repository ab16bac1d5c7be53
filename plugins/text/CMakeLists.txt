find_package(Freetype REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(HarfBuzz REQUIRED harfbuzz)
find_library(XGE_HARFBUZZ harfbuzz HINTS ${HarfBuzz_LIBRARY_DIRS} REQUIRED)
xge_add_engine_module(text LIBRARIES Freetype::Freetype ${XGE_HARFBUZZ})

# The built-in font is compiled in. Set XGE_DEFAULT_FONT to ship another.
find_file(XGE_DEFAULT_FONT NAMES Ubuntu-M.ttf DejaVuSans.ttf REQUIRED NO_CMAKE_FIND_ROOT_PATH HINTS ENV XGE_TOOLCHAIN
    PATH_SUFFIXES fonts share/fonts/truetype/ubuntu share/fonts/truetype/dejavu share/fonts/TTF)
file(READ ${XGE_DEFAULT_FONT} font HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" font "${font}")
file(GENERATE OUTPUT default_font.inc CONTENT "\"${font}\"\n")
target_include_directories(xge_module_text SYSTEM PRIVATE ${HarfBuzz_INCLUDE_DIRS} ${CMAKE_CURRENT_BINARY_DIR})

xge_add_tests(text NEEDS xge_module_text)
find_file(XGE_TEST_FONT DejaVuSans.ttf PATH_SUFFIXES fonts share/fonts/truetype/dejavu share/fonts/TTF)
if(TARGET text_tests)
    target_compile_definitions(text_tests PRIVATE WIDE_FONT="$<$<BOOL:${XGE_TEST_FONT}>:${XGE_TEST_FONT}>")
endif()
