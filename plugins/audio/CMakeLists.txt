xge_link_plugin(audio FOLDER linked)

if(WIN32)
    return()
endif()
find_package(OpenAL CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET GLOBAL sndfile)

xge_add_engine_module(audio LIBRARIES OpenAL::OpenAL PkgConfig::sndfile)
# It stays loaded, because the world may hold resources that its code made and must destroy.
target_link_options(xge_module_audio PRIVATE LINKER:-z,nodelete)
xge_add_tests(audio NEEDS xge_player LIBRARIES PkgConfig::sndfile)
