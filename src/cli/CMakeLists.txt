find_package(CLI11 REQUIRED)

add_executable(cleat_command
    ants.cpp
    carve.cpp
    carve_request.cpp
    check.cpp
    compute_options.cpp
    devices.cpp
    doctor.cpp
    explain.cpp
    input_options.cpp
    main.cpp
    mandelbrot.cpp
    picture_options.cpp
    progress_bar.cpp
    run.cpp
    som.cpp
    som_job.cpp
    sum.cpp
    trace.cpp
)
target_link_libraries(cleat_command PRIVATE
    cleat_apps_ants
    cleat_apps_mandelbrot
    cleat_apps_carve
    cleat_apps_som
    cleat_base
    cleat_check_report
    cleat_doctor
    cleat_io
    cleat_runner
    cleat_totals
    CLI11::CLI11 nlohmann_json::nlohmann_json
)
target_compile_definitions(cleat_command PRIVATE CLEAT_VERSION="${PROJECT_VERSION}")
set_target_properties(cleat_command PROPERTIES OUTPUT_NAME cleat)
add_dependencies(cleat_command cleat_checker cleat_preload)
if(TARGET cleat_rewriter)
    add_dependencies(cleat_command cleat_rewriter)
endif()
cleat_strict(cleat_command)
