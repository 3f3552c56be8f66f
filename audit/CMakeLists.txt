replicheck_library(audit DEPENDS replicheck_program replicheck_properties replicheck_settings)
target_link_libraries(replicheck_audit PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_compile_definitions(replicheck_audit PRIVATE REPLICHECK_VERSION="${PROJECT_VERSION}")
