get_target_property(cleat_has_sdl cleat_apps_window CLEAT_HAS_SDL)
if(cleat_has_sdl)
    cleat_command_tests(test_windows.py)
    if(WIN32) # Wine's desktop holds the first window's pipes open for as long as any other program runs
        set_tests_properties(test_windows PROPERTIES RUN_SERIAL TRUE)
    endif()
else()
    cleat_skipped_tests(test_windows "built without SDL")
endif()
