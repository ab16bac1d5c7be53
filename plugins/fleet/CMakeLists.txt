# The HTTP of a server or a relay. No other game loads or ships it.
find_path(XGE_HTTPLIB_INCLUDE httplib.h)
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux OR NOT XGE_HTTPLIB_INCLUDE)
    return()
endif()

xge_add_engine_module(fleet RESIDENT LIBRARIES Threads::Threads)
target_include_directories(xge_module_fleet SYSTEM PRIVATE ${XGE_HTTPLIB_INCLUDE})
xge_add_tests(fleet NEEDS xge_player)
