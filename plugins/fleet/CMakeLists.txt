# The HTTP of a server or a relay. No other game loads or ships it.
find_path(XGE_HTTPLIB_INCLUDE httplib.h)
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux OR NOT XGE_HTTPLIB_INCLUDE)
    return()
endif()

xge_add_engine_module(fleet RESIDENT LIBRARIES Threads::Threads)
target_include_directories(xge_module_fleet SYSTEM PRIVATE ${XGE_HTTPLIB_INCLUDE})
xge_add_tests(fleet NEEDS xge_player)
if(TARGET fleet_tests)
    target_include_directories(fleet_tests SYSTEM PRIVATE ${XGE_HTTPLIB_INCLUDE})
    target_compile_options(fleet_tests PRIVATE -O0) # httplib is slow to optimise
endif()
