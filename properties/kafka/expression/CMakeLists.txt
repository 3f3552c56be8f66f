find_package(pegtl 3 REQUIRED)
replicheck_library(expression HOT DEPENDS replicheck_kafka)
target_link_libraries(replicheck_expression PRIVATE $<BUILD_INTERFACE:taocpp::pegtl>)
