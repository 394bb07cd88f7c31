# Each header here has one source file for Linux and one for Windows.
cleat_module(os/library SOURCES library/${CLEAT_SYSTEM}.cpp USES Threads::Threads ${CMAKE_DL_LIBS})
set(modules cleat_os_library)

if(CLEAT_BUILD_COMMAND)
    cleat_module(os/commands
        SOURCES commands/${CLEAT_SYSTEM}_files.cpp commands/${CLEAT_SYSTEM}_process.cpp
                commands/${CLEAT_SYSTEM}_settings.cpp
        USES cleat_os_library)
    # Apart, so that what opens no window does not name SDL.
    cleat_module(os/desktop SOURCES desktop/${CLEAT_SYSTEM}.cpp USES cleat_os_library)
    list(APPEND modules cleat_os_commands)
endif()

if(WIN32)
    foreach(module IN LISTS modules)
        target_compile_definitions(${module} PRIVATE NOMINMAX WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00)
    endforeach()
endif()
