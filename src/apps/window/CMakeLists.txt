option(CLEAT_WINDOWS "Let --window open a window, if SDL2's headers are installed" ON)
find_package(SDL2 QUIET)

if(CLEAT_WINDOWS AND SDL2_FOUND)
    cleat_module(apps/window SOURCES sdl.cpp window.cpp USES cleat::cleat cleat_io)
    # Only the headers: SDL is loaded when a window opens.
    target_include_directories(cleat_apps_window SYSTEM PRIVATE ${SDL2_INCLUDE_DIRS})
    target_link_libraries(cleat_apps_window PRIVATE cleat_os_desktop)
    set_target_properties(cleat_apps_window PROPERTIES CLEAT_HAS_SDL TRUE)
else()
    message(STATUS "Building without SDL2, so --window will not work")
    cleat_module(apps/window SOURCES without_sdl.cpp USES cleat::cleat cleat_io)
endif()
