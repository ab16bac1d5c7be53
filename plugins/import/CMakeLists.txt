if(WIN32)
    return() # the Windows player loads cooked assets
endif()
find_package(assimp CONFIG REQUIRED)
find_package(meshoptimizer CONFIG REQUIRED)
find_package(libjpeg-turbo 3 CONFIG REQUIRED)
find_package(PNG REQUIRED)
find_package(Freetype REQUIRED)
find_library(XGE_SHADERC shaderc NAMES shaderc_shared shaderc REQUIRED)
xge_add_engine_module(import LIBRARIES
    assimp::assimp meshoptimizer::meshoptimizer libjpeg-turbo::turbojpeg PNG::PNG Freetype::Freetype ${XGE_SHADERC})
xge_add_tests(import LIBRARIES libjpeg-turbo::turbojpeg
    NEEDS xge_module_import xge_module_opengl xge_module_vulkan)
