replicheck_library(program DEPENDS replicheck_report)
target_link_libraries(replicheck_program PRIVATE $<BUILD_INTERFACE:CLI11::CLI11>)
target_compile_definitions(replicheck_program PRIVATE REPLICHECK_VERSION="${PROJECT_VERSION}")
target_link_libraries(replicheck_program PRIVATE $<BUILD_INTERFACE:Boost::headers>)
