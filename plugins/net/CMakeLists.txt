xge_link_plugin(network FOLDER linked USES physics)

find_package(OpenSSL 3)
find_path(XGE_ASIO_INCLUDE asio/ip/udp.hpp)
if(NOT OpenSSL_FOUND OR NOT XGE_ASIO_INCLUDE)
    return()
endif()

xge_add_engine_module(net RESIDENT LIBRARIES OpenSSL::SSL OpenSSL::Crypto Threads::Threads)
target_include_directories(xge_module_net SYSTEM PRIVATE ${XGE_ASIO_INCLUDE})
if(WIN32)
    target_link_libraries(xge_module_net PRIVATE ws2_32 mswsock)
    set_source_files_properties(src/udp.cpp PROPERTIES COMPILE_DEFINITIONS _WIN32_WINNT=0x0A00)
endif()
if(XGE_SANITIZE MATCHES thread) # Asio has fences, which the sanitizer does not follow
    set_source_files_properties(src/udp.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
endif()
xge_reflect(xge_module_net HEADERS src/messages.h)
xge_add_tests(net REFLECT NEEDS xge_player)
