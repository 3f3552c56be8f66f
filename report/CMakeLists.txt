replicheck_library(report DEPENDS replicheck_checker)
target_link_libraries(replicheck_report PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
