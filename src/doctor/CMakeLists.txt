cleat_module(doctor
    SOURCES device_nodes.cpp development_files.cpp driver_files.cpp examination.cpp isolation.cpp self_test.cpp
    USES cleat_core)
target_link_libraries(cleat_doctor PRIVATE nlohmann_json::nlohmann_json)
cleat_embed(cleat_doctor self_test.cl NAMESPACE cleat::kernels)
