xge_link_plugin(audio FOLDER linked)

find_package(OpenAL CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET GLOBAL sndfile)

xge_add_engine_module(audio RESIDENT LIBRARIES OpenAL::OpenAL PkgConfig::sndfile)
xge_add_tests(audio NEEDS xge_module_audio LIBRARIES PkgConfig::sndfile)
