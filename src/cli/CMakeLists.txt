find_package(CLI11 REQUIRED)

add_executable(cleat_command
    compute_options.cpp
    devices.cpp
    doctor.cpp
    input_options.cpp
    main.cpp
    progress_bar.cpp
    sum.cpp
)
target_link_libraries(cleat_command PRIVATE
    cleat_base
    cleat_doctor
    cleat_io
    cleat_totals
    CLI11::CLI11 nlohmann_json::nlohmann_json
)
target_compile_definitions(cleat_command PRIVATE CLEAT_VERSION="${PROJECT_VERSION}")
set_target_properties(cleat_command PROPERTIES OUTPUT_NAME cleat)
cleat_strict(cleat_command)
