# GoogleTest for Windows, from the sources that Debian ships.
set(CLEAT_GOOGLETEST_SOURCES /usr/src/googletest CACHE PATH "The folder that holds googletest and googlemock")
block()
    set(INSTALL_GTEST OFF)
    set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
    set(CMAKE_CXX_STANDARD 20)
    set(CMAKE_CXX_FLAGS_RELEASE -O0) # builds in half the time
    set(CMAKE_UNITY_BUILD OFF)
    add_subdirectory("${CLEAT_GOOGLETEST_SOURCES}" googletest EXCLUDE_FROM_ALL SYSTEM)
endblock()

# Programs find DLLs along this path, and tests find cleat.exe behind the name that it has on Linux.
set(CMAKE_CROSSCOMPILING_EMULATOR env "WINEPATH=${PROJECT_BINARY_DIR}/bin" wine)
file(COPY "${CMAKE_FIND_ROOT_PATH}/bin/libmpfr-6.dll" DESTINATION "${PROJECT_BINARY_DIR}/bin")
file(COPY "${CMAKE_CURRENT_LIST_DIR}/cleat" DESTINATION "${PROJECT_BINARY_DIR}/bin")

set(only_for_linux
    BinaryArray.NoticesAFileThatShrinks # Windows lets no mapped file shrink
    Cache.ShowsReadersWholeEntriesWhileOthersWrite # an entry is absent for the moment in which it is replaced
    GcodeFlow.ReadsSubprogramsOnlyFromTheFolderOfTheJob # MinGW makes no symbolic links
    OutputFile.NamesTheFileAndTheCauseWhenTheDiskIsFull) # it needs /dev/full
list(JOIN only_for_linux ":" only_for_linux)
set(cleat_test_filter TEST_FILTER "-${only_for_linux}")
set(cleat_pytest_filter -m "not linux")
