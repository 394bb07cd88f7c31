# The zip for Windows: the command and the C library, which run where they are unpacked. The C++ library is left
# out, since it would suit only the very compiler that built it. tools/windows gathers what is not ours.
cmake_path(GET CMAKE_FIND_ROOT_PATH PARENT_PATH gathered)

if(CLEAT_BUILD_COMMAND)
    set(dlls charset iconv libgmp-10 libpng16 SDL2 vcruntime140 zlib)
    list(TRANSFORM dlls REPLACE ".+" "${gathered}/Library/bin/\\0.dll")
    file(COPY ${dlls} DESTINATION "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
    install(TARGETS cleat_command DESTINATION bin)
    install(FILES ${dlls} DESTINATION bin)
endif()
if(CLEAT_BUILD_C)
    install(TARGETS cleat_c RUNTIME DESTINATION bin ARCHIVE DESTINATION lib)
    install(FILES include/cleat/cleat.h DESTINATION include/cleat)
endif()
install(FILES LICENSE README.md DESTINATION .)
install(DIRECTORY docs examples "${gathered}/licenses" DESTINATION . PATTERN __pycache__ EXCLUDE)

set(CPACK_GENERATOR ZIP)
set(CPACK_PACKAGE_FILE_NAME "cleat-${PROJECT_VERSION}-windows-x64")
set(CPACK_STRIP_FILES ON)
include(CPack)
