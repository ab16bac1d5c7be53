# Language, warnings and where outputs go. The build tree is laid out like an installation.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${XGE_WARNINGS_AS_ERRORS})
set(CMAKE_LINK_DEPENDS_NO_SHARED ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

find_program(XGE_CCACHE ccache)
if(XGE_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_C_COMPILER_LAUNCHER ${XGE_CCACHE})
    set(CMAKE_CXX_COMPILER_LAUNCHER ${XGE_CCACHE})
endif()

if(MSVC)
    add_compile_options(/W4 /utf-8 /fp:precise)
else()
    # No fused multiply-add, so that every machine rounds alike.
    add_compile_options(-ffp-contract=off -fno-math-errno)
    add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers;-Wno-invalid-offsetof>")
    # GCC's unique symbols would stop a module from unloading. At -O2 it vectorises only loops of known length.
    add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-gnu-unique;-fvect-cost-model=dynamic>")
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
        add_compile_options(-march=x86-64-v3 -mno-fma)
    endif()
endif()

if(XGE_SANITIZE)
    add_compile_options(-fsanitize=${XGE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${XGE_SANITIZE})
endif()

# What code that uses the engine needs, wherever it is built. xge-config.cmake.in says the same of an installation.
add_library(xge_usage INTERFACE)
target_compile_features(xge_usage INTERFACE cxx_std_20)
target_compile_options(xge_usage INTERFACE
    "$<IF:$<CXX_COMPILER_ID:MSVC>,/fp:precise;/utf-8,-ffp-contract=off>" "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-gnu-unique>")

find_package(Threads REQUIRED)
