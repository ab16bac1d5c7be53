if(WIN32)
    return() # the Windows player loads cooked assets
endif()
set(CMAKE_UNITY_BUILD OFF) # each format's reader has the same private names
find_package(assimp CONFIG REQUIRED)
find_package(meshoptimizer CONFIG REQUIRED)
find_package(libjpeg-turbo 3 CONFIG REQUIRED)
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(pugixml CONFIG REQUIRED)
find_package(zstd CONFIG REQUIRED)
find_package(draco CONFIG REQUIRED)
find_library(XGE_WEBP webp REQUIRED)
find_library(XGE_WEBP_DEMUX webpdemux REQUIRED)
find_package(Freetype REQUIRED)
find_library(XGE_SHADERC shaderc NAMES shaderc_shared shaderc REQUIRED)
xge_add_engine_module(import LIBRARIES
    assimp::assimp draco::draco meshoptimizer::meshoptimizer ZLIB::ZLIB pugixml::pugixml zstd::libzstd_shared
    libjpeg-turbo::turbojpeg PNG::PNG ${XGE_WEBP_DEMUX} ${XGE_WEBP} Freetype::Freetype ${XGE_SHADERC})
xge_add_source_library(libstb FOR "TGA pictures" INCLUDES . DEFINITIONS XGE_HAS_STB)
if(TARGET xge_source_libstb)
    target_link_libraries(xge_module_import PRIVATE xge_source_libstb)
endif()
xge_add_source_library(basis-universal FOR "KTX2 pictures and compressed textures" INCLUDES .
    SOURCES transcoder/basisu_transcoder.cpp
    DEFINITIONS XGE_HAS_BASIS BASISD_SUPPORT_KTX2=1 BASISD_SUPPORT_KTX2_ZSTD=1
        BASISD_SUPPORT_ATC=0 BASISD_SUPPORT_FXT1=0 BASISD_SUPPORT_PVRTC2=0)
if(TARGET xge_source_basis-universal)
    find_package(zstd CONFIG REQUIRED)
    target_compile_options(xge_source_basis-universal PRIVATE -fno-strict-aliasing)
    target_link_libraries(xge_module_import PRIVATE xge_source_basis-universal zstd::libzstd_shared)
endif()
xge_add_tests(import LIBRARIES libjpeg-turbo::turbojpeg meshoptimizer::meshoptimizer ${XGE_WEBP}
    NEEDS xge_module_import xge_module_opengl xge_module_vulkan)
