fetch(lua5.4 libxge_lua.dll)
build(lua STATIC SOURCES src/*.c EXCEPT "luac?" DEFINITIONS LUA_COMPAT_5_3)
install_headers(. src/lua.h src/lua.hpp src/luaconf.h src/lualib.h src/lauxlib.h)
