get_target_property(cleat_has_sdl cleat_apps_window CLEAT_HAS_SDL)
if(cleat_has_sdl)
    cleat_command_tests(test_windows.py)
endif()
