# libsndfile, with its codecs inside it.
fetch(libogg libsndfile.dll)
build(ogg OBJECT SOURCES src/*.c INCLUDES include)
target_include_directories(ogg INTERFACE ${root}/include)

fetch(libvorbis libsndfile.dll)
build(vorbis OBJECT SOURCES lib/*.c EXCEPT "barkmel|psytune|tone|vorbisfile" INCLUDES include lib LINKS ogg)
target_include_directories(vorbis INTERFACE ${root}/include)

fetch(flac libsndfile.dll)
build(flac OBJECT SOURCES src/libFLAC/*.c src/share/win_utf8_io/*.c EXCEPT ".*_intrin_.*|ogg_.*|metadata_iterators"
    INCLUDES include src/libFLAC/include
    DEFINITIONS FLAC__NO_DLL FLAC__NO_ASM FLAC__HAS_OGG=0 CPU_IS_BIG_ENDIAN=0 ENABLE_64_BIT_WORDS=1 HAVE_BSWAP16
        HAVE_BSWAP32 HAVE_FSEEKO HAVE_LROUND=1 HAVE_STDINT_H HAVE_INTTYPES_H PACKAGE_VERSION="1.5.0")
target_include_directories(flac INTERFACE ${root}/include)
target_compile_definitions(flac INTERFACE FLAC__NO_DLL)

fetch(opus libsndfile.dll)
build(opus OBJECT SOURCES src/*.c celt/*.c silk/*.c silk/float/*.c EXCEPT ".*_demo|opus_compare|debug|.*projection.*"
    INCLUDES include celt silk silk/float DEFINITIONS OPUS_BUILD USE_ALLOCA HAVE_LRINT HAVE_LRINTF ENABLE_HARDENING)
file(COPY ${root}/include/ DESTINATION ${generated}/include/opus)
target_include_directories(opus INTERFACE ${generated}/include ${generated}/include/opus)

fetch(mpg123 libsndfile.dll)
block()
    set(WITH_SEEKTABLE 1000)
    set(SIZEOF_OFF_T 4)
    configure(ports/cmake/src/config.cmake.h.in config.h ACCURATE_ROUNDING FRAME_INDEX GAPLESS HAVE_ATOLL HAVE_DIRENT_H
        HAVE_INTTYPES_H HAVE_STRERROR HAVE_STRINGS_H HAVE_SYS_STAT_H HAVE_SYS_TYPES_H HAVE_UNISTD_H IEEE_FLOAT
        NO_ERRORMSG NO_WARNING USE_NEW_HUFFTABLE)
endblock()
build(mpg123 OBJECT SOURCES src/libmpg123/*.c src/compat/compat.c src/compat/compat_str.c
    EXCEPT ".*_(altivec|arm|i386|i486)|calctables|dither|testcpu"
    INCLUDES src src/compat src/include src/libmpg123 DEFINITIONS OPT_GENERIC REAL_IS_FLOAT)
target_include_directories(mpg123 INTERFACE ${root}/src/include)

fetch(libsndfile libsndfile.dll)
block()
    set(PACKAGE_NAME libsndfile)
    set(PROJECT_VERSION 1.2.2)
    set(CPACK_PACKAGE_VERSION_FULL 1.2.2)
    set(present CALLOC CEIL EXTERNAL_XIPH_LIBS FLOOR FMOD FREE FSTAT GETTIMEOFDAY GMTIME IMMINTRIN_H INTTYPES_H IO_H
        LOCALTIME LRINT LRINTF LROUND LSEEK MALLOC MPEG OPEN READ REALLOC SNPRINTF SSIZE_T STDBOOL_H STDINT_H STDLIB_H
        STRING_H SYS_STAT_H SYS_TIME_H SYS_TYPES_H UNISTD_H VSNPRINTF WRITE)
    list(TRANSFORM present PREPEND HAVE_)
    configure(src/config.h.cmake config.h ${present} COMPILER_IS_GCC CPU_IS_LITTLE_ENDIAN OS_IS_WIN32 USE_WINDOWS_API)
endblock()
file(STRINGS ${root}/include/sndfile.h declarations REGEX "^[A-Za-z].*[ \t*]sf_[a-z_]+[ \t]*\\(")
string(REGEX MATCHALL "sf_[a-z_]+[ \t]*\\(" functions "${declarations}")
string(REGEX REPLACE "[ \t]*\\(;?" "\n" functions "${functions}")
file(CONFIGURE OUTPUT ${generated}/sndfile.def CONTENT "EXPORTS\n${functions}")

build(sndfile SHARED SOURCES src/*.c src/ALAC/*.c src/G72x/*.c src/GSM610/*.c
    EXCEPT "test_.*|.*_test|new|mpeg_l3_encode" INCLUDES include src LINKS ogg vorbis flac opus mpg123)
target_sources(sndfile PRIVATE no_mp3_encoder/encoder.c ${generated}/sndfile.def)
target_include_directories(sndfile PRIVATE no_mp3_encoder)
install_headers(. include/sndfile.h)
install_pkg_config(sndfile 1.2.2 .)
