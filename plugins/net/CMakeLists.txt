xge_link_plugin(network FOLDER linked USES physics)

if(WIN32)
    return()
endif()
find_package(OpenSSL 3)
find_path(XGE_ASIO_INCLUDE asio/ip/udp.hpp)
if(NOT OpenSSL_FOUND OR NOT XGE_ASIO_INCLUDE)
    return()
endif()

xge_add_engine_module(net LIBRARIES OpenSSL::SSL OpenSSL::Crypto Threads::Threads)
target_include_directories(xge_module_net SYSTEM PRIVATE ${XGE_ASIO_INCLUDE})
if(XGE_SANITIZE MATCHES thread) # Asio has fences, which the sanitizer does not follow
    set_source_files_properties(src/udp.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
endif()
xge_reflect(xge_module_net HEADERS src/messages.h)
# It stays loaded, because the world may hold resources that its code made and must destroy.
target_link_options(xge_module_net PRIVATE LINKER:-z,nodelete)
xge_add_tests(net REFLECT NEEDS xge_player)
