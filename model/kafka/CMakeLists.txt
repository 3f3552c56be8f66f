replicheck_library(kafka HOT FOLDERS protocol reduce describe DEPENDS replicheck_checker)
add_subdirectory(verify)
# The rules are small functions in a file for each party, and need inlining across them.
set_target_properties(replicheck_kafka PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
