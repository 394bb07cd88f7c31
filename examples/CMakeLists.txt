# Each example is a folder with main.cpp and its kernels. It exits with 0 only if its result is right.
function(cleat_example name)
    add_executable(${name} ${name}/main.cpp)
    target_link_libraries(${name} PRIVATE cleat::cleat)
    list(TRANSFORM ARGN PREPEND ${name}/ OUTPUT_VARIABLE kernels)
    cleat_embed(${name} ${kernels})
    cleat_strict(${name})
    add_test(NAME example_${name} COMMAND ${name})
    set_tests_properties(example_${name} PROPERTIES ENVIRONMENT "CLEAT_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
endfunction()

cleat_example(atomic_counter increment.cl)
cleat_example(top_readings)
cleat_example(vector_add add.cl)
