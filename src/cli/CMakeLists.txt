find_package(CLI11 REQUIRED)

cleat_module(cli/values SOURCES values/values.cpp USES cleat_base)

add_executable(cleat_command
    ants.cpp
    carve.cpp
    carve_report.cpp
    carve_request.cpp
    carve_setup.cpp
    completion.cpp
    compute_options.cpp
    devices.cpp
    doctor.cpp
    input_options.cpp
    main.cpp
    mandelbrot.cpp
    manual_page.cpp
    outline.cpp
    picture_options.cpp
    progress_bar.cpp
    run.cpp
    som.cpp
    som_job.cpp
    sum.cpp
)
target_link_libraries(cleat_command PRIVATE
    cleat_apps_ants
    cleat_apps_carve
    cleat_apps_mandelbrot
    cleat_apps_som
    cleat_base
    cleat_cli_values
    cleat_doctor
    cleat_io
    cleat_os_commands
    cleat_runner
    cleat_totals
    CLI11::CLI11 nlohmann_json::nlohmann_json
)
target_compile_definitions(cleat_command PRIVATE CLEAT_VERSION="${PROJECT_VERSION}")
set_target_properties(cleat_command PROPERTIES OUTPUT_NAME cleat)
cleat_strict(cleat_command)

if(WIN32)
    # The manifest has Windows hand over arguments and the environment in UTF-8.
    enable_language(RC)
    target_sources(cleat_command PRIVATE absent_commands.cpp cleat.rc)
    set_source_files_properties(cleat.rc PROPERTIES OBJECT_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/cleat.manifest")
    return()
endif()

target_sources(cleat_command PRIVATE
    capture.cpp check.cpp compare.cpp difference_output.cpp explain.cpp program_options.cpp replay.cpp trace.cpp)
target_link_libraries(cleat_command PRIVATE cleat_check_report cleat_replay)
add_dependencies(cleat_command cleat_checker cleat_preload)
if(TARGET cleat_rewriter)
    add_dependencies(cleat_command cleat_rewriter)
endif()

# The manual page comes from the command line that the program declares.
set(manual_template "${PROJECT_SOURCE_DIR}/packaging/cleat.1.in")
set_target_properties(cleat_command PROPERTIES LINK_DEPENDS "${manual_template}")
add_custom_command(TARGET cleat_command POST_BUILD
    COMMAND "${CMAKE_COMMAND}" "-DCLEAT=$<TARGET_FILE:cleat_command>" "-DVERSION=${PROJECT_VERSION}"
            "-DTEMPLATE=${manual_template}" "-DOUTPUT=${PROJECT_BINARY_DIR}/packaging/cleat.1"
            -P "${PROJECT_SOURCE_DIR}/cmake/write_manual.cmake"
    VERBATIM)
