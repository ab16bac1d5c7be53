xge_add_layer(base)
set_source_files_properties(src/core.cpp PROPERTIES COMPILE_DEFINITIONS XGE_VERSION="${PROJECT_VERSION}")
xge_compile_alone(src/math.cpp) # its functions of doubles must not meet the headers' of floats
xge_add_tests(base THREADED)
